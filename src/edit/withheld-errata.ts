import { corpusAt, errataAt } from '../dataset/history.ts';
import type { Dataset } from '../dataset/open.ts';
import { versionCollector } from '../dataset/record-versions.ts';
import { DatasheetError } from '../model/failure.ts';
import { headSource } from '../source/head.ts';
import { changesSince } from '../stored/errata.ts';
import { tally } from '../tally/tally.ts';
import type { ErrataFile } from './errata-file.ts';
import type { Move } from './move.ts';

/** Adds an erratum, with a count and no names, for those of the leaving records that were already committed. */
export async function addWithheldErratum(
  root: string,
  { config }: Dataset,
  moves: Move[],
  errata: ErrataFile,
  text: string,
): Promise<void> {
  const head = moves.length > 0 ? await headSource(root) : undefined;
  if (!head) return;
  const keys = new Set(moves.flatMap(({ digest, id }) => (id === undefined ? [digest] : [digest, id])));
  const isLeaving = versionCollector((digest, id) => keys.has(digest) || (id !== undefined && keys.has(id)));
  const committed = await tally(await corpusAt(head, config), isLeaving).catch((error) => {
    // A committed corpus that cannot be read must not hold up a takedown.
    if (!(error instanceof DatasheetError)) throw error;
  });

  // A run that was killed may have noted them already.
  const noted = new Set(
    changesSince(errata.entries, await errataAt(head)).flatMap(({ before, after }) => (after ? [] : before)),
  );
  const exact = new Set(moves.map(({ digest }) => digest));
  const unedited = new Set(committed?.result.filter(({ digest }) => exact.has(digest)).map(({ id }) => id));
  // A record that only shares its id with a leaving one stays; one that was edited before it left does not.
  const leaving =
    committed?.result.filter(({ digest, id }) => !noted.has(digest) && (exact.has(digest) || !unedited.has(id))) ?? [];
  if (leaving.length > 0)
    errata.add(
      text,
      leaving.map(({ digest }) => ({ before: digest })),
    );
}

/** A withholding that was never committed needs no erratum once it is undone. */
export async function retractWithheldErratum(root: string, moves: Move[], errata: ErrataFile): Promise<void> {
  const head = await headSource(root);
  const returning = new Set(moves.map(({ digest }) => digest));
  const uncommitted = changesSince(errata.entries, head ? await errataAt(head) : []);
  errata.retract(new Set(uncommitted.filter(({ before, after }) => !after && returning.has(before))));
}
