// Cuts a module into sections that can be parsed on their own. A commit leaves most of them as they were, and those
// need not be parsed again.

/** The line that is put before a method, so that it can be parsed without the rest of its class. */
export const CLASS_CONTINUED = 'class __continued__:\n';

const stringIn = (quote: string): string =>
  String.raw`${quote}{3}[^${quote}\\]*(?:(?:\\[^]|${quote}(?!${quote}{2}))[^${quote}\\]*)*${quote}{3}|${quote}(?:[^${quote}\\\n]|\\\r?[^])*${quote}`;
/** Matches comments and strings, to skip them, and the start of each line that has a definition or is not indented. */
const LINE_START = new RegExp(
  String.raw`#.*|${stringIn('"')}|${stringIn("'")}|(?:^\uFEFF?|\n)(?:([ \t]*)(@|(?:(?:async +)?def|class) )|(?=[^\s#]))`,
  'g',
);
/** Matches the rest of a class's header, and captures the indentation of its body. */
const CLASS_HEADER = / *\w+ *(?:\((?:[^()'"#]|#.*\r?\n)*\))? *:(?:[ \t]*(?:#.*)?\r?\n)+([ \t]+)(?=[^\s#])/y;

/**
 * Cuts before each function or class of the module, and before each member of such a class but the first. Comments,
 * docstrings and blank lines have no effect on the number of sections, or on which of them has a statement.
 */
export function sectionsOf(text: string): string[] {
  const sections: string[] = [];
  let [start, prefix] = [0, ''];
  let inClass: { indent?: string; hasMember: boolean } | undefined;
  let isDecorated = false;
  for (const { 0: match, 1: indent, 2: keyword, index } of text.matchAll(LINE_START)) {
    if (match === '\n') inClass = undefined;
    if (indent === undefined || (indent !== '' && indent !== inClass?.indent)) continue;
    if (!isDecorated && (indent === '' || inClass?.hasMember)) {
      const end = index + match.indexOf('\n') + 1;
      sections.push(prefix + text.slice(start, end));
      [start, prefix] = [end, indent === '' ? '' : CLASS_CONTINUED];
    }
    isDecorated = keyword === '@';
    if (indent !== '') inClass = { indent, hasMember: true };
    else if (keyword !== 'class ') inClass = undefined;
    else {
      CLASS_HEADER.lastIndex = index + match.length;
      inClass = { indent: CLASS_HEADER.exec(text)?.[1], hasMember: false };
    }
  }
  return [...sections, prefix + text.slice(start)];
}

/** Whether two versions of a module have as many sections, and each that differs in its text passes a test. */
export function everySection(before: string, after: string, test: (before: string, after: string) => boolean): boolean {
  const [old, current] = [sectionsOf(before), sectionsOf(after)];
  return (
    old.length === current.length && old.every((each, at) => each === current[at] || test(each, current[at] ?? ''))
  );
}
