import * as z from 'zod';
import { text } from './values.ts';

/** The kinds of custom figure. Each entry under `custom` in the config has one of these keys, or only `each`. */
export const CUSTOM_FIGURE_KINDS = ['count', 'stats', 'distinct', 'values', 'by', 'value'] as const;

export type CustomEntry = Partial<Record<(typeof CUSTOM_FIGURE_KINDS)[number] | 'each' | 'where', string>> & {
  custom?: Record<string, CustomEntry>;
};

/** Returns a figure's kind and its expression. A figure that has only `each` counts all the items. */
export function kindOf(figure: CustomEntry): { kind: (typeof CUSTOM_FIGURE_KINDS)[number]; source: string } {
  const kind = CUSTOM_FIGURE_KINDS.find((each) => figure[each] !== undefined) ?? 'count';
  return { kind, source: figure[kind] ?? 'true' };
}

/**
 * A CEL expression. Booleans are accepted too, since YAML reads the `true` in `count: true` as a boolean, not as text.
 */
const expression = z
  .union([text, z.boolean().transform(String)], 'must be a CEL expression, in quotes')
  .meta({ title: 'CEL' })
  .optional();

function kindsOf(figure: CustomEntry): string[] {
  return CUSTOM_FIGURE_KINDS.filter((kind) => figure[kind] !== undefined);
}

function nestsItemKeys({ custom = {} }: CustomEntry): boolean {
  return Object.entries(custom).some(
    ([name, figure]) => ['items', 'itemShare'].includes(name) || nestsItemKeys(figure),
  );
}

const entry: z.ZodType<CustomEntry, unknown> = z
  .strictObject({
    count: expression.describe('The records for which this is true: `{ records, share }`.'),
    stats: expression.describe('`{ min, median, mean, max, total, p25, p75, p90, p99 }` of this number.'),
    distinct: expression.describe('How many different values this has.'),
    values: expression.describe('The different values, in order.'),
    by: expression.describe('A row for each value.'),
    value: expression.describe('Computed from other figures.'),
    each: expression.describe('A list. The figure counts its items, each as `item`. Alone, it counts them all.'),
    where: expression.describe('Takes only the records, or the items, for which this is true.'),
    get custom() {
      const name = z
        .string()
        .refine((key) => !['value', 'records', 'share'].includes(key), 'is a name that every row has already');
      return z.record(name, entry).optional().describe("With `by`: figures of each row's own records or items.");
    },
  })
  .refine(
    (figure) => kindsOf(figure).length === 1 || (kindsOf(figure).length === 0 && figure.each !== undefined),
    `needs exactly one of ${CUSTOM_FIGURE_KINDS.join(', ')}`,
  )
  .refine((figure) => figure.custom === undefined || figure.by !== undefined, 'may have `custom` only beside `by`')
  .refine(
    (figure) => figure.each === undefined || figure.value === undefined,
    'may not have `each` beside `value`, which reads figures and not records',
  )
  .refine(
    (figure) => figure.each === undefined || !nestsItemKeys(figure),
    'has `each`, so its rows have `items` and `itemShare` already. Give the figure under `custom` another name',
  );

export const customSchema = z
  .record(z.string(), entry)
  .describe('Your own figures, in CEL over `record`, `role`, `project`, `split`, `file` and, with `each`, `item`.');
