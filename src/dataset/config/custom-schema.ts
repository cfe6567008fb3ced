import * as z from 'zod';
import { text } from './values.ts';

/** The kinds of custom figure. Each entry under `custom` in the config has exactly one of these keys. */
export const CUSTOM_FIGURE_KINDS = ['count', 'stats', 'distinct', 'values', 'by', 'value'] as const;

export type CustomEntry = Partial<Record<(typeof CUSTOM_FIGURE_KINDS)[number] | 'where', string>> & {
  custom?: Record<string, CustomEntry>;
};

/**
 * A CEL expression. Booleans are accepted too, since YAML reads the `true` in `count: true` as a boolean, not as text.
 */
const expression = z
  .union([text, z.boolean().transform(String)], 'must be a CEL expression, in quotes')
  .meta({ title: 'CEL' })
  .optional();

const entry: z.ZodType<CustomEntry, unknown> = z
  .strictObject({
    count: expression.describe('The records for which this is true: `{ records, share }`.'),
    stats: expression.describe('`{ min, median, mean, max, total, p25, p75, p90, p99 }` of this number.'),
    distinct: expression.describe('How many different values this has.'),
    values: expression.describe('The different values, in order.'),
    by: expression.describe('A row for each value.'),
    value: expression.describe('Computed from other figures.'),
    where: expression.describe('Takes only the records for which this is true.'),
    get custom() {
      const name = z
        .string()
        .refine((key) => !['value', 'records', 'share'].includes(key), 'is a name that every row has already');
      return z.record(name, entry).optional().describe("With `by`: figures of each row's own records.");
    },
  })
  .refine(
    (figure) => CUSTOM_FIGURE_KINDS.filter((kind) => figure[kind] !== undefined).length === 1,
    `needs exactly one of ${CUSTOM_FIGURE_KINDS.join(', ')}`,
  )
  .refine((figure) => figure.custom === undefined || figure.by !== undefined, 'may have `custom` only beside `by`');

export const customSchema = z
  .record(z.string(), entry)
  .describe('Your own figures, in CEL over `record`, `role`, `project`, `split` and `file`.');
