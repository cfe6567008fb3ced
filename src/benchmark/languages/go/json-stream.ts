import type * as z from 'zod';
import { parseStored } from '../../../dataset/storage/formats/json.ts';

/** Reads what Go prints for `-json`: one object after another, each at the start of a line. One that is cut off is left out. */
export function printedObjects<Schema extends z.ZodType>(text: string, schema: Schema): z.output<Schema>[] {
  return text.split(/\n(?=\{)/).flatMap((json) => schema.safeParse(parseStored(json)).data ?? []);
}
