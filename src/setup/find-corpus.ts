import { readdirSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import picomatch from 'picomatch';
import type { Settings } from '../config/schema.ts';
import { DEFAULT_CORPUS } from '../config/usual-names.ts';
import { eachPiece, openCorpusFile, storageOf } from '../corpus/open.ts';
import { DatasheetError } from '../model/failure.ts';
import { distinct, groupBy } from '../model/order.ts';
import { listed } from '../model/phrases.ts';
import { workTree } from '../source/work-tree.ts';

const NOT_DATA =
  /^(\.|node_modules$|licenses$|venv$|(package|tsconfig|biome|datasheet|croissant|dataset_infos?)\b.*\.json$)/i;
const SPLIT = /(?<![a-z])(train|test|dev|validation|valid|val)(?![a-z])/i;
const MOST_LEVELS = 4;

/** What to write under `corpus`: the one set of files in a folder whose records look alike. */
export async function findCorpus(root: string): Promise<Settings['corpus']> {
  const paths = dataFiles(root, '.', MOST_LEVELS);
  if (paths.includes(DEFAULT_CORPUS)) return DEFAULT_CORPUS;
  const probes = [];
  for (const path of paths) probes.push({ path, columns: await firstColumns(root, path) });

  const readable = probes.filter(({ columns }) => typeof columns === 'string');
  const kinds = groupBy(readable, ({ path, columns }) => `${posix.extname(path).toLowerCase()} ${columns}`);
  const corpus =
    kinds.size === 1 &&
    describe(
      readable.map(({ path }) => path),
      paths,
    );
  if (corpus) return corpus;
  const [fault] = probes.flatMap(({ columns }) => (columns instanceof DatasheetError ? columns : []));
  if (kinds.size === 0 && fault) throw fault;
  const found =
    kinds.size === 0
      ? 'No file here looks like a corpus'
      : `Several files could be the corpus: ${listed(
          readable.map(({ path }) => path),
          { limit: 8 },
        )}`;
  throw new DatasheetError('bad-usage', `${found}. Name it, as in \`datasheet init data.jsonl\`.`);
}

function dataFiles(root: string, folder: string, levels: number): string[] {
  const entries = readdirSync(resolve(root, folder), { withFileTypes: true }).filter(
    ({ name }) => !NOT_DATA.test(name),
  );
  return distinct(
    entries.flatMap((entry) => {
      const path = posix.join(folder, entry.name);
      if (entry.isDirectory()) return levels > 1 ? dataFiles(root, path, levels - 1) : [];
      return storageOf(path).kind ? path : [];
    }),
  );
}

/** The first record's columns, or why there is none. A .json file that is just one object is taken for settings. */
async function firstColumns(root: string, path: string): Promise<string | DatasheetError | undefined> {
  const records: string[] = [];
  try {
    const opened = await openCorpusFile(workTree(root), path);
    for await (const { fields, frame } of eachPiece(opened)) {
      if (fields) records.push(distinct(Object.keys(fields)).join());
      else if (frame === 'tail') return records[0];
      if (records.length === 2) break;
    }
  } catch (error) {
    if (!(error instanceof DatasheetError)) throw error;
    // A damaged table or JSON Lines file is still data, and leaving it out would lose its records.
    return storageOf(path).kind === 'json' && records.length === 0 ? error : 'damaged';
  }
  return storageOf(path).kind === 'json' && records.length < 2 ? undefined : records[0];
}

/** Splits where the names say so. Nothing where the names do not show that the files belong together. */
function describe(files: string[], all: string[]): Settings['corpus'] | undefined {
  const splits = groupBy(files, (path) => SPLIT.exec(path)?.[1]?.toLowerCase() ?? '');
  if (splits.size < 2 || splits.has('')) return pattern(files, all);
  const patterns = Array.from(splits, ([split, paths]) => [split, pattern(paths, all)]);
  return patterns.every(([, glob]) => glob) ? Object.fromEntries(patterns) : undefined;
}

/** Parts of one corpus have one name in several folders, or names that differ in a number. A backup does not. */
function pattern(files: string[], all: string[]): string | string[] | undefined {
  const [first = '', ...rest] = files;
  const stem = (path: string): string => posix.basename(path).replace(/\d+/g, '*');
  if (rest.length === 0) return first;
  if (rest.some((path) => stem(path) !== stem(first))) return undefined;
  const folders = first
    .split('/')
    .slice(0, -1)
    .map((folder, depth) => (rest.every((path) => path.split('/')[depth] === folder) ? folder : '*'));
  const glob = [...folders, stem(first)].join('/');
  return all.filter((path) => picomatch.isMatch(path, glob)).join() === files.join() ? glob : files;
}
