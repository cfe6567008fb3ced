import * as z from 'zod';

/**
 * The kinds of value that the exports tell apart. A `date` is ISO 8601 text in whole seconds, and a `looseDate` is any
 * other text that names a day. `digits` is a whole number written as text. A `bigInteger` is too large for a double,
 * and a `hugeInteger` for 64 bits.
 */
const KINDS = [
  'null',
  'boolean',
  'integer',
  'bigInteger',
  'hugeInteger',
  'float',
  'blank',
  'date',
  'looseDate',
  'digits',
  'text',
  'list',
  'object',
] as const;

export type Kind = (typeof KINDS)[number];

/** What is found at one place in the records, such as a column, or the items of a list. */
export interface ValueType {
  kinds: Kind[];
  /** Set if some value is a number, or a number as text, that is too small to be taken for a Unix timestamp. */
  hasSmallNumber?: boolean;
  item?: ValueType;
  /** The fields of the objects. Absent if their names are too many to list, or one of them must not be printed. */
  fields?: FieldType[];
}

export interface FieldType extends ValueType {
  name: string;
  /** Set if some object lacks the field. */
  isOptional?: boolean;
}

const flag = z.boolean().optional();
const valueKeys = {
  kinds: z.array(z.enum(KINDS)),
  hasSmallNumber: flag,
  item: z.lazy((): z.ZodType<ValueType> => z.object(valueKeys)).optional(),
  fields: z.lazy((): z.ZodType<FieldType[]> => fieldsSchema).optional(),
};
const fieldsSchema: z.ZodType<FieldType[]> = z.array(z.object({ name: z.string(), isOptional: flag, ...valueKeys }));

/** What the exports must know of a corpus file to tell other programs how to read it. */
export const contentsSchema = z.object({
  records: z.number(),
  /** Set if a loader reads the file in several batches. */
  isLarge: flag,
  /** Set if a record has over a million bytes. */
  hasLongRecord: flag,
  /** Set if the file starts with a byte-order mark. */
  hasBom: flag,
  /** Where there is half of a UTF-16 surrogate pair, which UTF-8 cannot encode: in some text, or only in a name. */
  loneSurrogateIn: z.enum(['text', 'name']).optional(),
  columns: fieldsSchema,
  /** Set if a column is missing from `columns`, because its name holds an email address or a lone surrogate. */
  hasUnnamedColumn: flag,
  /** Set only for CSV and TSV. */
  table: z
    .object({
      delimiter: z.string(),
      hasQuotes: z.boolean(),
      rowsAbove: z.number(),
      /** Set if a row below the header is not a record: a repeated header, or a row of empty cells. */
      hasExtraRows: flag,
    })
    .optional(),
});

export type Contents = z.output<typeof contentsSchema>;
