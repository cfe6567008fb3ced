// Removes examples from documentation and commit messages.

/** Stands where an example was, until the heading that only introduced it has been removed too. */
export const EXAMPLE = '\0';
export const FENCED_BLOCK = /^[ \t]*(```|~~~).*\n[\s\S]*?^[ \t]*\1.*$/gm;
const HEADING = /(?:(?:for )?(?:examples?|usage|example usage|doctests?|e\.g\.)[ \t]*:{0,2}|\.\. [\w-]+::.*|::)/;
const EMPTY_SECTION = new RegExp(
  `^([ \\t]*)${HEADING.source}(?:\\n[ \\t]*[-=~]{3,})?\\n[\\n${EXAMPLE}]*${EXAMPLE}(?![\\n${EXAMPLE}]*\\n\\1[ \\t])`,
  'gim',
);

/**
 * Joins lines of prose, without the marks of examples, the headings that they leave empty, and the lines that
 * `examplesOf` finds in one of the sources.
 */
export function withoutMarks(lines: string[], sources: string[], examplesOf: (source: string) => string[]): string {
  const texts = lines.map((line) => line.trim()).filter(Boolean);
  // Finding a file's examples is slow, and few files have any line of the prose.
  const omitted = new Set(sources.filter((source) => texts.some((text) => source.includes(text))).flatMap(examplesOf));
  return lines
    .filter((line) => !omitted.has(line.trim()))
    .join('\n')
    .replace(EMPTY_SECTION, '')
    .replaceAll(EXAMPLE, '')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}
