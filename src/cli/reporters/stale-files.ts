import type { DiffLine } from '../../dataset/report/finding.ts';
import { groupBy } from '../../dataset/text/order.ts';
import { listed, printable } from '../../dataset/text/phrases.ts';
import type { Problem } from '../result.ts';
import type { Colors } from '../terminal.ts';
import { problemLines } from './problem-lines.ts';

const MAX_FILES = 10;
const MAX_CHANGED_PLACES = 3;

/**
 * Formats the findings that one rebuild would mend. Files with the same message are named together, only the first file
 * shows its diff, and the remedy is given once, last.
 */
export function staleFileLines(findings: Problem[], colors: Colors): string[] {
  const remedy = findings[0]?.remedy ?? '';
  const lines = [...groupBy(findings, ({ message }) => message).values()].flatMap(([first, ...others], index) => {
    if (!first) return [];
    const message = first.message.replace(remedy, '').trimEnd();
    const diff = index > 0 ? [] : findings.length > 1 ? firstChanges(first.diff ?? []) : first.diff;
    const files = others.map(({ file = '' }) => printable(file));
    const same = files.length > 0 ? [`  The same goes for ${listed(files, { limit: MAX_FILES })}.`] : [];
    return [...problemLines({ ...first, message, diff }, colors), ...same];
  });
  return [...lines, colors.bold(remedy)];
}

/** Keeps the first removed line and the first added line of each of a diff's first few changes. */
function firstChanges(diff: DiffLine[]): DiffLine[] {
  const firsts = diff.filter(({ sign }, index) => sign !== '…' && sign !== diff[index - 1]?.sign);
  return firsts.slice(0, 2 * MAX_CHANGED_PLACES);
}
