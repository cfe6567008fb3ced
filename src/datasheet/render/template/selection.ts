import type { PartFigures } from '../../../dataset/records/figures.ts';
import { type SettingName, SHARED_SETTINGS, TEST_SETTINGS } from '../../../dataset/records/mine-settings.ts';
import { listed } from '../../../dataset/text/phrases.ts';
import { formatPercent } from '../../figures/format-numbers.ts';
import { recordsOf } from '../../figures/rows.ts';

/** A row of the table of the settings that selected the mined records. */
export interface SelectionRow {
  setting: string;
  value: string;
  records: number;
}

const WORDING: Record<SettingName, [label: string, word: (value: string) => string]> = {
  since: ['Commit dates', (day) => (day === 'any' ? 'Any' : `${day} or later`)],
  limit: [
    'Records in one run',
    (limit) => (limit === 'none' ? 'No limit' : `At most ${limit}, shared evenly between the projects, newest first`),
  ],
  heldOut: [
    'Chance that a new project was held out',
    (share) => (Number(share) > 0 ? formatPercent(Number(share), 1) : 'None'),
  ],
  licenses: [
    'Licences allowed',
    (ids) =>
      ids === 'any' ? 'Any that could be identified' : listed(ids.split(','), { joiner: 'or', limit: Infinity }),
  ],
  tests: [
    'Tests tried',
    (tests) => (tests === 'added' ? 'Those that the commit added' : 'Those that the commit added or changed'),
  ],
  features: ['Commits taken for features', (isKept) => (isKept === 'true' ? 'Kept' : 'Left out')],
  maxFiles: ['Source files changed', (most) => `At most ${most}`],
  timeout: ['Time for one run of tests', (seconds) => `At most ${seconds} seconds`],
  install: [
    "Packages of the commit's day",
    (isOn) => (isOn === 'true' ? 'Installed where needed' : 'Used only if installed earlier'),
  ],
  tickets: ["Tickets' text", (isUsed) => (isUsed === 'true' ? "Read from a tracker's export" : 'Not used')],
};

/** Lists each value of each setting, and how many records do not say theirs. Empty if no record states any. */
export function selectionRows({ mined }: PartFigures): SelectionRow[] {
  if (!mined?.settings) return [];
  const { settings, byTests, fromTickets } = mined;
  const rowsOf = (name: SettingName, total: number): SelectionRow[] => {
    const [setting, word] = WORDING[name];
    const stated = settings.filter(({ value }) => value.startsWith(`${name}=`));
    const rows = stated.map(({ value, records }) => ({ setting, value: word(value.slice(name.length + 1)), records }));
    const unknown = total - recordsOf(stated);
    return unknown > 0 ? [...rows, { setting, value: 'Unknown', records: unknown }] : rows;
  };
  return [
    ...SHARED_SETTINGS.flatMap((name) => rowsOf(name, byTests.records + fromTickets.records)),
    ...TEST_SETTINGS.flatMap((name) => rowsOf(name, byTests.records)),
  ];
}
