import plur from 'plur';
import type { Credit } from '../../licenses/credits.ts';
import type { Row } from '../../model/figures.ts';
import { formatCompact, formatNumber, formatPercent } from '../../model/format-numbers.ts';
import { LookupError, lookUp } from '../../model/lookup.ts';
import { toWords } from '../../model/number-words.ts';
import { counted, ranges } from '../../model/phrases.ts';
import { asNumber, isFields } from '../../model/record.ts';
import { code, fileLink, joined, link, plain, text } from '../markdown/inline.ts';
import { Markup } from '../markdown/slots.ts';
import { creditTable, fieldTable } from './built-in-tables.ts';
import type { FieldEntry } from './field-table.ts';
import { rowTable, sorted, type TableOptions } from './row-table.ts';

type NamedArguments = Record<string, unknown>;

interface Helper {
  /** The names of the `name=value` arguments that the helper accepts. */
  options?: string[];
  run(args: unknown[], options: NamedArguments): unknown;
}

export const HELPERS: Record<string, Helper> = {
  number: { options: ['digits'], run: ([value], options) => formatNumber(amount(value, 'records'), digits(options)) },
  percent: { options: ['digits'], run: ([value], options) => formatPercent(shareOf(value), digits(options)) },
  plural: {
    run: ([value, one, many]) => (amount(value, 'records') === 1 ? asText(one) : asText(many ?? plur(asText(one), 2))),
  },
  count: {
    run: ([value, one, many]) => counted(amount(value, 'records'), asText(one), asText(many ?? plur(asText(one), 2))),
  },
  compact: {
    options: ['digits'],
    run: ([value], options) => formatCompact(amount(value, 'records'), digits({ digits: options.digits ?? 1 })),
  },
  words: {
    options: ['capital'],
    run: ([value], { capital }) =>
      toWords(amount(value, 'records')).replace(/^./, (first) => (capital ? first.toUpperCase() : first)),
  },
  ranges: { run: ([items]) => ranges(asRows(items).map(wholeNumber)) },
  historical: { run: ([value]) => asText(value) },

  code: { run: ([value]) => new Markup(code(asText(value))) },
  link: { run: ([target, label]) => new Markup(link(asText(target), asText(label ?? target))) },
  fileLink: { run: ([path, label]) => new Markup([fileLink(asText(path), asText(label ?? path))]) },
  list: { options: ['code', 'joiner', 'limit'], run: ([items], options) => list(asRows(items), options) },
  table: {
    options: ['title', 'digits', 'sort', 'total', 'rest'],
    run: ([items], options) => new Markup([rowTable(asRows<Row>(items), tableOptions(options))]),
  },
  fieldTable: { run: ([fields]) => new Markup([fieldTable(asRows<FieldEntry>(fields))]) },
  creditTable: { run: ([credits]) => new Markup([creditTable(asRows<Credit>(credits))]) },

  lookup: { run: ([value, key]) => lookUp(value, [asText(key)], true) },
  eq: { run: ([a, b]) => a === b },
  gt: { run: ([a, b]) => typeof a === 'number' && typeof b === 'number' && a > b },
  not: { run: ([value]) => !isTrue(value) },
  and: { run: (values) => values.every(isTrue) },
  or: { run: (values) => values.some(isTrue) },
  default: { run: (values) => values.find((value) => value !== null && value !== undefined) },
};

/** Orders the items of `{{#each ITEMS sort=…}}` as `table` orders its rows. A plain item is its own `value`. */
export function sortedItems(items: unknown, sort: unknown): unknown {
  if (items === null || items === undefined) return items;
  const itemOfRow = new Map(asRows(items).map((item) => [(isFields(item) ? item : { value: item }) as Row, item]));
  const rows = [...itemOfRow.keys()];
  // This throws if a row has no such column.
  for (const row of rows) lookUp(row, asText(sort).split('.'), true);
  return sorted(rows, asText(sort)).map((row) => itemOfRow.get(row));
}

/** Tests truth as Handlebars' `#if` does, so an empty list is false. */
function isTrue(value: unknown): boolean {
  return Array.isArray(value) ? value.length > 0 : Boolean(value);
}

/** Returns `value` as a number, or its `records` or `share` if it is a row. Throws for anything else. */
function amount(value: unknown, part: 'records' | 'share'): number {
  const number = asNumber(isFields(value) ? value[part] : value);
  if (number !== undefined) return number;
  throw new LookupError(`This helper needs a number or a row, and was given ${describe(value)}.`);
}

function shareOf(value: unknown): number {
  const share = amount(value, 'share');
  if (share <= 1 || !Number.isInteger(share)) return share;
  throw new LookupError(
    `\`percent\` needs a row or a share, and was given the count ${share}. Leave off \`.records\`.`,
  );
}

function asText(value: unknown): string {
  if (typeof value === 'string' || typeof value === 'number') return String(value);
  throw new LookupError(`This helper needs a text, such as "record", and was given ${describe(value)}.`);
}

function asRows<Item>(value: unknown): Item[] {
  if (Array.isArray(value)) return value;
  throw new LookupError(`This helper needs rows, such as \`byLicense\`, and was given ${describe(value)}.`);
}

function describe(value: unknown): string {
  if (value === null || value === undefined) return 'nothing. Put `{{#if}}` round a figure that may be missing';
  if (Array.isArray(value)) return 'a list';
  return typeof value === 'object' ? 'a group of figures' : JSON.stringify(value);
}

function digits(options: NamedArguments): number {
  const count = options.digits ?? 0;
  if (typeof count === 'number' && Number.isInteger(count) && count >= 0 && count <= 10) return count;
  throw new LookupError('`digits=` must be a whole number from 0 to 10, without quotes.');
}

function list(items: unknown[], options: NamedArguments): Markup {
  const limit = amount(options.limit ?? items.length, 'records');
  const parts = items
    .slice(0, limit)
    .map((item) => (options.code ? code : plain)(asText(isFields(item) ? item.value : item)));
  if (items.length > limit) parts.push([text(`${formatNumber(items.length - limit)} more`)]);
  return new Markup(
    joined(parts, (index) => text(index === parts.length - 1 ? ` ${asText(options.joiner ?? 'and')} ` : ', ')),
  );
}

function tableOptions(options: NamedArguments): TableOptions {
  const label = (name: string): string | undefined => (options[name] ? asText(options[name]) : undefined);
  return {
    title: label('title') ?? 'Value',
    digits: digits(options),
    sort: label('sort'),
    total: options.total === true ? 'Total' : label('total'),
    rest: label('rest'),
  };
}

function wholeNumber(item: unknown): number {
  const number = asNumber(isFields(item) ? item.value : item);
  if (number !== undefined && Number.isInteger(number)) return number;
  throw new LookupError(`\`ranges\` needs whole numbers, and was given ${describe(item)}.`);
}
