import { type Collector, gather, increment } from '../model/collector.ts';
import { type Finding, finding } from '../model/finding.ts';
import { quoted, recordName } from '../model/phrases.ts';

/** At the start of a line or a sentence, so that a shift such as `a >>> 2` is not one. */
const PROMPT = /(?:^|[:.]) *\t*>>>(?!>)/m;
const END_OF_DOCSTRING = /"""|'''/;

export const doctests: Collector<unknown, Finding[]> = gather(
  ({ role: { id, spec, source, sourceAfter } }, position) => {
    if (spec === undefined) return undefined;
    const remedy = 'Take out the example together with its output';
    if (PROMPT.test(spec))
      return finding('doctest-in-spec', `${recordName(id)} has a >>> example in its spec. ${remedy}.`, position);
    const stranded = strandedOutput(spec, source) ?? strandedOutput(spec, sourceAfter);
    if (stranded === undefined) return undefined;
    return finding(
      'doctest-in-spec',
      `${recordName(id)} has ${quoted(stranded)} in its spec, which is the expected output of a doctest in its source. ${remedy}.`,
      position,
    );
  },
);

/** A line that the spec has more often than the source has it outside its doctests. */
function strandedOutput(spec: string, source: string | undefined): string | undefined {
  if (!source?.includes('>>>')) return undefined;
  const outputs = new Set<string>();
  const others = new Map<string, number>();
  let state: 'prose' | 'prompt' | 'output' = 'prose';
  for (const raw of source.split('\n')) {
    const text = raw.trim().replace(/^[rub]*("""|''')/i, '');
    const [line = '', after] = text.split(END_OF_DOCSTRING).map((part) => part.trim());
    if (line.startsWith('>>>') || (state === 'prompt' && line.startsWith('...'))) state = 'prompt';
    else if (line === '' || line.startsWith('```') || text !== raw.trim()) state = 'prose';
    else if (state !== 'prose') state = 'output';

    if (state === 'output') outputs.add(line);
    else if (state === 'prose') increment(others, line);
    if (after !== undefined) state = 'prose';
  }
  return spec
    .split('\n')
    .map((line) => line.trim())
    .find((line) => {
      increment(others, line, -1);
      return outputs.has(line) && (others.get(line) ?? 0) < 0;
    });
}
