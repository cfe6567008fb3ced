import { readdirSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import picomatch from 'picomatch';
import { DEFAULT_CORPUS, type Settings } from '../config/schema.ts';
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
  if (kinds.size === 1)
    return describe(
      readable.map(({ path }) => path),
      paths,
    );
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

/** Splits where the names say so, and a glob where one matches just these files. */
function describe(files: string[], all: string[]): Settings['corpus'] {
  const splits = groupBy(files, (path) => SPLIT.exec(path)?.[1]?.toLowerCase() ?? '');
  if (splits.size < 2 || splits.has('')) return pattern(files, all);
  return Object.fromEntries(Array.from(splits, ([split, paths]) => [split, pattern(paths, all)]));
}

function pattern(files: string[], all: string[]): string | string[] {
  const [first = '', ...rest] = files;
  if (rest.length === 0) return first;
  const words = (path: string): string[] => path.split(/([/._-])/);
  const glob = words(first)
    .map((word, index) => (rest.every((path) => words(path)[index] === word) ? word : '*'))
    .join('');
  return all.filter((path) => picomatch.isMatch(path, glob)).join() === files.join() ? glob : files;
}
