import { posix } from 'node:path';
import { type Config, hasSplits } from '../../config/config.ts';
import type { DescribedFile } from '../../dataset/describe-files.ts';
import type { Fields, Value } from '../../model/record.ts';
import type { View } from '../template/view.ts';
import { hasRecords, literalGlob } from './file-formats.ts';
import { uniqueNamer } from './unique-names.ts';

/**
 * A glob that `load_dataset` reads as this tool does: a plain folder, perhaps any depth of folders, and a name with `*`.
 * It does not end in .json, since the loader skips some such names.
 */
const SHARED_GLOB = /^(\w[\w.-]*\/)+(\*\*\/)?[\w.-]*\*[\w.-]*\.(jsonl|csv|tsv|parquet)(\.gz|\.zst)?$/;

/** Spells the name of a split or a set with only the characters that the Hub allows. */
export function hubName(name: string): string {
  return name.replace(/\W/g, '_');
}

/** Returns a config's `data_files`. Empty splits are left out, because `load_dataset` rejects them. */
export function dataFiles(corpus: Config['corpus'], files: DescribedFile[], splits: View['splits']): Fields[] {
  const unique = uniqueNamer();
  return Object.entries(hasSplits(corpus) ? corpus : { train: corpus })
    .filter(([split]) => splits?.[split]?.records !== 0)
    .map(([split, patterns]) => ({
      // `load_dataset` keeps the name `all` for the union of the splits.
      split: unique(hubName(split).replace(/^all$/i, '$&_records')),
      path: pathsOf(
        patterns,
        files.filter((file) => file.split === undefined || file.split === split),
      ),
    }));
}

/** Returns the glob if the loader would find exactly these files with it, and otherwise the files' own paths. */
function pathsOf(patterns: string | readonly string[], files: DescribedFile[]): Value {
  // A lock from an earlier release may list no files for an absent external corpus.
  if (files.length === 0) return patterns as Value;
  const [glob = '', ...others] = [patterns].flat().map(posix.normalize);
  // The loader's globs skip a folder whose name starts with two underscores.
  const areAllFound = files.every((file) => hasRecords(file) && !file.path.includes('/__'));
  if (others.length === 0 && SHARED_GLOB.test(glob) && areAllFound) return glob;
  const paths = files.filter(hasRecords).map(({ path }) => literalGlob(path));
  return paths.length === 1 ? (paths[0] ?? '') : paths;
}
