import { DatasheetError } from '../dataset/text/failure.ts';
import { printable } from '../dataset/text/phrases.ts';
import type { Move } from '../datasheet/edit/find-moves.ts';
import type { Rebuilt } from '../datasheet/edit/rebuild.ts';
import { buildSummary } from './build-summary.ts';
import type { CommandResult } from './result.ts';

/**
 * Builds the result of a command that edits an input. It prints the `done` lines, how the rebuild went, and then the
 * `after` lines.
 */
export function editResult(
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

export function movesAsJson(moves: Move[]): object[] {
  return moves.map(({ id = null, project = null, file, line, reason }) => ({ id, project, file, line, reason }));
}
