import type { Config } from '../../../../dataset/config/config.ts';
import { knownSchema } from '../../../../dataset/config/known-schemas.ts';
import type { FieldRow, PartFigures } from '../../../../dataset/records/figures.ts';
import type { Role } from '../../../../dataset/records/record.ts';
import { type Finding, finding } from '../../../../dataset/report/finding.ts';
import { sortedBy } from '../../../../dataset/text/order.ts';
import { didYouMean, quoted, withCommas } from '../../../../dataset/text/phrases.ts';
import { type Coverage, countLoneModules } from '../../../figures/coverage.ts';
import { portion } from '../../../figures/rows.ts';
import { minedMeanings } from './mined.ts';

/** One row of the field table: a field, or several that share a meaning. */
export interface FieldEntry {
  names: string[];
  meaning: string | null;
  /** The types as the table prints them, with dates called dates. Those that differ between `names` are joined with " / ". */
  typeLabel: string;
  /** How many records have a value: "all", "none" or a count, joined in the same way. Null if the table need not say. */
  filled: string | null;
}

/** The default description of a field that has a role. */
const ROLE_MEANINGS: Partial<Record<Role, string>> = {
  id: "The record's identifier",
  fingerprint: 'The key by which duplicates are recognised',
  project: 'The project that the record comes from',
  url: "The address of the project's repository",
  commit: 'The commit that the record cites',
  license: 'The licence that the record is under',
  licenseFile: 'The file in the project that holds the licence',
  date: "The record's date",
  language: "The record's language",
  passToPass: 'The tests that pass before the fix, and must still pass after it',
};

/** The descriptions of the fields of a module on its own. */
const LONE_MODULE_MEANINGS = {
  module: "The module's name",
  spec: 'What the code is meant to do',
  source_before: 'The module with the defect',
  source_after: 'The module once fixed',
  test_source: 'The tests of a module on its own, as the text of one file',
};

/** What the table calls each type in a field that holds only dates. */
const DATE_TYPES: Record<string, string> = { string: 'date', number: 'date (number)' };

/** The description of a column of links, such as to pull requests, that the project's name is read from. */
const PROJECT_LINK = 'A link into the project that the record comes from';

/** Lists the top-level fields, and then those inside them. A column named `a.b` hides a nested field of that name. */
export function allFields({ fields, records }: PartFigures, { nestedFields = [] }: Coverage): FieldRow[] {
  const names = new Set(fields.map(({ value }) => value));
  const nested = nestedFields.filter(({ value }) => !names.has(value));
  return [...fields, ...nested.map((field) => ({ ...field, ...portion(field.records, records) }))];
}

/**
 * Builds the field table's rows. Fields described in the config come first, in its order, then those described by a
 * known schema, then by their role, then the rest.
 */
export function describeFields(figures: PartFigures, config: Config, coverage: Coverage): FieldEntry[] {
  const remaining = new Map(
    sortedBy(allFields(figures, coverage), ({ value }) => value.toLowerCase()).map((field) => [field.value, field]),
  );
  const byRole = Object.entries(ROLE_MEANINGS).flatMap(([role, meaning]) =>
    // A role that is extracted from part of a column, or joined from several, does not describe the column itself.
    typeof config.roles[role as Role] === 'object'
      ? []
      : (coverage.roles.get(role as Role)?.columns ?? []).map(
          (name) => [name, role === 'project' && /(url|link)$/i.test(name) ? PROJECT_LINK : meaning] as const,
        ),
  );
  const meanings = [
    ...Object.entries(config.fields),
    ...Object.entries({
      ...knownSchema(figures.fields.map(({ value }) => value))?.meanings,
      ...minedMeanings(figures),
    }),
    ...byRole,
    ...Object.entries(countLoneModules(coverage) > 0 ? LONE_MODULE_MEANINGS : {}),
    ...[...remaining.keys()].map((name) => [name, null] as const),
  ];
  return meanings.flatMap(([key, meaning]) => {
    const rows = namesIn(key, remaining).flatMap((name) => remaining.get(name) ?? []);
    for (const { value } of rows) remaining.delete(value);
    return rows.length === 0 ? [] : fieldEntry(rows, meaning, coverage);
  });
}

export function fieldEntry(rows: FieldRow[], meaning: string | null, { records, dateFields }: Coverage): FieldEntry {
  const inOrder = (cells: string[]): string => (new Set(cells).size === 1 ? cells.slice(0, 1) : cells).join(' / ');
  const typeLabel = ({ value, types }: FieldRow): string =>
    types.map((type) => (dateFields?.includes(value) && DATE_TYPES[type]) || type).join(', ') || '—';
  const filled = (row: FieldRow): string => {
    if (row.records === records) return 'all';
    return row.records === 0 ? 'none' : withCommas(row.records);
  };
  return {
    names: rows.map(({ value }) => value),
    meaning,
    typeLabel: inOrder(rows.map(typeLabel)),
    filled: inOrder(rows.map(filled)),
  };
}

/** Reports each name under `fields` in the config that the field table lacks. */
export function unusedMeanings(fields: FieldEntry[], config: Config): Finding[] {
  const known = new Set(fields.flatMap(({ names }) => names));
  return Object.keys(config.fields).flatMap((key) =>
    namesIn(key, known)
      .filter((name) => known.size > 0 && !known.has(name))
      .map((name) => {
        const isNested = known.has(name.replace(/(\[\])?\..*/, ''));
        const message = `${isNested ? 'The field table does not list' : 'No record has'} the field ${quoted(name)}, so its meaning is not printed.${didYouMean(name, known) || ' Delete it.'}`;
        return finding('unused-setting', message, config.placeOf('fields', key));
      }),
  );
}

/** Returns the field names in a key under `fields`, which is one name or a comma-separated list. */
export function namesIn(key: string, fields: { has(name: string): boolean }): string[] {
  return fields.has(key) ? [key] : key.split(',').map((name) => name.trim());
}
