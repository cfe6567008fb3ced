import { day } from '../config/values.ts';
import { changesFrom } from '../dataset/changed-records.ts';
import { openBases } from '../dataset/history.ts';
import { openDataset, rootOf } from '../dataset/open.ts';
import { withStoredLicenses } from '../dataset/stored-licenses.ts';
import { NO_EXTRA } from '../measure/collectors.ts';
import { computeFigures } from '../measure/compute-figures.ts';
import { measureFromLock } from '../measure/from-lock.ts';
import { DatasheetError } from '../model/failure.ts';
import { Transaction } from '../plan/transaction.ts';
import { Engine } from '../render/template/engine.ts';
import { loadTemplates } from '../render/template/load.ts';
import { makeView } from '../render/template/view.ts';
import type { BuildOptions } from '../report/api.ts';
import { type ErratumChange, recordsChanged } from '../stored/errata.ts';
import { ErrataFile } from './errata-file.ts';
import { type Rebuilt, rebuildAfterEdit } from './rebuild.ts';

export interface ErratumOptions extends BuildOptions {
  /** As 2026-08-19. By default, today in UTC. */
  date?: string;
}

/** Publishes a correction for the records that differ from the base, and that no erratum covers yet. */
export async function erratum(text: string, options: ErratumOptions): Promise<{ records: number; rebuilt: Rebuilt }> {
  if (text.trim() === '') throw new DatasheetError('bad-usage', 'The text is empty. Say what was wrong.');
  if (options.date !== undefined && !day.safeParse(options.date).success) {
    throw new DatasheetError('bad-usage', '`--date` must be a date, written as 2026-08-19.');
  }
  const root = rootOf(options);
  const dataset = await openDataset(options);
  const { source, config } = dataset;

  // The text is a template. One that cannot be printed would fail every build from now on.
  const { figures, coverage } = dataset.isCorpusAbsent
    ? await measureFromLock(dataset)
    : await computeFigures(await withStoredLicenses(dataset), NO_EXTRA);
  const view = makeView({
    config,
    figures,
    coverage,
    corpus: [],
    claims: [],
    credits: [],
    allow: null,
    texts: null,
    errata: [],
    findings: [],
  });
  new Engine(await loadTemplates(source), view).run({ file: 'the erratum', text });

  const errata = await ErrataFile.open(source);
  const changes: ErratumChange[] = [];
  // HEAD comes first even with a base, since the hook compares with it. Then a base needs only what is left.
  for (const choice of options.base === undefined ? [{}] : [{}, { base: options.base }]) {
    for (const base of (dataset.isCorpusAbsent ? undefined : await openBases(root, choice)) ?? []) {
      const departures = await changesFrom(base, dataset, [...errata.entries, { text, changes }]);
      for (const { before, after } of departures) changes.push({ before: before.digest, after: after?.digest });
    }
  }
  errata.add(text, changes, options.date);
  await Transaction.run(root, (transaction) => errata.save(transaction));
  return { records: recordsChanged(changes), rebuilt: await rebuildAfterEdit(options) };
}
