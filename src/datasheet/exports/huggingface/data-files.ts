import { isDeepStrictEqual } from 'node:util';
import { type Config, hasSplits } from '../../../dataset/config/config.ts';
import type { Fields, Value } from '../../../dataset/records/record.ts';
import { groupBy } from '../../../dataset/text/order.ts';
import type { View } from '../../render/template/view.ts';
import type { DescribedFile } from '../contents/describe-files.ts';
import { hasRecords, literalGlob } from '../contents/file-formats.ts';
import { sharedGlob } from '../contents/shared-glob.ts';
import { uniqueNamer } from '../unique-names.ts';
import { splitInPath } from './splits.ts';

/** Spells the name of a split or a set with only the characters that the Hub allows. */
export function hubName(name: string): string {
  return name.replace(/\W/g, '_');
}

/**
 * Returns a config's `data_files`. Empty splits are left out, because `load_dataset` rejects them. `existing` is the
 * key's value in the card.
 */
export function dataFiles(
  corpus: Config['corpus'],
  files: DescribedFile[],
  splits: View['splits'],
  existing: unknown,
): Fields[] {
  const unique = uniqueNamer();
  const entries = hasSplits(corpus)
    ? Object.entries(corpus)
        .filter(([split]) => splits?.[split]?.records !== 0)
        .map(([split, patterns]) => ({
          split,
          path: pathsOf(
            patterns,
            files.filter((file) => file.split === undefined || file.split === split),
          ),
        }))
    : splitsByPath(corpus, files, existing);
  // `load_dataset` keeps the name `all` for the union of the splits.
  return entries.map(({ split, path }) => ({ split: unique(hubName(split).replace(/^all$/i, '$&_records')), path }));
}

/** Divides a corpus that has no splits in the config by its files' paths. A file whose path names none is in `train`. */
function splitsByPath(
  patterns: string | readonly string[],
  files: DescribedFile[],
  existing: unknown,
): { split: string; path: Value }[] {
  const path = pathsOf(patterns, files);
  // A name that the user gave these same files in the card stays. `train` does not, since an earlier build may have written it.
  const [own, ...others] = Array.isArray(existing) ? existing : [];
  if (others.length === 0 && typeof own?.split === 'string' && own.split !== 'train')
    if (isDeepStrictEqual([own.path].flat(), [path].flat())) return [{ split: own.split, path }];

  const groups = [...groupBy(files.filter(hasRecords), (file) => splitInPath(file.path) ?? 'train')];
  if (groups.length <= 1) return [{ split: groups[0]?.[0] ?? 'train', path }];
  return groups.map(([split, group]) => ({ split, path: pathsOf([], group) }));
}

/** Returns the glob if the loader would find exactly these files with it, and otherwise the files' own paths. */
function pathsOf(patterns: string | readonly string[], files: DescribedFile[]): Value {
  // A lock from an earlier release may list no files for an absent external corpus.
  if (files.length === 0) return patterns as Value;
  const glob = sharedGlob(patterns, files);
  if (glob) return glob;
  const paths = files.filter(hasRecords).map(({ path }) => literalGlob(path));
  return paths.length === 1 ? (paths[0] ?? '') : paths;
}
