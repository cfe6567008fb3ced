import { EXAMPLE, FENCED_BLOCK, withoutMarks } from '../../syntax/examples.ts';

/** A doctest's prompt, at the start of a line or a sentence. A shift such as `a >>> 2` is not one. */
const PROMPT = /(?<=^|[:.])\s*>>>(?!>)/;

/** Removes doctests and their output from prose, and any line that is only known as a doctest's output in `sources`. */
export function withoutDoctests(text: string, sources: string[]): string {
  const unfenced = text.replace(FENCED_BLOCK, (block) => (/^\s*>>>(?!>)/m.test(block) ? EXAMPLE : block));
  return withoutMarks(splitExamples(unfenced.split(/\r?\n/)).prose, sources, outputLines);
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
      prose.push(...(prompt > 0 ? [line.slice(0, prompt), EXAMPLE] : [EXAMPLE]));
      isInExample = true;
    }
  }
  return { prose, examples };
}

/** Lists the lines that a source file has only inside its doctests. */
function outputLines(source: string): string[] {
  if (!source.includes('>>>')) return [];
  const lines = source.replace(/"""|'''|```/g, '\n\n').split('\n');
  const { prose, examples } = splitExamples(lines.map((line) => line.trim()));
  const inProse = new Set(prose);
  return examples.filter((line) => !inProse.has(line));
}
