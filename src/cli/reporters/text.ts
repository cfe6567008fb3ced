import { groupBy } from '../../dataset/text/order.ts';
import { counted } from '../../dataset/text/phrases.ts';
import type { CommandResult, Problem } from '../result.ts';
import { type Colors, colorsFor, type Terminal, writeLines } from '../terminal.ts';
import { oneScreen } from './one-screen.ts';
import { problemLines } from './problem-lines.ts';

const MAX_PER_CODE = 25;

/** Prints a result as text. Findings, and the summary of a failed command, go to standard error. */
export function reportText(
  { ok, findings = [], notes = [], summary, fullReport }: CommandResult,
  { stdout, stderr, env }: Terminal,
): void {
  const colors = colorsFor(stderr, env);
  const paragraphs = fullReport ? oneScreen(findings, fullReport, colors) : byCode(findings, colors);
  const lines = paragraphs.flatMap((paragraph) => [...paragraph, '']);
  writeLines(stdout, notes);
  writeLines(stderr, summary.length > 0 ? lines : lines.slice(0, -1));
  writeLines(ok ? stdout : stderr, summary);
}

function byCode(findings: Problem[], colors: Colors): string[][] {
  return [...groupBy(findings, ({ code }) => code)].flatMap(([code, group]) => [
    ...group.slice(0, MAX_PER_CODE).map((problem) => problemLines(problem, colors)),
    ...(group.length > MAX_PER_CODE
      ? [[`… and ${counted(group.length - MAX_PER_CODE, `more ${code} finding`)}. --json lists them.`]]
      : []),
  ]);
}
