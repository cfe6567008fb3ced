import { resolve } from 'node:path';
import { day } from '../config/values.ts';
import { type RecordChange, recordsChanged } from '../ledger/errata.ts';
import type { BuildOptions } from '../model/api.ts';
import { DatasheetError } from '../model/failure.ts';
import { openDataset } from '../pipeline/dataset.ts';
import { departuresFrom } from '../pipeline/departures.ts';
import { recall } from '../pipeline/external.ts';
import { openBases } from '../pipeline/history.ts';
import { withStoredLicenses } from '../pipeline/identified.ts';
import { NO_ERRAND } from '../pipeline/recipes.ts';
import { survey } from '../pipeline/survey.ts';
import { Transaction } from '../plan/transaction.ts';
import { Engine } from '../render/engine.ts';
import { loadTemplates } from '../render/templates.ts';
import { makeView } from '../render/view.ts';
import { workTree } from '../source/work-tree.ts';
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
  const root = resolve(options.cwd ?? '.');
  const dataset = await openDataset(workTree(root), options);
  const { source, config } = dataset;

  // The text is a template. One that cannot be printed would fail every build from now on.
  const { figures, coverage } = dataset.isUnseen
    ? await recall(dataset)
    : await survey(await withStoredLicenses(dataset), NO_ERRAND);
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
    broken: [],
  });
  new Engine(await loadTemplates(source), view).run({ file: 'the erratum', text });

  const errata = await ErrataFile.open(source);
  const changes: RecordChange[] = [];
  // HEAD comes first even with a base, since the hook compares with it. Then a base needs only what is left.
  for (const choice of options.base === undefined ? [{}] : [{}, { base: options.base }]) {
    for (const base of (dataset.isUnseen ? undefined : await openBases(root, choice)) ?? []) {
      const departures = await departuresFrom(base, dataset, [...errata.entries, { text, changes }]);
      for (const { before, after } of departures) changes.push({ before: before.digest, after: after?.digest });
    }
  }
  errata.add(text, changes, options.date);
  await Transaction.run(root, (transaction) => errata.save(transaction));
  return { records: recordsChanged(changes), rebuilt: await rebuildAfterEdit(options) };
}
