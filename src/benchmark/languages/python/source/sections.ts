// Cuts a module into sections that can be parsed on their own. A commit leaves most of them as they were, and those
// need not be parsed again.

import { sectionReader } from '../../../../dataset/upstream/section-reader.ts';
import type { BeforeAndAfter } from '../../../run/source-reader.ts';

/** The line that is put before a method, so that it can be parsed without the rest of its class. */
export const CLASS_CONTINUED = 'class __continued__:\n';

const stringIn = (quote: string): string =>
  String.raw`${quote}{3}[^${quote}\\]*(?:(?:\\[^]|${quote}(?!${quote}{2}))[^${quote}\\]*)*(?:${quote}{3}|\\?$)|${quote}(?:[^${quote}\\\n]|\\\r?[^])*${quote}`;
export const COMMENT_OR_STRING = `#.*|${stringIn('"')}|${stringIn("'")}`;
/** Matches comments and strings, to skip them, and the start of each line that has a definition or is not indented. */
const LINE_START = new RegExp(
  String.raw`${COMMENT_OR_STRING}|(?:^\uFEFF?|\n)([ \t]*)(@|(?:(?:async +)?def|class) )|\n(?=[^\s#])`,
  'g',
);
/** Matches the rest of a class's header, and captures the indentation of its body. */
const CLASS_HEADER = / *\w+ *(?:\((?:[^()'"#]|#.*\r?\n)*\))? *:(?:[ \t]*(?:#.*)?\r?\n)+([ \t]+)(?=[^\s#])/y;

const readSections = sectionReader(endOfSection, (text) => (/^[ \t]/.test(text) ? CLASS_CONTINUED + text : text));

/**
 * Cuts before each function or class of the module, and before each member of such a class but the first. Comments,
 * docstrings and blank lines have no effect on the number of sections, or on which of them has a statement.
 */
export function sectionsOf(text: string): string[] {
  const end = endOfSection(text, 0, false);
  // Without a copy, the section would keep the text of its whole file in memory.
  return [structuredClone(text.slice(0, end)), ...readSections(text, end)];
}

/** Every section but the first starts with a definition. The first may be empty. */
function endOfSection(text: string, start: number, startsWithDefinition = true): number {
  let inClass: { indent?: string; hasMember: boolean } | undefined;
  let isDecorated = false;
  LINE_START.lastIndex = Math.max(start - 1, 0);
  for (let found = LINE_START.exec(text); found; found = LINE_START.exec(text)) {
    const { 0: match, 1: indent, 2: keyword, index } = found;
    if (match === '\n') inClass = undefined;
    const isFirstLine = startsWithDefinition && index < Math.max(start, 1);
    if (indent === undefined || (indent !== '' && indent !== inClass?.indent && !isFirstLine)) continue;
    if (!isFirstLine && !isDecorated && (indent === '' || inClass?.hasMember)) return index + match.indexOf('\n') + 1;
    isDecorated = keyword === '@';
    if (indent !== '') inClass = { indent, hasMember: true };
    else if (keyword !== 'class ') inClass = undefined;
    else {
      CLASS_HEADER.lastIndex = index + match.length;
      inClass = { indent: CLASS_HEADER.exec(text)?.[1], hasMember: false };
    }
  }
  return text.length;
}

/** Pairs the sections that differ between two versions of a module. Undefined if one version has more. */
export function changedSections({ before, after }: BeforeAndAfter<string>): BeforeAndAfter<string>[] | undefined {
  const [old, current] = [sectionsOf(before), sectionsOf(after)];
  if (old.length !== current.length) return undefined;
  return old.flatMap((each, at) => (each === current[at] ? [] : { before: each, after: current[at] ?? '' }));
}
