import { collectItems, increment } from '../records/collector.ts';
import type { Entry } from '../records/record.ts';
import { quoted, recordName } from '../text/phrases.ts';
import type { Position } from '../text/position.ts';
import type { Violation } from './promise.ts';
import { definePromise, missingRole } from './promise.ts';

/**
 * Matches a doctest's `>>>` only at the start of a line or a sentence, so that a shift such as `a >>> 2` does not
 * match.
 */
const PROMPT = /(?:^|[:.]) *\t*>>>(?!>)/m;
const END_OF_DOCSTRING = /"""|'''/;

export const noDoctestsPromise = definePromise({
  setting: 'switch',
  description: 'No spec holds a doctest, or the expected output of one.',
  findings: { 'doctest-in-spec': { severity: 'error', meaning: 'A spec holds a doctest, or its output.' } },
  offer: { value: true, comment: 'no doctest in a spec' },
  whatIsMissing: (_, corpus) => missingRole(corpus, 'spec'),
  checkRecords: () => collectItems(findDoctest, 'doctest'),
});

function findDoctest(
  { role: { id, spec, source, sourceAfter } }: Entry,
  place: Position,
): Violation<'doctest-in-spec'> | undefined {
  if (spec === undefined) return undefined;
  const violation = (what: string): Violation<'doctest-in-spec'> => ({
    code: 'doctest-in-spec',
    message: `${recordName(id)} has ${what}. Take out the example together with its output.`,
    place,
  });
  if (PROMPT.test(spec)) return violation('a >>> example in its spec');
  const leftover = leftoverOutput(spec, source) ?? leftoverOutput(spec, sourceAfter);
  if (leftover === undefined) return undefined;
  return violation(`${quoted(leftover)} in its spec, which is the expected output of a doctest in its source`);
}

/**
 * Finds a doctest's expected output that was left in the spec without its `>>>` line. Such a line is an output in the
 * source, and occurs in the spec more often than in the source outside its doctests.
 */
function leftoverOutput(spec: string, source: string | undefined): string | undefined {
  const specLines = spec.split('\n').map((line) => line.trim());
  if (!source?.includes('>>>') || !specLines.some((line) => source.includes(line))) return undefined;
  const outputs = new Set<string>();
  const proseCounts = new Map<string, number>();
  let state: 'prose' | 'prompt' | 'output' = 'prose';
  for (const raw of source.split('\n')) {
    const text = raw.trim().replace(/^[rub]*("""|''')/i, '');
    const [line = '', after] = text.split(END_OF_DOCSTRING).map((part) => part.trim());
    if (line.startsWith('>>>') || (state === 'prompt' && line.startsWith('...'))) state = 'prompt';
    else if (line === '' || line.startsWith('```') || text !== raw.trim()) state = 'prose';
    else if (state !== 'prose') state = 'output';

    if (state === 'output') outputs.add(line);
    else if (state === 'prose') increment(proseCounts, line);
    if (after !== undefined) state = 'prose';
  }
  return specLines.find((line) => {
    increment(proseCounts, line, -1);
    return outputs.has(line) && (proseCounts.get(line) ?? 0) < 0;
  });
}
