import type { PartFigures } from './figures.ts';
import { SHARED_SETTINGS, settingsIn, TEST_SETTINGS } from './mine-settings.ts';
import type { Fields } from './record.ts';

/** The start of the `validator` field of a record that was mined by running its tests. */
export const TEST_MARK = 'corpus-datasheet mine';

/** The `matched_by` field of a record that was made from a ticket. Nothing validates such a record. */
export const TICKET_MARK = 'corpus-datasheet mine --tickets';

/** The fields that `minedAs` and `minedWith` read. The scanner relies on both marks starting with "corpus-d". */
export const MINING_FIELDS = ['validator', 'matched_by', 'kind', 'mine_settings'];

/** The ways in which a record can have been mined. `changedTests` and `features` are parts of `byTests`. */
export const MINED_PARTS = ['byTests', 'changedTests', 'features', 'fromTickets'] as const;

export type MinedPart = (typeof MINED_PARTS)[number];

/** Lists what a record says of how it was mined. The list is empty if the record has neither mark. */
export function minedAs({ validator, matched_by, kind }: Fields): MinedPart[] {
  if (typeof validator !== 'string' || !validator.startsWith(TEST_MARK))
    return matched_by === TICKET_MARK ? ['fromTickets'] : [];
  const parts: MinedPart[] = ['byTests'];
  if (validator.includes('changed tests')) parts.push('changedTests');
  if (kind === 'feature') parts.push('features');
  return parts;
}

/** Lists the settings that a mined record says it was selected with, each as `NAME=VALUE`. */
export function minedWith(fields: Fields): string[] {
  const [kind] = minedAs(fields);
  if (kind === undefined) return [];
  return settingsIn(
    fields.mine_settings,
    kind === 'byTests' ? [...SHARED_SETTINGS, ...TEST_SETTINGS] : SHARED_SETTINGS,
  );
}

export function isAllMined({ mined, records }: PartFigures): boolean {
  return mined !== null && mined.byTests.records + mined.fromTickets.records === records;
}
