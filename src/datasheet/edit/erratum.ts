import { day } from '../../dataset/config/values.ts';
import type { CommitSource } from '../../dataset/git/snapshot.ts';
import { openDataset, rootOf } from '../../dataset/open.ts';
import { countChangedRecords, type ErratumChange } from '../../dataset/storage/formats/errata.ts';
import type { Edit } from '../../dataset/storage/write/edit.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { countSourceOf } from '../build/counts/choose.ts';
import { uncoveredChangesSince } from '../history/changed-records.ts';
import { corpusNow, openBases } from '../history/history.ts';
import { committedRecords, type LeavingRecord } from '../history/record-keys.ts';
import { Engine } from '../render/template/engine.ts';
import { loadTemplates } from '../render/template/load.ts';
import { makeView } from '../render/template/view.ts';
import { ErrataFile } from './errata-file.ts';
import { addedSince, errataNamer } from './errata-names.ts';
import { type Rebuilt, rebuildAfterEdit } from './rebuild.ts';
import { type EditOptions, runEdit } from './run-edit.ts';
import { editDecisions, noteRecords } from './update-decisions.ts';

export interface ErratumOptions extends EditOptions {
  /** The erratum's date, written as 2026-08-19. The default is today in UTC. */
  date?: string;
}

/**
 * The `erratum` command: adds an erratum for the records that differ from HEAD or from `--base`, and that no erratum
 * covers yet. Then it rebuilds.
 */
export async function erratum(text: string, options: ErratumOptions): Promise<{ records: number; rebuilt: Rebuilt }> {
  if (text.trim() === '') throw new DatasheetError('bad-usage', 'The text is empty. Say what was wrong.');
  if (options.date !== undefined && !day.safeParse(options.date).success) {
    throw new DatasheetError('bad-usage', '`--date` must be a date, written as 2026-08-19.');
  }
  return runEdit(options, ['erratum', text], (edit) => addErratum(text, options, edit));
}

async function addErratum(text: string, options: ErratumOptions, edit: Edit): ReturnType<typeof erratum> {
  const root = rootOf(options);
  const dataset = await openDataset(options);
  const { source, config } = dataset;

  // The erratum's text is a template. Render it once before saving it, since a broken one would fail every later build.
  const { figures, coverage } = await countSourceOf(dataset).figures(dataset, { mayBeStale: true });
  const view = makeView({ config, figures, coverage, version: config.dataset.version ?? null });
  new Engine(await loadTemplates(source), view).run({ file: 'the erratum', text });

  const errata = await ErrataFile.open(edit.source);
  const nameOf = await errataNamer(dataset);
  const subsets = new Set(corpusNow(dataset).subsets.map(({ path }) => path));
  const changes: ErratumChange[] = [];
  const deleted: LeavingRecord[] = [];
  let bases: CommitSource[] = [];
  // Compare with HEAD first, even when `--base` is given, because the pre-commit hook compares with HEAD. The
  // comparison with the base then adds only the changes that are not covered yet.
  for (const choice of options.base === undefined ? [{}] : [{}, { base: options.base }]) {
    bases = (dataset.isCorpusAbsent ? undefined : await openBases(root, choice)) ?? [];
    for (const base of bases) {
      const uncovered = await uncoveredChangesSince(base, dataset, [...errata.entries, { text, changes }]);
      const gone = new Set<string>();
      for (const { before, after, hasCopy } of uncovered) {
        // A record that left a subset, or lost a copy, is still in the corpus as it was.
        const isUnchanged = subsets.has(before.position.file) || hasCopy;
        changes.push({ before: before.digest, after: after?.digest, ...(!isUnchanged && nameOf(before)) });
        if (!after && !isUnchanged) gone.add(before.digest);
      }
      for (const record of await committedRecords(base, dataset, gone)) deleted.push(record);
    }
  }
  const listed = new Set(errata.entries.flatMap(({ added = [] }) => added.map(({ id }) => id)));
  const newRecords = await addedSince(bases, dataset).catch((error) => {
    // A base that cannot be read must not block the erratum that mends it.
    if (!(error instanceof DatasheetError)) throw error;
    options.onNote?.('The committed corpus cannot be read, so the erratum does not list the ids that were added.');
    return [];
  });
  const added = newRecords.flatMap((record) => nameOf(record) ?? []);
  errata.add({ text, date: options.date, changes, added: added.filter(({ id }) => !listed.has(id)) });
  await errata.save(edit);
  await editDecisions(edit, (decisions) => noteRecords(decisions, 'deleted', deleted));
  await edit.commit();
  return { records: countChangedRecords(changes), rebuilt: await rebuildAfterEdit(options) };
}
