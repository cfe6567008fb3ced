/** A doctest's prompt, at the start of a line or a sentence. A shift such as `a >>> 2` is not one. */
const PROMPT = /(?<=^|[:.])\s*>>>(?!>)/;
const FENCED_BLOCK = /^[ \t]*(```|~~~).*\n[\s\S]*?^[ \t]*\1.*$/gm;
/** Stands where an example was, until the heading that only introduced it has been removed too. */
const GAP = '\0';
const HEADING = /(?:(?:for )?(?:examples?|usage|example usage|doctests?|e\.g\.)[ \t]*:{0,2}|\.\. [\w-]+::.*|::)/;
const EMPTY_SECTION = new RegExp(
  `^([ \\t]*)${HEADING.source}(?:\\n[ \\t]*[-=~]{3,})?\\n[\\n${GAP}]*${GAP}(?![\\n${GAP}]*\\n\\1[ \\t])`,
  'gim',
);

/** Removes doctests and their output from prose, and any line that is only known as a doctest's output in `sources`. */
export function withoutDoctests(text: string, sources: string[]): string {
  const unfenced = text.replace(FENCED_BLOCK, (block) => (/^\s*>>>(?!>)/m.test(block) ? GAP : block));
  const outputs = new Set(sources.flatMap(outputLines));
  return splitExamples(unfenced.split(/\r?\n/))
    .prose.filter((line) => !outputs.has(line.trim()))
    .join('\n')
    .replace(EMPTY_SECTION, '')
    .replaceAll(GAP, '')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}

/** Separates doctests from prose. As for Python's `doctest`, an example runs from its prompt to a blank line. */
function splitExamples(lines: string[]): { prose: string[]; examples: string[] } {
  const prose: string[] = [];
  const examples: string[] = [];
  let isInExample = false;
  for (const line of lines) {
    const prompt = line.search(PROMPT);
    if (line.trim() === '') isInExample = false;
    if (isInExample) examples.push(line);
    else if (prompt === -1) prose.push(line);
    else {
      prose.push(...(prompt > 0 ? [line.slice(0, prompt), GAP] : [GAP]));
      isInExample = true;
    }
  }
  return { prose, examples };
}

/** Lists the lines that a source file has only inside its doctests. */
function outputLines(source: string): string[] {
  const lines = source.replace(/"""|'''|```/g, '\n\n').split('\n');
  const { prose, examples } = splitExamples(lines.map((line) => line.trim()));
  const inProse = new Set(prose);
  return examples.filter((line) => !inProse.has(line));
}
