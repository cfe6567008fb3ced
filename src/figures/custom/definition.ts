import type { Config } from '../../config/config.ts';
import { CUSTOM_FIGURE_KINDS, type CustomEntry } from '../../config/custom-schema.ts';
import { foldedKey } from '../../model/order.ts';
import type { Definition } from '../figure.ts';
import { asCondition, compileRecordExpression } from './expressions.ts';
import { itemsOf, labelsOf } from './values.ts';

const MEANINGS = {
  count: 'The records for which SOURCE is true',
  stats: 'Statistics of SOURCE',
  distinct: 'The number of different values of SOURCE',
  values: 'The different values of SOURCE',
  by: 'The records under each value of SOURCE',
  value: 'SOURCE, from the other figures',
};

/** Returns the definition that `explain` shows for a custom figure. The text quotes the figure's expressions. */
export function defineCustom(
  config: Config,
  [name = '', ...rest]: string[],
  entries: Record<string, CustomEntry> = config.custom,
): Definition {
  const entry = entries[name];
  const kind = CUSTOM_FIGURE_KINDS.find((each) => entry?.[each] !== undefined);
  if (!entry || !kind) return { text: 'The figures under `custom` in datasheet.yaml.', covers: () => true };
  const site = { config, path: ['custom', name] };
  const source = entry[kind] ?? '';
  const row = kind === 'by' ? rest[0] : undefined;

  const isCounted = (value: unknown): boolean => {
    if (kind === 'count') return asCondition(value);
    return row === undefined
      ? itemsOf(value).length > 0
      : labelsOf(value).some((label) => foldedKey(String(label)) === foldedKey(row));
  };
  const tests = [
    entry.where === undefined ? [] : compileRecordExpression(site, entry.where, asCondition),
    kind === 'value' ? [] : compileRecordExpression(site, source, isCounted),
  ].flat();
  const nested =
    row !== undefined && entry.custom?.[rest[1] ?? ''] ? defineCustom(config, rest.slice(1), entry.custom) : undefined;
  const template = row === undefined ? MEANINGS[kind] : `The records whose SOURCE is ${row}`;
  const meaning = template.replace('SOURCE', () => `\`${source}\``);
  const whereClause = entry.where === undefined ? '' : `, where \`${entry.where}\``;
  const nestedSentence = nested ? ` Of those, and as a share of them: ${nested.text}` : '';
  return {
    text: `${meaning}${whereClause}.${nestedSentence}`,
    covers: (record, position) =>
      tests.every((test) => test(record, position)) && (nested?.covers(record, position) ?? true),
  };
}
