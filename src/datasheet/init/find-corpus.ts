import { readdirSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import picomatch from 'picomatch';
import { parseConfig } from '../../dataset/config/config.ts';
import type { Settings } from '../../dataset/config/schema.ts';
import { DEFAULT_CORPUS } from '../../dataset/config/usual-names.ts';
import { corpusFiles } from '../../dataset/corpus/files.ts';
import { sharesMostNames } from '../../dataset/corpus/json/detect.ts';
import { storageOf } from '../../dataset/corpus/open.ts';
import type { Source } from '../../dataset/git/source.ts';
import { workTree } from '../../dataset/git/work-tree.ts';
import { distinct, groupBy } from '../../dataset/text/order.ts';
import { type Candidate, chooseCorpus } from './choose-corpus.ts';
import { type Probe, probeFiles } from './probe-files.ts';

const NOT_DATA =
  /^(\.|node_modules$|licenses$|venv$|(package|tsconfig|biome|datasheet|croissant|dataset_infos?)\b.*\.json$)/i;
const SPLIT = /(?<![a-z])(train|test|dev|validation|valid|val)(?![a-z])/i;
/** Matches the names of files that probably repeat the corpus's records, or must stay out of the corpus. */
const SET_APART = /(?<![a-z])(backup|bak|old|copy|orig|all|full|sample|subset|lite|private|held.?out)(?![a-z])/i;
const EXTENSION = /\.\w+(\.(gz|gzip|zst|zstd))?$/i;
const MAX_LEVELS = 4;
/** Fewer similar JSON files in a folder may be settings or schemas. */
const MIN_RECORD_FILES = 10;

/** Finds the value for `corpus` in a new config. Throws if several sets of files could be it, and nothing tells which. */
export async function findCorpus(root: string): Promise<Settings['corpus']> {
  const paths = dataFiles(root, '.', MAX_LEVELS);
  if (paths.includes(DEFAULT_CORPUS)) return DEFAULT_CORPUS;
  const source = workTree(root);
  const probes = await probeFiles(source, paths);
  const likely = likelyData(probes);
  const whole = asOneCorpus(likely, probes);
  const folders = recordFolders(probes);
  const inFolders = new Set(folders.flatMap(({ files }) => files));
  const isInFolder = ({ path }: Probe): boolean => inFolders.has(path);
  if (whole && (folders.length === 0 || (folders.length === 1 && likely.every(isInFolder)))) return whole;

  const others = likely.filter((probe) => !isInFolder(probe));
  const files = others.map(({ path }) => path);
  const joined = asOneCorpus(others, probes);
  const candidates = [
    ...(joined
      ? [{ corpus: joined, files, isComplete: true }]
      : files.map((path) => ({ corpus: path, files: [path] }))),
    ...folders,
  ];
  const readError = probes.find((probe) => probe.readError)?.readError;
  if (candidates.length === 0 && readError) throw readError;
  return chooseCorpus(candidates, (await source.read('README.md'))?.toString() ?? '');
}

/** Returns the `corpus` setting for some files, or undefined unless their records and names show that they belong together. */
function asOneCorpus(chosen: Probe[], probes: Probe[]): Settings['corpus'] | undefined {
  const kinds = groupBy(chosen, ({ path, columns }) => `${posix.extname(path).toLowerCase()} ${columns ?? 'unread'}`);
  const [first] = chosen;
  if (!first || (kinds.size > 1 && !chosen.every((probe) => haveSimilarFields(first, probe)))) return undefined;
  // The glob must not match a readable file that was not chosen. It may match an empty or unreadable one, so that such
  // a file is not skipped silently.
  const files = chosen.map(({ path }) => path);
  const taken = new Set(files);
  const excluded = probes.filter(({ columns, path }) => columns && !taken.has(path)).map(({ path }) => path);
  return corpusSetting(files, [...files, ...excluded]);
}

/** Lists the folders that have a JSON file for each record. */
function recordFolders(probes: Probe[]): Candidate[] {
  const singles = probes.filter(({ path, records }) => records === 1 && storageOf(path).kind === 'json');
  return [...groupBy(singles, ({ path }) => posix.dirname(path))].flatMap(([folder, inFolder]) => {
    const typical = inFolder[inFolder.length >> 1] as Probe;
    const records = inFolder.filter((probe) => haveSimilarFields(typical, probe));
    if (folder === '.' || records.length < MIN_RECORD_FILES) return [];
    const files = records.map(({ path }) => path);
    const glob = `${folder}/*${EXTENSION.exec(typical.path)?.[0]}`;
    const isMatch = picomatch(glob);
    const matched = probes.filter(({ path, columns }) => columns && isMatch(path));
    return { corpus: matched.length === files.length ? glob : files, files, folder };
  });
}

/** Turns the many files that a shell has made of `data/*.json` back into that glob, if it matches no other file. */
export async function asOneGlob(source: Source, corpus: Settings['corpus']): Promise<Settings['corpus']> {
  if (!Array.isArray(corpus) || corpus.length < MIN_RECORD_FILES) return corpus;
  const [first = ''] = corpus;
  const glob = posix.join(posix.dirname(first), `*${EXTENSION.exec(first)?.[0]}`);
  const matched = await corpusFiles(source, { ...parseConfig(''), corpus: glob }, { mayMatchNothing: true });
  return matched.map(({ path }) => path).join() === distinct(corpus).join() ? glob : corpus;
}

/**
 * Picks the files that probably hold records. A file that is one JSON object may be settings or statistics, so it needs
 * further evidence, such as a likeness to another data file.
 */
function likelyData(probes: Probe[]): Probe[] {
  const readable = probes.filter(({ columns }) => columns);
  const certain = probes.filter(({ isData }) => isData);
  if (certain.length > 0)
    return probes.filter(
      (probe) =>
        probe.isData ||
        (probe.readError && SPLIT.test(probe.path)) ||
        certain.some((other) => haveSimilarFields(other, probe)),
    );
  return readable.filter(
    (probe) =>
      probe.records > 1 ||
      readable.some((other) => other !== probe && haveSimilarFields(other, probe) && posix.dirname(probe.path) !== '.'),
  );
}

/** Whether two `.json` files have records with mostly the same fields. */
function haveSimilarFields(a: Probe, b: Probe): boolean {
  const areJson = [a, b].every(({ path }) => storageOf(path).kind === 'json');
  return areJson && sharesMostNames(a.columns ?? [], b.columns ?? []);
}

/** Lists the files of a supported format in a folder, down to `levels` folders deep. */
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

/**
 * Returns the `corpus` setting for some files, divided into splits if their names have words such as "train". Returns
 * undefined if the names do not show that the files belong together.
 */
function corpusSetting(files: string[], all: string[]): Settings['corpus'] | undefined {
  const splits = groupBy(files, (path) => SPLIT.exec(path)?.[1]?.toLowerCase() ?? '');
  if (splits.size < 2 || splits.has('')) return pattern(files, all);
  const patterns = Array.from(splits, ([split, paths]) => [split, pattern(paths, all)]);
  return patterns.every(([, glob]) => glob) ? Object.fromEntries(patterns) : undefined;
}

/**
 * Returns a glob for the files, or their list if the glob would match others in `all`. The files must share a name
 * across folders, differ only in a number, or have a folder to themselves. Otherwise, as for a file and its backup,
 * returns undefined.
 */
function pattern(files: string[], all: string[]): string | string[] | undefined {
  const [first = '', ...rest] = files;
  if (rest.length === 0) return first;
  const stem = (path: string): string => posix.basename(path).replace(/\d+/g, '*');
  const hasOneStem = rest.every((path) => stem(path) === stem(first));
  if (!hasOneStem && !haveOwnFolder(files)) return undefined;
  const folders = first
    .split('/')
    .slice(0, -1)
    .map((folder, depth) => (rest.every((path) => path.split('/')[depth] === folder) ? folder : '*'));
  const glob = [...folders, hasOneStem ? stem(first) : `*${EXTENSION.exec(first)?.[0]}`].join('/');
  const isMatch = picomatch(glob);
  return all.filter((path) => isMatch(path)).join() === files.join() ? glob : files;
}

/** Whether files with unrelated names look like the parts of one corpus in its own folder, such as one per project. */
function haveOwnFolder(files: string[]): boolean {
  const [folder = '.', otherFolder] = distinct(files.map(posix.dirname));
  const names = files.map((path) => posix.basename(path).replace(EXTENSION, ''));
  if (folder === '.' || otherFolder !== undefined || names.some((name) => SET_APART.test(name))) return false;
  // Two files in a general folder, or two with one name inside the other, are more often two versions of a corpus.
  const [a = '', b = ''] = names;
  return files.length > 2 || !(/^data(sets?)?$/i.test(posix.basename(folder)) || a.includes(b) || b.includes(a));
}
