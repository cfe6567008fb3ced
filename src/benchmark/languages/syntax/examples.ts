// Removes examples from documentation and commit messages.

/** Stands where an example was, until the heading that only introduced it has been removed too. */
export const EXAMPLE = '\0';
export const FENCED_BLOCK = /^[ \t]*(```|~~~).*\n[\s\S]*?^[ \t]*\1.*$/gm;
const HEADING = /(?:(?:for )?(?:examples?|usage|example usage|doctests?|e\.g\.)[ \t]*:{0,2}|\.\. [\w-]+::.*|::)/;
const EMPTY_SECTION = new RegExp(
  `^([ \\t]*)${HEADING.source}(?:\\n[ \\t]*[-=~]{3,})?\\n[\\n${EXAMPLE}]*${EXAMPLE}(?![\\n${EXAMPLE}]*\\n\\1[ \\t])`,
  'gim',
);

/** Joins lines of prose, without those in `omitted`, the marks of examples and the headings that they leave empty. */
export function withoutMarks(lines: string[], omitted: ReadonlySet<string>): string {
  return lines
    .filter((line) => !omitted.has(line.trim()))
    .join('\n')
    .replace(EMPTY_SECTION, '')
    .replaceAll(EXAMPLE, '')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}
