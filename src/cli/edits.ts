import type { Move } from '../edit/move.ts';
import type { Rebuilt } from '../edit/rebuild.ts';
import { DatasheetError } from '../model/failure.ts';
import { distinct, groupBy, sortedBy } from '../model/order.ts';
import { counted, printable } from '../model/phrases.ts';
import { projectKey } from '../model/project.ts';
import type { Outcome } from './outcome.ts';
import { buildSummary } from './summaries.ts';

const MAX_REASONS = 5;

/** The outcome of a command that edits an input: what it did, then how the rebuild went. */
export function editOutcome(
  done: string[],
  rebuilt: Rebuilt | undefined,
  details: object,
  after: string[] = [],
): Outcome {
  const [notes, closing] = [done.map(printable), after.map(printable)];
  if (rebuilt === undefined) return { ok: true, summary: [...notes, ...closing], details };
  const failed = 'Any edit above stands. Mend what is reported, then run `datasheet build`.';
  if (rebuilt instanceof DatasheetError)
    return { ok: false, failure: rebuilt, notes, summary: [failed, ...closing], details };
  const summary = rebuilt.ok ? buildSummary({ ...rebuilt, unanswered: [], unexplainedFields: [] }) : [failed];
  return { ...rebuilt, notes, summary: [...summary, ...closing], details };
}

/** A line for each project, and under it why. */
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
