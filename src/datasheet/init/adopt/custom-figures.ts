import type { CustomEntry } from '../../../dataset/config/custom-schema.ts';
import type { Figures } from '../../../dataset/records/figures.ts';
import { asNumber } from '../../../dataset/text/numbers.ts';
import { cellText, rowFinder, type TypedTable } from '../../render/typed-numbers/tables.ts';

type Entries = Record<string, CustomEntry>;

/** The role that each built-in table counts by, and a name for a custom figure with the same rows. */
const ROLE_TABLES = [
  ['byProject', 'projects', 'role.project'],
  ['byLicense', 'licenses', 'role.license'],
  ['byLanguage', 'languages', 'role.language'],
  ['byGranularity', 'granularities', 'role.granularity'],
  ['bySplit', 'splits', 'split'],
] as const;

/** A cell lists only short values, and few of them. */
const MAX_VALUE_LENGTH = 100;
const MAX_RECORDS_TO_LIST = 200_000;

/**
 * Proposes a custom figure that may give a typed table: its rows, with the values and statistics of each field nested in
 * them. `sample` has some values of each field. Returns no entry if the table's labels are not values of the corpus.
 */
export function proposeFigure(table: TypedTable, figures: Figures, sample: Map<string, string[]>): Entries {
  const namesRowsOf = (values: { value: string | number }[]): boolean => {
    const rowOf = rowFinder(values);
    return (
      table.rows.filter(([label]) => rowOf(cellText(label))).length > Math.min(table.rows.length, values.length) / 2
    );
  };
  const fields = figures.fields
    .filter(({ value, records }) => records === figures.records && sample.has(value))
    .map(({ value }) => ({ name: plainName(value), read: expressionFor(value), values: sample.get(value) ?? [] }));

  const byRole = ROLE_TABLES.find(([figure]) => namesRowsOf(figures[figure] ?? []));
  const byField = fields.find(({ values }) => namesRowsOf([...new Set(values)].map((value) => ({ value }))));
  const [name, by] = byRole?.slice(1) ?? [byField?.name, byField?.read];
  if (name === undefined) return {};

  const nested: Entries = figures.bySplit && by !== 'split' ? { split: { by: 'split' } } : {};
  for (const field of fields.filter(({ read }) => read !== by)) {
    const isListable =
      figures.records <= MAX_RECORDS_TO_LIST && field.values.every(({ length }) => length <= MAX_VALUE_LENGTH);
    const isNumeric = field.values.every((value) => asNumber(value) !== undefined);
    if (isNumeric) nested[freeKey(field.name, nested)] = { stats: field.read };
    if (isListable) nested[freeKey(isNumeric ? `${field.name}s` : field.name, nested)] = { values: field.read };
  }
  return { [freeKey(name, figures.custom)]: { by, custom: nested } };
}

/** Keeps, of the proposed figures, only what the adopted tables read. */
export function usedFigures(proposed: Entries, tables: { path: string[]; reads: string[][] }[]): Entries {
  const used = Object.entries(proposed).flatMap(([name, { by, custom = {} }]) => {
    const names = tables.filter(({ path }) => path[1] === name).flatMap(({ reads }) => reads.map(([first]) => first));
    const nested = Object.entries(custom).filter(([key]) => names.includes(key));
    return names.length === 0 ? [] : [[name, nested.length > 0 ? { by, custom: Object.fromEntries(nested) } : { by }]];
  });
  return Object.fromEntries(used);
}

function expressionFor(field: string): string {
  const isIdentifier = /^[a-z_]\w*$/i.test(field) && !['in', 'null', 'true', 'false'].includes(field);
  return isIdentifier ? `record.${field}` : `record[${JSON.stringify(field)}]`;
}

/** Makes a name that a template can write without brackets, such as `bugId` for "bug.id". */
function plainName(field: string): string {
  const name = field.replace(/[^a-z\d]+(.?)/gi, (_, next: string) => next.toUpperCase());
  return /^[a-z]/i.test(name) && !['value', 'records', 'share'].includes(name) ? name : `field${name}`;
}

function freeKey(name: string, taken: object): string {
  let key = name;
  for (let number = 2; Object.hasOwn(taken, key); number++) key = `${name}${number}`;
  return key;
}
