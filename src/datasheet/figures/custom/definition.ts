import type { Config } from '../../../dataset/config/config.ts';
import { CUSTOM_FIGURE_KINDS, type CustomEntry } from '../../../dataset/config/custom-schema.ts';
import type { Entry } from '../../../dataset/records/record.ts';
import type { Position } from '../../../dataset/text/position.ts';
import type { FigureDefinition } from '../figure.ts';
import { lookUp } from '../lookup.ts';
import { labelOf } from '../rows.ts';
import { asCondition, compileFigureExpression, compileRecordExpression, type ExpressionPlace } from './expressions.ts';
import { itemsOf, labelsOf } from './values.ts';

const MEANINGS = {
  count: 'The records for which SOURCE is true',
  stats: 'Statistics of SOURCE',
  distinct: 'The number of different values of SOURCE',
  values: 'The different values of SOURCE',
  by: 'The records under each value of SOURCE',
  value: 'SOURCE, from the other figures',
};

/**
 * Returns the definition that `explain` shows for a custom figure. The text quotes the figure's expressions. `figures`
 * holds the computed values of `entries`.
 */
export function defineCustom(
  config: Config,
  [name = '', ...rest]: string[],
  figures: unknown,
  entries: Record<string, CustomEntry> = config.custom,
): FigureDefinition {
  const entry = entries[name];
  const kind = CUSTOM_FIGURE_KINDS.find((each) => entry?.[each] !== undefined);
  if (!entry || !kind) return { text: 'The figures under `custom` in datasheet.yaml.', covers: () => true };
  const site = { config, path: ['custom', name] };
  const source = entry[kind] ?? '';
  // The row is found as a template would find it, since two rows may differ only in letter case.
  const hasRow = (kind === 'by' || kind === 'values') && rest[0] !== undefined && rest[0] !== 'length';
  const found = hasRow ? lookUp(figures, [name, ...rest.slice(0, 1)], true) : undefined;
  const row = hasRow ? labelOf(found) : undefined;

  const isCounted = (value: unknown): boolean => {
    if (kind === 'count') return asCondition(value);
    return row === undefined ? itemsOf(value).length > 0 : labelsOf(value).some((label) => String(label) === row);
  };
  const tests = [
    whereTest(site, entry, entries),
    kind === 'value' ? [] : compileRecordExpression(site, source, isCounted),
  ].flat();
  const nested =
    row !== undefined && entry.custom?.[rest[1] ?? '']
      ? defineCustom(config, rest.slice(1), found, entry.custom)
      : undefined;
  const template = row === undefined ? MEANINGS[kind] : `The records whose SOURCE is ${row}`;
  const meaning = template.replace('SOURCE', () => `\`${source}\``);
  const whereClause = entry.where === undefined ? '' : `, where \`${entry.where}\``;
  const nestedSentence = nested ? ` Of those, and as a share of them: ${nested.text}` : '';
  return {
    text: `${meaning}${whereClause}.${nestedSentence}`,
    isOfCoveredOnly: kind === 'value' && entry.where !== undefined,
    covers: (record, position) =>
      tests.every((test) => test(record, position)) && (nested?.covers(record, position) ?? true),
  };
}

/**
 * Makes the test of whether a figure looks at a record at all. The record must pass the figure's `where`. For a `value`
 * that reads only other custom figures, one of those must look at it too.
 */
function whereTest(
  site: ExpressionPlace,
  { where, value }: CustomEntry,
  siblings: Record<string, CustomEntry>,
): (record: Entry, position: Position) => boolean {
  const own = where === undefined ? () => true : compileRecordExpression(site, where, asCondition);
  const reads = value === undefined ? [] : compileFigureExpression(site, value).reads;
  const names = reads.map(([head, name = '']) => (head === 'custom' ? name : ''));
  if (names.length === 0 || !names.every((name) => Object.hasOwn(siblings, name))) return own;
  const others = names.map((name) => whereTest(site, siblings[name] ?? {}, siblings));
  return (record, position) => own(record, position) && others.some((test) => test(record, position));
}
