// The groups of records that `--by` scores apart.

import { DATE_ROLES, type Entry, ROLES, type Role, roleValues } from '../../dataset/records/record.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { byNumberOrText, foldedKey, groupBy } from '../../dataset/text/order.ts';
import { didYouMean, quoted } from '../../dataset/text/phrases.ts';
import { NO_SPLIT } from './splits.ts';

export function requireGrouping(by: string, roles: Map<Role, unknown>, splits: string[]): void {
  const known = [...ROLES.filter((role) => roles.has(role)), ...(splits.length > 0 ? ['split'] : [])];
  if (known.includes(by)) return;
  const hint = didYouMean(by, known) || ` It has ${known.join(', ')}. For any other field, use \`--where\`.`;
  throw new DatasheetError('bad-usage', `\`--by\`: this corpus has no role ${quoted(by)}.${hint}`);
}

/** Gives a record's values for `--by`. Dates are grouped by year. */
export function groupsOf(by: string | undefined, entry: Entry, split: string): string[] {
  if (by === 'split') return split === NO_SPLIT ? [] : [split];
  const length = DATE_ROLES.some((role) => role === by) ? 4 : undefined;
  return ROLES.flatMap((role) => (role === by ? roleValues(entry, role) : [])).map((value) => value.slice(0, length));
}

/** Groups the records by value, in order. Spellings that differ only in letter case are one value, as in the figures. */
export function byGroup<Item extends { groups: string[] }>(records: Item[]): [string | null, Item[]][] {
  const members = records.flatMap((record) =>
    (record.groups.length > 0 ? record.groups : ['']).map((value) => ({ value, record })),
  );
  members.sort((a, b) => byNumberOrText(a.value, b.value));
  return Array.from(groupBy(members, ({ value }) => foldedKey(value)).values(), (group) => [
    group[0].value || null,
    group.map(({ record }) => record),
  ]);
}
