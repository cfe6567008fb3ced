import plur from 'plur';
import type { Credit } from '../../licenses/credits.ts';
import type { Row } from '../../model/figures.ts';
import { formatCompact, formatNumber, formatPercent } from '../../model/format-numbers.ts';
import { lookUp } from '../../model/lookup.ts';
import { toWords } from '../../model/number-words.ts';
import { counted, ranges } from '../../model/phrases.ts';
import { isFields } from '../../model/record.ts';
import { code, fileLink, joined, link, plain, text } from '../markdown/inline.ts';
import { Markup } from '../markdown/slots.ts';
import { amount, asRows, asText, digits, type NamedArguments, shareOf, wholeNumber } from './arguments.ts';
import { creditTable, fieldTable } from './built-in-tables.ts';
import type { FieldEntry } from './field-table.ts';
import { rowTable } from './row-table.ts';
import { cells, column, tableOptions } from './table-arguments.ts';
import { markdownOf } from './table-formats.ts';

export { sortedItems } from './row-order.ts';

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
  markdown: { run: ([value]) => new Markup(markdownOf(value)) },
  link: { run: ([target, label]) => new Markup(link(asText(target), asText(label ?? target))) },
  fileLink: { run: ([path, label]) => new Markup([fileLink(asText(path), asText(label ?? path))]) },
  list: { options: ['code', 'joiner', 'limit'], run: ([items], options) => list(asRows(items), options) },
  table: {
    options: ['title', 'digits', 'sort', 'total', 'rest', 'limit'],
    run: ([items, ...columns], options) => new Markup([rowTable(asRows<Row>(items), tableOptions(columns, options))]),
  },
  column: { options: ['as', 'digits'], run: column },
  cells: { run: cells },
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

/** Tests truth as Handlebars' `#if` does, so an empty list is false. */
function isTrue(value: unknown): boolean {
  return Array.isArray(value) ? value.length > 0 : Boolean(value);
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
