import type { Config } from '../config/config.ts';
import { DATE_ROLES, type Entry } from '../records/record.ts';
import { isIsoDate } from './dates.ts';

/** Whether a record's value for a top-level field is a date. */
export type DateFieldTest = (entry: Entry, name: string) => boolean;

/**
 * Makes the test by which the datasheet calls a field a date. The value must be ISO 8601 text, as Parquet's dates and
 * timestamps are once read, or else have been read whole as one of the record's `DATE_ROLES`.
 */
export function dateFieldTest({ roles }: Config): DateFieldTest {
  const readWhole = DATE_ROLES.filter((role) => {
    const setting = roles[role];
    return typeof setting !== 'object' || setting.match === undefined;
  });
  return ({ fields, role, columns }, name) => {
    for (const each of readWhole)
      if (columns[each]?.length === 1 && columns[each][0] === name && role[each] !== undefined) return true;
    const value = fields[name];
    return typeof value === 'string' && isIsoDate(value);
  };
}
