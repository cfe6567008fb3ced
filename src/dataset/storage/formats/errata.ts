import * as z from 'zod';
import { STORED_FILES } from '../../config/stored-files.ts';
import { day, text } from '../../config/values.ts';
import { parseYaml } from '../../config/yaml-file.ts';
import { readText, type Source } from '../../git/source.ts';
import { increment } from '../../records/collector.ts';
import { parseStored } from './json.ts';

export const ERRATA_FILE = STORED_FILES.errata;

/** Names a record. The project is kept so that a takedown can find the id and clear it. */
const namedSchema = z.strictObject({ id: text, project: text.optional() });

/** One changed record, as its digest before and after. With no `after`, it was removed. A takedown's has no name. */
const changeSchema = z.strictObject({ before: text, after: text.nullish(), ...namedSchema.partial().shape });

const erratumSchema = z.strictObject({
  date: day.optional(),
  text,
  records: z.coerce.number().int('must be a whole number').min(0, 'must not be negative').optional(),
  changes: z.array(changeSchema).optional(),
  added: z.array(namedSchema).optional(),
});

export type NamedRecord = z.output<typeof namedSchema>;
export type ErratumChange = z.output<typeof changeSchema>;
export type Erratum = z.output<typeof erratumSchema>;

export interface Errata {
  /** The errata, each with the line number of its `text`. */
  entries: (Erratum & { line: number })[];
  /** The file's text. Any merge conflict in it is resolved by keeping both sides. */
  text: string;
  wasConflicted: boolean;
}

export async function readErrata(source: Source): Promise<Errata> {
  const stored = (await readText(source, ERRATA_FILE)) ?? '';
  const text = keepBothSides(stored);
  // An entry of many records is written as JSON, which is read a hundred times faster than other YAML.
  const lines = text.split('\n');
  const asJson = lines.map((line) =>
    /^- \{ ?"/.test(line) ? erratumSchema.safeParse(parseStored(line.slice(2))).data : undefined,
  );
  const rest = lines.map((line, index) => (asJson[index] ? '- { text: JSON }' : line)).join('\n');
  const { value, placeOf } = parseYaml(ERRATA_FILE, rest, z.array(erratumSchema).default([]));
  return {
    entries: value.map((entry, index) => {
      const { line = 1 } = placeOf(index, 'text');
      return { ...(asJson[line - 1] ?? entry), line };
    }),
    text,
    wasConflicted: text !== stored,
  };
}

/** Resolves merge conflicts by keeping both sides. They arise when two branches each append an erratum. */
function keepBothSides(text: string): string {
  return text.replace(/^\|{7}.*\n[\s\S]*?(?=^={7}$)/gm, '').replace(/^(<{7} .*|={7}|>{7} .*)(\n|$)/gm, '');
}

/**
 * Counts the records that some changes cover. A change that is repeated stands for identical copies, which all count.
 * Different changes with the same result are one record, listed once for each commit that it was compared with.
 */
export function countChangedRecords(changes: ErratumChange[]): number {
  const copies = new Map<string, number>();
  const byResult = new Map<string, number>();
  for (const change of changes) {
    increment(copies, keyOf(change));
    const result = change.after ?? change.before;
    byResult.set(result, Math.max(byResult.get(result) ?? 0, copies.get(keyOf(change)) ?? 0));
  }
  return [...byResult.values()].reduce((a, b) => a + b, 0);
}

function keyOf({ before, after }: ErratumChange): string {
  return `${before}>${after ?? ''}`;
}

/** Returns the changes that `now` lists and `earlier` did not, so that an old erratum cannot excuse a new edit. */
export function changesSince(now: Erratum[], earlier: Erratum[]): ErratumChange[] {
  const old = new Map<string, number>();
  for (const change of earlier.flatMap(({ changes = [] }) => changes)) increment(old, keyOf(change));
  return now
    .flatMap(({ changes = [] }) => changes)
    .filter((change) => {
      increment(old, keyOf(change), -1);
      return (old.get(keyOf(change)) ?? 0) < 0;
    });
}
