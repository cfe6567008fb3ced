import { countRecords } from '../../dataset/count/count-records.ts';
import type { Dataset, InternalOptions } from '../../dataset/open.ts';
import { collectItems } from '../../dataset/records/collector.ts';
import type { BuildOptions } from '../../dataset/report/api.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { quoted } from '../../dataset/text/phrases.ts';
import { computeMatching, type FilterOptions, readFilter, withFilter } from '../../datasheet/for-benchmark.ts';
import type { CitedRecord } from '../audit/cited.ts';
import { type Statement, statementOf } from '../audit/fairness/statement.ts';
import { runnableRecords, withIds } from '../verify/choose-records.ts';
import type { TaskKind } from './task-list.ts';

export interface TaskChoice extends BuildOptions, FilterOptions {
  id?: string[];
}

/** Picks the records that `--id` and the filters leave. `statements` has what each asks for, by its id. */
export async function chooseTasks(
  options: TaskChoice & InternalOptions,
  kind: TaskKind,
): Promise<{ dataset: Dataset; records: CitedRecord[]; statements: Map<string, Statement | undefined> }> {
  const all = await runnableRecords(options, 'tasks', ['commits'], { allowsNoTests: kind === 'tests' });
  const named = withIds(all.records, options.id);
  const ids = new Set(named.map(({ id }) => id));
  const { dataset, figures } = await computeMatching(all.dataset, {});
  const filter = await readFilter(options, dataset.config, figures);

  const chosen = collectItems((entry, position) => {
    const { id } = entry.role;
    if (!ids.has(id ?? null)) return undefined;
    if (id !== undefined) return { id, statement: statementOf(entry), position };
    throw new DatasheetError(
      'bad-input',
      'This record has no id for its answer to name. Give it one, or set `roles.id`.',
      position,
    );
  });
  const { result } = await countRecords(dataset, await withFilter(chosen, dataset.config, { filter }));
  const statements = new Map(result.map(({ id, statement }) => [id, statement]));
  const records = named.filter(({ id }) => id !== null && statements.has(id));

  const seen = new Set<string | null>();
  const twice = records.find(({ id }) => seen.size === seen.add(id).size)?.id;
  if (!twice) return { dataset, records, statements };
  const message = `Several records have the id ${quoted(twice)}, so an answer could not name its own. Give each its own id.`;
  throw new DatasheetError('bad-input', message, result.findLast(({ id }) => id === twice)?.position);
}
