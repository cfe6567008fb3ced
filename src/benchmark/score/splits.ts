import type { CorpusFile } from '../../dataset/corpus/files.ts';
import { tidied } from '../../dataset/corpus/roles.ts';
import type { Entry } from '../../dataset/records/record.ts';
import { distinct, foldedKey } from '../../dataset/text/order.ts';
import type { Position } from '../../dataset/text/position.ts';
import { splitInPath } from '../../datasheet/for-benchmark.ts';

/** Stands for the split of a record that has none. */
export const NO_SPLIT = '(none)';

/**
 * Makes the function that gives a record's split: that of the config, else the one that the Hugging Face card reads
 * from its file's path, else the value of its `split` field.
 */
export function splitReader(files: CorpusFile[]): (entry: Entry, position: Position) => string {
  const byPath = splitsByPath(files.map(({ path }) => path));
  return (entry, { file }) => entry.split ?? byPath?.get(file) ?? splitInField(entry);
}

/**
 * Returns undefined unless the paths divide the corpus. A word in one name among many does not: `test-tools.jsonl`
 * beside `django.jsonl` is a project's file, and leaving it out would raise the score.
 */
function splitsByPath(paths: string[]): Map<string, string> | undefined {
  const isOnlySplitName = (part: string): boolean =>
    /^[a-z]+(\.|$)/.test(part) && splitInPath(`${part}/`) !== undefined;
  if (!paths.every(splitInPath) && !paths.some((path) => path.split('/').some(isOnlySplitName))) return undefined;
  const splits = new Map(paths.map((path) => [path, splitInPath(path) ?? 'train']));
  return new Set(splits.values()).size > 1 ? splits : undefined;
}

function splitInField({ fields }: Entry): string {
  const value = fields.split ?? fields.Split ?? fields.SPLIT ?? '';
  return (typeof value === 'object' ? '' : foldedKey(tidied(String(value)))) || NO_SPLIT;
}

/** Lists the splits of a corpus. One value that every record has divides nothing, unless the config names it. */
export function splitsOf(files: CorpusFile[], records: { split: string }[]): string[] {
  const seen = new Set(records.map(({ split }) => split));
  return distinct([...files.flatMap(({ split }) => split ?? []), ...(seen.size > 1 ? seen : [])]);
}
