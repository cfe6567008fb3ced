import { corpusAt, errataAt } from '../dataset/history.ts';
import type { Dataset } from '../dataset/open.ts';
import { versionCollector } from '../dataset/record-versions.ts';
import { DatasheetError } from '../model/failure.ts';
import { headSource } from '../source/head.ts';
import { changesSince } from '../stored/errata.ts';
import { tally } from '../tally/tally.ts';
import type { ErrataFile } from './errata-file.ts';
import type { Move } from './move.ts';

/** Adds an erratum for the records being withheld, if HEAD has any of them. It gives a count, and no names. */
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

  // An earlier command that was killed may already have added an erratum for some of these records.
  const alreadyInErrata = new Set(
    changesSince(errata.entries, await errataAt(head)).flatMap(({ before, after }) => (after ? [] : before)),
  );
  const movedDigests = new Set(moves.map(({ digest }) => digest));
  const uneditedIds = new Set(committed?.result.filter(({ digest }) => movedDigests.has(digest)).map(({ id }) => id));
  // A committed record leaves if its digest matches. One that matches only by id was edited before it was withheld, so
  // it leaves too, unless the exact match for that id is another record.
  const leaving =
    committed?.result.filter(
      ({ digest, id }) => !alreadyInErrata.has(digest) && (movedDigests.has(digest) || !uneditedIds.has(id)),
    ) ?? [];
  if (leaving.length > 0)
    errata.add(
      text,
      leaving.map(({ digest }) => ({ before: digest })),
    );
}

/** Deletes restored records from the errata that are not committed yet, since their withholding was never published. */
export async function retractWithheldErratum(root: string, moves: Move[], errata: ErrataFile): Promise<void> {
  const head = await headSource(root);
  const returning = new Set(moves.map(({ digest }) => digest));
  const uncommitted = changesSince(errata.entries, head ? await errataAt(head) : []);
  errata.retract(new Set(uncommitted.filter(({ before, after }) => !after && returning.has(before))));
}
