import type { Change } from '../../dataset/records/figures.ts';
import type { DiffLine } from '../../dataset/report/finding.ts';
import { groupBy } from '../../dataset/text/order.ts';
import { counted, printable } from '../../dataset/text/phrases.ts';
import { showPlace } from '../../dataset/text/position.ts';
import type { CommandResult, Problem } from '../result.ts';
import { type Colors, colorsFor, type Terminal, writeLines } from '../terminal.ts';

const MAX_PER_CODE = 25;
const MAX_CHANGES = 60;

/** Prints a result as text. Findings, and the summary of a failed command, go to standard error. */
export function reportText(
  { ok, findings = [], changes = [], notes = [], summary }: CommandResult,
  { stdout, stderr, env }: Terminal,
): void {
  const colors = colorsFor(stderr, env);
  const moved = findings.some(({ code }) => code === 'drift') ? changeLines(changes, colors) : [];
  const groups = [...groupBy(findings, ({ code }) => code)].flatMap(([code, group]) => [
    ...group.slice(0, MAX_PER_CODE).flatMap((problem) => problemLines(problem, colors)),
    ...(group.length > MAX_PER_CODE
      ? [`… and ${counted(group.length - MAX_PER_CODE, `more ${code} finding`)}. --json lists them.`, '']
      : []),
  ]);
  const lines = [...groups, ...moved];
  writeLines(stdout, notes);
  writeLines(stderr, summary.length > 0 ? lines : lines.slice(0, -1));
  writeLines(ok ? stdout : stderr, summary);
}

function problemLines(problem: Problem, colors: Colors): string[] {
  const paint = problem.severity === 'error' ? colors.red : colors.yellow;
  const place = problem.file === undefined ? '' : `${colors.bold(printable(showPlace(problem)))}: `;
  const diff = problem.diff?.map((line) => diffLine(line, colors)) ?? [];
  return [`${place}${paint(problem.severity)} ${colors.dim(`[${problem.code}]`)} ${problem.message}`, ...diff, ''];
}

function diffLine({ sign, text, line }: DiffLine, colors: Colors): string {
  const paint = { '-': colors.red, '+': colors.green, '…': colors.dim }[sign];
  return `${colors.dim(String(line ?? '').padStart(6))} ${paint(`${sign} ${text}`)}`;
}

function changeLines(changes: Change[], colors: Colors): string[] {
  if (changes.length === 0) return [];
  // Hide a field's count if it changed exactly as `records` did: every record fills that field, so it adds nothing.
  const records = changes.find(({ figure }) => figure === 'records');
  const repeatsRecordCount = ({ figure, from, to }: Change): boolean =>
    figure.startsWith('fields.') && from === records?.from && to === records.to;
  const shown = changes.filter((change) => !repeatsRecordCount(change)).slice(0, MAX_CHANGES);
  const width = Math.min(50, Math.max(...shown.map(({ figure }) => figure.length)));
  const value = (figure: Change['from']): string => printable(String(figure ?? 'none'));
  return [
    colors.bold(`${counted(changes.length, 'figure')} moved:`),
    ...shown.map(
      ({ figure, from, to }) =>
        `  ${printable(figure).padEnd(width)}  ${colors.red(value(from))} → ${colors.green(value(to))}`,
    ),
    ...(changes.length > shown.length ? [`  … and ${changes.length - shown.length} more, which --json lists.`] : []),
    '',
  ];
}
