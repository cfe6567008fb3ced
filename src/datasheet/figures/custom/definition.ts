import type { Config } from '../../../dataset/config/config.ts';
import { type CustomEntry, kindOf } from '../../../dataset/config/custom-schema.ts';
import type { Position } from '../../../dataset/text/position.ts';
import type { FigureDefinition } from '../figure.ts';
import { lookUp } from '../lookup.ts';
import { labelOf } from '../rows.ts';
import { asCondition, compileFigureExpression, compileRecordExpression, type ExpressionPlace } from './expressions.ts';
import { compileSelection, type ItemEntry, innerPlace, withItems } from './items.ts';
import { labelsOf, scalarsOf } from './values.ts';

const MEANINGS = {
  count: 'The UNITS for which SOURCE is true',
  stats: 'Statistics of SOURCE',
  distinct: 'The number of different values of SOURCE',
  values: 'The different values of SOURCE',
  by: 'The UNITS under each value of SOURCE',
  value: 'SOURCE, from the other figures',
};

/** Gives the items of a record that a figure counts. For a figure that counts records, that is one or none. */
type Selector = (record: ItemEntry, position: Position) => unknown[];

/**
 * Returns the definition that `explain` shows for a custom figure. The text quotes the figure's expressions. `figures`
 * holds the computed values of `entries`. `hasItem` is true inside a row that counts items.
 */
export function defineCustom(
  config: Config,
  [name = '', ...rest]: string[],
  figures: unknown,
  entries: Record<string, CustomEntry> = config.custom,
  hasItem = false,
): FigureDefinition {
  const entry = entries[name];
  if (!entry) return { text: 'The figures under `custom` in datasheet.yaml.', covers: () => true };
  const { kind, source } = kindOf(entry);
  const outer = { config, path: ['custom', name], hasItem };
  const site = innerPlace(outer, entry);
  // The row is found as a template would find it, since two rows may differ only in letter case.
  const hasRow = (kind === 'by' || kind === 'values') && rest[0] !== undefined && rest[0] !== 'length';
  const found = hasRow ? lookUp(figures, [name, ...rest.slice(0, 1)], true) : undefined;
  const row = hasRow ? labelOf(found) : undefined;

  const counts = (value: unknown): boolean => {
    if (kind === 'count') return asCondition(value);
    return row === undefined ? scalarsOf(value).length > 0 : labelsOf(value).some((label) => String(label) === row);
  };
  const select = selector(outer, entry, entries);
  const isCounted = kind === 'value' ? () => true : compileRecordExpression(site, source, counts);
  const nested =
    row !== undefined && entry.custom?.[rest[1] ?? '']
      ? defineCustom(config, rest.slice(1), found, entry.custom, site.hasItem)
      : undefined;

  const template = row === undefined ? MEANINGS[kind] : `The UNITS whose SOURCE is ${row}`;
  const meaning = template
    .replace('UNITS', site.hasItem ? 'items' : 'records')
    .replace('SOURCE', () => `\`${source}\``);
  const eachClause = entry.each === undefined ? '' : `, for each \`item\` of \`${entry.each}\``;
  const whereClause = entry.where === undefined ? '' : `, where \`${entry.where}\``;
  const itemSentence =
    entry.each !== undefined && (kind === 'count' || kind === 'by')
      ? ' `itemShare` is a fraction of all those items, and `records` counts the records that have one or more.'
      : '';
  const nestedSentence = nested ? ` Of those, and as a share of them: ${nested.text}` : '';
  return {
    text: `${meaning}${eachClause}${whereClause}.${itemSentence}${nestedSentence}`,
    isOfCoveredOnly: kind === 'value' && entry.where !== undefined,
    covers(record, position) {
      const items = select(record, position).filter((item) => isCounted(record, position, item));
      return items.length > 0 && (nested?.covers(withItems(record, items), position) ?? true);
    },
  };
}

/**
 * Makes the function that gives what a figure looks at in a record, which is what passes its `where`. For a `value` that
 * reads only other custom figures, one of those must look at the record too.
 */
function selector(site: ExpressionPlace, entry: CustomEntry, siblings: Record<string, CustomEntry>): Selector {
  const select = compileSelection(site, entry);
  const reads = entry.value === undefined ? [] : compileFigureExpression(site, entry.value).reads;
  const names = reads.map(([head, name = '']) => (head === 'custom' ? name : ''));
  const others = names.every((name) => Object.hasOwn(siblings, name))
    ? names.map((name) => selector(site, siblings[name] ?? {}, siblings))
    : [];
  return (record, position) => {
    const { kept } = select(record, position);
    const selected = withItems(record, kept);
    const isUnread = (other: Selector): boolean => other(selected, position).length === 0;
    return others.length > 0 && (kept.length === 0 || others.every(isUnread)) ? [] : kept;
  };
}
