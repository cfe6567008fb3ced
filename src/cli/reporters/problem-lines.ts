import type { DiffLine } from '../../dataset/report/finding.ts';
import { printable } from '../../dataset/text/phrases.ts';
import { showPlace } from '../../dataset/text/position.ts';
import type { Problem } from '../result.ts';
import type { Colors } from '../terminal.ts';

/** Formats a finding as one line, followed by its diff. */
export function problemLines(problem: Problem, colors: Colors): string[] {
  const paint = problem.severity === 'error' ? colors.red : colors.yellow;
  const place = problem.file === undefined ? '' : `${colors.bold(printable(showPlace(problem)))}: `;
  const diff = problem.diff?.map((line) => diffLine(line, colors)) ?? [];
  return [`${place}${paint(problem.severity)} ${colors.dim(`[${problem.code}]`)} ${problem.message}`, ...diff];
}

function diffLine({ sign, text, line }: DiffLine, colors: Colors): string {
  const paint = { '-': colors.red, '+': colors.green, '…': colors.dim }[sign];
  return `${colors.dim(String(line ?? '').padStart(6))} ${paint(`${sign} ${text}`)}`;
}
