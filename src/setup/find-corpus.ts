import { readdirSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import picomatch from 'picomatch';
import type { Settings } from '../config/schema.ts';
import { DEFAULT_CORPUS } from '../config/usual-names.ts';
import { sharesMostNames } from '../corpus/json-detect.ts';
import { storageOf } from '../corpus/open.ts';
import { DatasheetError } from '../model/failure.ts';
import { distinct, groupBy } from '../model/order.ts';
import { listed } from '../model/phrases.ts';
import { workTree } from '../source/work-tree.ts';
import { type Probe, probeFiles } from './probe-files.ts';

const NOT_DATA =
  /^(\.|node_modules$|licenses$|venv$|(package|tsconfig|biome|datasheet|croissant|dataset_infos?)\b.*\.json$)/i;
const SPLIT = /(?<![a-z])(train|test|dev|validation|valid|val)(?![a-z])/i;
/** Names of files that repeat the corpus's records, or must stay out of it. */
const SET_APART = /(?<![a-z])(backup|bak|old|copy|orig|all|full|sample|subset|lite|private|held.?out)(?![a-z])/i;
const EXTENSION = /\.\w+(\.(gz|gzip|zst|zstd))?$/i;
const MAX_LEVELS = 4;

/** What to write under `corpus`: the one set of files in a folder whose records look alike. */
export async function findCorpus(root: string): Promise<Settings['corpus']> {
  const paths = dataFiles(root, '.', MAX_LEVELS);
  if (paths.includes(DEFAULT_CORPUS)) return DEFAULT_CORPUS;
  const probes = await probeFiles(workTree(root), paths);
  const chosen = likelyData(probes);

  const kinds = groupBy(chosen, ({ path, columns }) => `${posix.extname(path).toLowerCase()} ${columns ?? 'unread'}`);
  const [first] = chosen;
  const isOneKind = kinds.size === 1 || chosen.every((probe) => first && isLike(first, probe));
  // A file that is empty or cannot be read stays in a glob that fits the others, so that it is not skipped unseen.
  const excluded = probes.filter((probe) => probe.columns && !chosen.includes(probe)).map(({ path }) => path);
  const files = chosen.map(({ path }) => path);
  const corpus = first && isOneKind && describe(files, [...files, ...excluded]);
  if (corpus) return corpus;
  const fault = probes.find((probe) => probe.fault)?.fault;
  if (!first && fault) throw fault;
  const found = first
    ? `Several files could be the corpus: ${listed(files, { limit: 8 })}`
    : 'No file here looks like a corpus';
  throw new DatasheetError('bad-usage', `${found}. Name it, as in \`datasheet init data.jsonl\`.`);
}

/** Files of settings and of statistics are JSON objects too, so a file that is one object needs a sign of being data. */
function likelyData(probes: Probe[]): Probe[] {
  const readable = probes.filter(({ columns }) => columns);
  const sure = probes.filter(({ isData }) => isData);
  if (sure.length > 0)
    return probes.filter(
      (probe) => probe.isData || (probe.fault && SPLIT.test(probe.path)) || sure.some((other) => isLike(other, probe)),
    );
  return readable.filter(
    (probe) =>
      probe.records > 1 ||
      readable.some((other) => other !== probe && isLike(other, probe) && posix.dirname(probe.path) !== '.'),
  );
}

/** Whether two `.json` files have records with mostly the same fields. */
function isLike(a: Probe, b: Probe): boolean {
  const areJson = [a, b].every(({ path }) => storageOf(path).kind === 'json');
  return areJson && sharesMostNames(a.columns ?? [], b.columns ?? []);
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

/** Splits where the names say so. Nothing where the names do not show that the files belong together. */
function describe(files: string[], all: string[]): Settings['corpus'] | undefined {
  const splits = groupBy(files, (path) => SPLIT.exec(path)?.[1]?.toLowerCase() ?? '');
  if (splits.size < 2 || splits.has('')) return pattern(files, all);
  const patterns = Array.from(splits, ([split, paths]) => [split, pattern(paths, all)]);
  return patterns.every(([, glob]) => glob) ? Object.fromEntries(patterns) : undefined;
}

/**
 * Parts of one corpus have one name in several folders, or names that differ in a number, or they have a folder of
 * their own. A backup beside a file fits none of these.
 */
function pattern(files: string[], all: string[]): string | string[] | undefined {
  const [first = '', ...rest] = files;
  if (rest.length === 0) return first;
  const stem = (path: string): string => posix.basename(path).replace(/\d+/g, '*');
  const hasOneStem = rest.every((path) => stem(path) === stem(first));
  if (!hasOneStem && !fillFolder(files)) return undefined;
  const folders = first
    .split('/')
    .slice(0, -1)
    .map((folder, depth) => (rest.every((path) => path.split('/')[depth] === folder) ? folder : '*'));
  const glob = [...folders, hasOneStem ? stem(first) : `*${EXTENSION.exec(first)?.[0]}`].join('/');
  return all.filter((path) => picomatch.isMatch(path, glob)).join() === files.join() ? glob : files;
}

/** Whether files with unrelated names are all that a folder is for, as with a file for each project. */
function fillFolder(files: string[]): boolean {
  const [folder = '.', otherFolder] = distinct(files.map(posix.dirname));
  const names = files.map((path) => posix.basename(path).replace(EXTENSION, ''));
  if (folder === '.' || otherFolder !== undefined || names.some((name) => SET_APART.test(name))) return false;
  // Two files in a general folder, or two with one name inside the other, are more often two versions of a corpus.
  const [a = '', b = ''] = names;
  return files.length > 2 || !(/^data(sets?)?$/i.test(posix.basename(folder)) || a.includes(b) || b.includes(a));
}
