import { type Config, loadConfig } from '../config/config.ts';
import { corpusFiles } from '../corpus/files.ts';
import { UnreadDate } from '../corpus/unread-date.ts';
import type { Coverage } from '../figures/coverage.ts';
import type { Duplicates } from '../figures/duplicates.ts';
import { assembleFigures, figureCollector } from '../figures/figures.ts';
import { type Lock, readLock } from '../ledger/lock.ts';
import { type Collector, combine } from '../model/collector.ts';
import { DatasheetError } from '../model/failure.ts';
import type { Figures } from '../model/figures.ts';
import { didYouMean, listed, quoted } from '../model/phrases.ts';
import type { OnProgress } from '../model/progress.ts';
import { ROLES } from '../model/record.ts';
import type { Source } from '../source/source.ts';
import { settleDateOrder } from '../tally/date-order.ts';
import { type Corpus, tally } from '../tally/tally.ts';

/** A dataset's folder, before any record is read. */
export interface Dataset extends Corpus {
  lock?: Lock;
}

/** What one pass over the corpus found. */
export interface Survey<Extra> {
  figures: Figures;
  coverage: Coverage;
  duplicates: Duplicates;
  digests: Map<string, string>;
  extra: Extra;
}

export async function openDataset(source: Source, onProgress?: OnProgress): Promise<Dataset> {
  const [config, lock] = await Promise.all([loadConfig(source), readLock(source)]);
  return { source, config, lock, onProgress, files: await corpusFiles(source, config) };
}

/** Computes the figures, and runs the caller's collector in the same pass. */
export async function survey<Extra>(
  dataset: Dataset,
  extra: Collector<unknown, Extra>,
  mayBeEmpty = false,
): Promise<Survey<Extra>> {
  const collector = combine({ counted: figureCollector(dataset.config), extra });
  const { result, digests } = await tally(dataset, collector).catch(async (error) => {
    if (!(error instanceof UnreadDate && error.needs === 'order' && !dataset.config.dates.order)) throw error;
    // Kept in the config, so that any later pass reads the dates the same way.
    dataset.config.dates.order = await settleDateOrder(dataset, error);
    return tally(dataset, collector);
  });
  const { coverage, duplicates } = result.counted;
  const figures = assembleFigures(result.counted);
  if (figures.records > 0) requireRoles(dataset.config, coverage, figures);
  // Only a takedown empties a corpus on purpose, and it leaves a lock that says so.
  else if (!mayBeEmpty && dataset.lock?.figures.records !== 0) {
    const message = 'The corpus has no records, as after a failed export. Restore it; no output has been changed.';
    throw new DatasheetError('bad-input', message, { file: dataset.files[0]?.path });
  }
  return { figures, coverage, duplicates, digests, extra: result.extra };
}

function requireRoles(config: Config, { roles, firstWithoutProject }: Coverage, { fields }: Figures): void {
  const names = fields.map(({ value }) => value);
  for (const role of ROLES) {
    const setting = config.roles[role];
    if (!setting || roles.has(role)) continue;
    const from = typeof setting === 'string' ? [setting] : [setting.from].flat();
    const absent = from.find((name) => name !== '$file' && !names.includes(name));
    if (absent === undefined) continue;
    const hint = didYouMean(absent, names) || ` The fields are ${listed(names, { limit: 30 })}.`;
    throw new DatasheetError(
      'bad-config',
      `No record has ${quoted(absent)}, which \`roles.${role}\` names.${hint}`,
      config.placeOf('roles', role),
    );
  }
  const columns = roles.get('project')?.columns;
  if (columns && firstWithoutProject) {
    const where = columns.length > 0 ? ` in ${listed(columns.map(quoted), { joiner: 'or' })}` : '';
    throw new DatasheetError(
      'bad-input',
      `This record names no project${where}, so it cannot be credited. Fill that in, or delete it if it is no record.`,
      firstWithoutProject,
    );
  }
}
