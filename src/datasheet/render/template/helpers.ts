import plur from 'plur';
import type { Row } from '../../../dataset/records/figures.ts';
import { isFields } from '../../../dataset/records/record.ts';
import { counted, ranges } from '../../../dataset/text/phrases.ts';
import { formatCompact, formatNumber, formatPercent } from '../../figures/format-numbers.ts';
import { lookUp } from '../../figures/lookup.ts';
import type { Credit } from '../../licenses/credits.ts';
import { code, fileLink, joined, link, plain, text } from '../markdown/inline.ts';
import { Markup } from '../markdown/slots.ts';
import { toWords } from '../typed-numbers/number-words.ts';
import {
  amount,
  asRows,
  asText,
  digits,
  flag,
  limitOf,
  type NamedArguments,
  shareOf,
  wholeNumber,
} from './arguments.ts';
import type { FieldEntry } from './fields/meanings.ts';
import { cells, column, tableOptions } from './table/arguments.ts';
import { creditTable, fieldTable } from './table/built-in.ts';
import { markdownOf } from './table/formats.ts';
import { rowTable } from './table/row-table.ts';

interface Helper {
  /** The names of the `name=value` arguments that the helper accepts. */
  options?: string[];
  /** The fewest and the most arguments without a name. By default, exactly one. */
  takes?: [number, number];
  run(args: unknown[], options: NamedArguments): unknown;
}

export const HELPERS: Record<string, Helper> = {
  number: {
    options: ['digits', 'separator'],
    run: ([value], options) =>
      formatNumber(amount(value, 'records'), digits(options)).replaceAll(',', () => asText(options.separator ?? ',')),
  },
  percent: { options: ['digits'], run: ([value], options) => formatPercent(shareOf(value), digits(options)) },
  plural: {
    takes: [2, 3],
    run: ([value, one, many]) => (amount(value, 'records') === 1 ? asText(one) : asText(many ?? plur(asText(one), 2))),
  },
  count: {
    takes: [2, 3],
    run: ([value, one, many]) => counted(amount(value, 'records'), asText(one), asText(many ?? plur(asText(one), 2))),
  },
  compact: {
    options: ['digits'],
    run: ([value], options) => formatCompact(amount(value, 'records'), digits({ digits: options.digits ?? 1 })),
  },
  words: {
    options: ['capital'],
    run: ([value], options) =>
      toWords(amount(value, 'records')).replace(/^./, (first) =>
        flag(options, 'capital') ? first.toUpperCase() : first,
      ),
  },
  ranges: { run: ([items]) => ranges(asRows(items).map(wholeNumber)) },
  historical: { run: ([value]) => asText(value) },

  code: { run: ([value]) => new Markup(code(asText(value))) },
  markdown: { run: ([value]) => new Markup(markdownOf(value)) },
  link: { takes: [1, 2], run: ([target, label]) => new Markup(link(asText(target), asText(label ?? target))) },
  fileLink: { takes: [1, 2], run: ([path, label]) => new Markup([fileLink(asText(path), asText(label ?? path))]) },
  list: { options: ['code', 'joiner', 'limit'], run: ([items], options) => list(asRows(items), options) },
  table: {
    takes: [1, Infinity],
    options: ['title', 'digits', 'sort', 'total', 'rest', 'limit'],
    run([items, ...columns], options) {
      const { table, notes } = rowTable(asRows<Row>(items), tableOptions(columns, options));
      return new Markup([table, text(notes.join(' '))]);
    },
  },
  column: { takes: [2, 3], options: ['as', 'digits'], run: column },
  cells: { takes: [0, Infinity], run: cells },
  fieldTable: { run: ([fields]) => new Markup([fieldTable(asRows<FieldEntry>(fields))]) },
  creditTable: { run: ([credits]) => new Markup([creditTable(asRows<Credit>(credits))]) },

  lookup: { takes: [2, 2], run: ([value, key]) => lookUp(value, [asText(key)], true) },
  eq: { takes: [2, 2], run: ([a, b]) => a === b },
  gt: { takes: [2, 2], run: ([a, b]) => typeof a === 'number' && typeof b === 'number' && a > b },
  not: { run: ([value]) => !isTrue(value) },
  and: { takes: [1, Infinity], run: (values) => values.every(isTrue) },
  or: { takes: [1, Infinity], run: (values) => values.some(isTrue) },
  default: { takes: [1, Infinity], run: (values) => values.find((value) => value !== null && value !== undefined) },
};

/** Tests truth as Handlebars' `#if` does, so an empty list is false. */
function isTrue(value: unknown): boolean {
  return Array.isArray(value) ? value.length > 0 : Boolean(value);
}

function list(items: unknown[], options: NamedArguments): Markup {
  const limit = limitOf(options) ?? items.length;
  const parts = items
    .slice(0, limit)
    .map((item) => (flag(options, 'code') ? code : plain)(asText(isFields(item) ? item.value : item)));
  if (items.length > limit) parts.push([text(`${formatNumber(items.length - limit)} more`)]);
  return new Markup(
    joined(parts, (index) => text(index === parts.length - 1 ? ` ${asText(options.joiner ?? 'and')} ` : ', ')),
  );
}
