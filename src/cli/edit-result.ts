import { projectKey } from '../dataset/records/project.ts';
import { DatasheetError } from '../dataset/text/failure.ts';
import { distinct, groupBy, sortedBy } from '../dataset/text/order.ts';
import { counted, printable } from '../dataset/text/phrases.ts';
import type { Move } from '../datasheet/edit/find-moves.ts';
import type { Rebuilt } from '../datasheet/edit/rebuild.ts';
import { buildSummary } from './build-summary.ts';
import type { CommandResult } from './result.ts';

const MAX_REASONS = 5;

/**
 * Builds the outcome of a command that edits an input. It prints the `done` lines, how the rebuild went, and then the
 * `after` lines.
 */
export function editOutcome(
  done: string[],
  rebuilt: Rebuilt | undefined,
  details: object,
  after: string[] = [],
): CommandResult {
  const notes = done.map(printable);
  const closing = after.map(printable);
  if (rebuilt === undefined) return { ok: true, summary: [...notes, ...closing], details };
  const failed = 'Any edit above stands. Mend what is reported, then run `datasheet build`.';
  if (rebuilt instanceof DatasheetError)
    return { ok: false, failure: rebuilt, notes, summary: [failed, ...closing], details };
  const summary = rebuilt.ok ? buildSummary({ ...rebuilt, unanswered: [], unexplainedFields: [] }) : [failed];
  return { ...rebuilt, notes, summary: [...summary, ...closing], details };
}

/** Formats moved records as a line for each project, with the reasons indented under it. */
export function movesByProject(moves: Move[]): string[] {
  return sortedBy(
    groupBy(moves, ({ project = '' }) => projectKey(project)),
    ([key]) => key,
  ).flatMap(([, group]) => {
    const reasons = distinct(group.map(({ reason }) => reason));
    const rest = reasons.length > MAX_REASONS ? [`and ${counted(reasons.length - MAX_REASONS, 'more reason')}`] : [];
    return [
      `  ${group[0].project ?? '(no project)'}: ${counted(group.length, 'record')}`,
      ...[...reasons.slice(0, MAX_REASONS), ...rest].map((reason) => `    ${reason}`),
    ];
  });
}

export function movesAsJson(moves: Move[]): object[] {
  return moves.map(({ id = null, project = null, file, line, reason }) => ({ id, project, file, line, reason }));
}
