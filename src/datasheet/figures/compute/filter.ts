import type { Config } from '../../../dataset/config/config.ts';
import { type Collector, filterRecords } from '../../../dataset/records/collector.ts';
import type { Entry } from '../../../dataset/records/record.ts';
import { isWithinDates, type RecordFilter } from '../../../dataset/records/record-filter.ts';
import type { Position } from '../../../dataset/text/position.ts';

type RecordTest = (entry: Entry, position: Position) => boolean;

/**
 * Makes a collector see only the records that match a filter, if there is one. A set may lack the corpus's columns, so
 * with `isSet` a record that lacks a field of the expression does not match, where it would otherwise be an error.
 */
export async function withFilter<State, Result>(
  collector: Collector<State, Result>,
  config: Config,
  { filter, isSet = false }: { filter?: RecordFilter; isSet?: boolean },
): Promise<Collector<State, Result>> {
  if (!filter) return collector;
  const matches = filter.where === undefined ? () => true : await compileWhere(config, filter.where, isSet);
  return filterRecords((entry, position) => isWithinDates(entry.role, filter) && matches(entry, position), collector);
}

export async function compileWhere(config: Config, where: string, isSet: boolean): Promise<RecordTest> {
  const { asCondition, compileRecordExpression, MissingField } = await import('../custom/expressions.ts');
  const matches = compileRecordExpression({ config, path: ['--where'] }, where, asCondition);
  return (entry, position) => {
    try {
      return matches(entry, position);
    } catch (error) {
      if (isSet && error instanceof MissingField) return false;
      throw error;
    }
  };
}
