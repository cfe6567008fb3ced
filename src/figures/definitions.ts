import { spdxSpelling } from '../licenses/spdx.ts';
import { findAddresses, maskAddresses } from '../model/addresses.ts';
import type { PartFigures } from '../model/figures.ts';
import { foldedKey } from '../model/order.ts';
import { type Position, showPlace } from '../model/position.ts';
import { projectKey } from '../model/project.ts';
import { type Entry, eachString, type Role, roleValues } from '../model/record.ts';
import { isFilled } from './fields.ts';
import { hasIdentifiedLicense } from './identified.ts';
import type { Duplicates } from './repeats.ts';

/** What a figure means, and which records are behind it. */
export interface Definition {
  text: string;
  /** For addresses, the fields that hold them. */
  covers(entry: Entry, position: Position): boolean | string[];
}

type Define = (rest: string[], figures: PartFigures, duplicates: Duplicates) => Definition;

const everyRecord = (text: string): Definition => ({ text, covers: () => true });
const having = (role: Role, text: string): Definition => ({ text, covers: (entry) => entry.role[role] !== undefined });
const lower = (value: string): string => foldedKey(maskAddresses(value));

/** A table's definition, or that of one of its rows. */
function rows(noun: string, read: (entry: Entry) => string | string[] | undefined, note = ''): Define {
  return ([row]) => ({
    text: (row === undefined ? `The records under each ${noun}.` : `The records whose ${noun} is ${row}.`) + note,
    covers(entry) {
      return [read(entry) ?? []].flat().some((value) => row === undefined || lower(value) === lower(row));
    },
  });
}

const snapshot: Define = (_, figures) => ({
  text: 'The day that the figures are as of: `dataset.snapshot`, else the newest validation date, else the newest date.',
  covers: ({ role }) => (role.validated ?? role.date) === figures.snapshot,
});

const dates: Define = ([part], figures) => {
  if (part === 'undated')
    return { text: 'The records whose date is empty.', covers: ({ role }) => role.date === undefined };
  if (part !== 'first' && part !== 'last')
    return having('date', 'The oldest and the newest date, as UTC days, and how many records have none.');
  return {
    text: `The ${part === 'first' ? 'oldest' : 'newest'} record's date, as a UTC day.`,
    covers: ({ role }) => role.date === figures.dates?.[part],
  };
};

const windows: Define = ([name], figures) => {
  const row = figures.windows?.find(({ value }) => lower(value) === lower(name ?? ''));
  if (!row)
    return having(
      'date',
      "The records dated in the snapshot's year, since the year before, since two years before, and earlier.",
    );
  const span =
    row.from === row.to ? `in ${row.from}` : row.to === null ? `in ${row.from} or later` : `in ${row.to} or earlier`;
  return {
    text: `The records dated ${span}, in UTC.`,
    covers({ role }) {
      const year = Number(role.date?.slice(0, 4));
      return year >= (row.from ?? year) && year <= (row.to ?? year);
    },
  };
};

const concentration: Define = ([part], { byProject, concentration: figure }) => {
  const largest = (count: number, text: string): Definition => {
    const keys = new Set(byProject?.slice(0, count).map(({ value }) => projectKey(value)));
    return { text: `${text} Ties go by code point.`, covers: ({ role }) => keys.has(projectKey(role.project ?? '')) };
  };
  if (part === 'top1') return largest(1, 'The records of the largest project.');
  if (part === 'top10') return largest(10, 'The records of the ten largest projects.');
  if (part === 'projectsForHalf')
    return largest(
      figure?.projectsForHalf ?? 0,
      'The fewest projects that together hold at least half of the records.',
    );
  if (part === 'gini')
    return everyRecord(
      "The mean difference between two projects' sizes, over twice the mean size: 0 when all are equal.",
    );
  return everyRecord('How unevenly the records fall among the projects.');
};

const emails: Define = ([part, field]) => {
  const isPlaceholder = part === 'placeholders';
  const what = isPlaceholder
    ? 'Each appearance of an address at a reserved domain'
    : part === 'occurrences'
      ? 'Each appearance of an email address'
      : 'The records with an email address';
  return {
    text: `${what} in ${field === undefined ? 'any text value, at any depth' : `the field ${field}`}.${isPlaceholder ? '' : ' Reserved domains, git remotes, versions and file names do not count.'}`,
    covers: ({ fields }) =>
      Object.keys(fields).filter((name) => {
        let found = false;
        eachString(fields[name], (text) => {
          found ||= findAddresses(text).some(({ placeholder }) => placeholder === isPlaceholder);
        });
        return found && (field === undefined || name === field);
      }),
  };
};

const duplicates: Define = (_rest, _figures, { repeats }) => {
  const places = new Set(Array.from(repeats(), ({ position }) => showPlace(position)));
  return {
    text: 'Of each group of records that an id or a fingerprint links, all but one.',
    covers: (_, position) => places.has(showPlace(position)),
  };
};

const fields: Define = ([name]) => {
  if (name === undefined)
    return everyRecord('For each field, its types and the records in which it is present and not empty.');
  return {
    text: `The records in which ${name} is present and not empty.`,
    covers: (entry) => Object.hasOwn(entry.fields, name) && isFilled(entry.fields[name] ?? null),
  };
};

/** The type makes a new figure need a definition. */
export const DEFINITIONS: Record<Exclude<keyof PartFigures, 'custom' | 'caveats' | 'verdicts'>, Define> = {
  records: () => everyRecord('The number of records in the corpus.'),
  projects: () => having('project', 'The number of projects. Names that differ only in letter case are one.'),
  snapshot,
  dates,
  windows,
  byYear: rows('year', ({ role }) => role.date?.slice(0, 4), ' Years are in UTC.'),
  byProject: rows('project', ({ role }) => role.project, ' Letter case does not matter.'),
  byLicense: rows(
    'licence',
    ({ role }) => role.license && spdxSpelling(role.license),
    " Licences are in SPDX's spelling.",
  ),
  identified: () => ({
    text: "The records that name no licence, and whose licence was identified from their project's texts at the cited commit.",
    covers: hasIdentifiedLicense,
  }),
  byGranularity: rows('granularity', ({ role }) => role.granularity),
  byLanguage: rows(
    'language',
    (entry) => roleValues(entry, 'language'),
    ' A record with a list of languages counts under each.',
  ),
  bySplit: rows('split', ({ split }) => split),
  concentration,
  emails,
  duplicates,
  fields,
};
