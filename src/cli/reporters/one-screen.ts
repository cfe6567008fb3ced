import { stripVTControlCharacters } from 'node:util';
import { groupBy } from '../../dataset/text/order.ts';
import { counted, listed } from '../../dataset/text/phrases.ts';
import { sum } from '../../datasheet/figures/rows.ts';
import type { Problem } from '../result.ts';
import type { Colors } from '../terminal.ts';
import { problemLines } from './problem-lines.ts';
import { staleFileLines } from './stale-files.ts';

/** The rows of a 24-row screen that are left for findings, after the count of those left out and the summary. */
const ROWS = 20;
/** Long lines are taken to wrap at this width, so that the output does not depend on the terminal. */
const COLUMNS = 120;

/**
 * Formats findings as paragraphs that fit one screen, and counts those that it leaves out. The first error of each code is
 * always shown, and warnings only if there is no error. `fullReport` is the command that lists everything.
 */
export function oneScreen(findings: Problem[], fullReport: string, colors: Colors): string[][] {
  const errors = findings.filter(({ severity }) => severity === 'error');
  const candidates = errors.length > 0 ? errors : findings;
  const stale = candidates.filter(({ remedy }) => remedy !== undefined);
  const staleParagraphs = stale.length > 0 ? [staleFileLines(stale, colors)] : [];
  const byCode = groupBy(
    candidates.filter(({ remedy }) => remedy === undefined),
    ({ code }) => code,
  );

  // The codes take turns, so that many findings of one code do not crowd out the others.
  const inTurns = [...byCode.values()]
    .flatMap((group) => group.slice(0, ROWS).map((problem, turn) => ({ problem, turn })))
    .sort((a, b) => a.turn - b.turn);
  const shown = new Set(stale);
  let rows = sum(staleParagraphs.map(rowsOf));
  for (const { problem, turn } of inTurns) {
    rows += rowsOf(problemLines(problem, colors));
    const mustShow = shown.size === 0 || (turn === 0 && problem.severity === 'error');
    if (rows <= ROWS || mustShow) shown.add(problem);
  }

  const others = [...byCode.values()].flat().filter((problem) => shown.has(problem));
  const hidden = findings.filter((problem) => !shown.has(problem));
  return [
    ...staleParagraphs,
    ...others.map((problem) => problemLines(problem, colors)),
    ...(hidden.length > 0 || stale.length > 1
      ? [[`${notShown(hidden)}\`${fullReport}\` lists every finding and change.`]]
      : []),
  ];
}

/** Counts the rows that a paragraph takes, with the empty line after it. */
function rowsOf(lines: string[]): number {
  return 1 + sum(lines.map((line) => Math.ceil(stripVTControlCharacters(line).length / COLUMNS)));
}

function notShown(hidden: Problem[]): string {
  const kinds = groupBy(hidden, ({ code, severity }) => `${code} ${severity}`);
  const counts = Array.from(kinds, ([kind, group]) => counted(group.length, kind));
  return counts.length > 0 ? `Not shown: ${listed(counts)}. ` : '';
}
