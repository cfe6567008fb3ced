import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Config, loadConfig } from './config/config.ts';
import { type CorpusFile, corpusFiles, setFiles } from './corpus/files.ts';
import { readProjectTable } from './corpus/project-table.ts';
import { readRecordFields } from './corpus/record-fields.ts';
import type { Corpus, CountOptions } from './count/count-records.ts';
import { absentSets, hasLfsPointer, isAbsent } from './downloaded.ts';
import type { Failures } from './failures.ts';
import type { Source } from './git/source.ts';
import { workTree } from './git/work-tree.ts';
import { refuseLinkedFolders } from './linked-folders.ts';
import type { CommonOptions, FiguresOptions } from './report/api.ts';
import { readEvidence } from './storage/formats/evidence.ts';
import { type Lock, readLock } from './storage/formats/lock.ts';
import { DatasheetError } from './text/failure.ts';
import { quoted } from './text/phrases.ts';

/** A dataset's config and the list of its files, before any record is read. */
export interface Dataset extends Corpus {
  /** The dataset's folder on the disk, even where `source` is git's index or a commit. */
  root: string;
  lock?: Lock;
  /** The files of the sets named under `sets` in the config. */
  sets: CorpusFile[];
  /** True if the corpus is external and has not been downloaded. */
  isCorpusAbsent: boolean;
  /** Set where nothing may stop a build. The rules in `datasheet/build/rules.ts` decide that. */
  failures?: Failures;
}

/** Options that only the Spark entry point and the tests set. They never change a result. */
export interface InternalOptions {
  countOptions?: CountOptions;
  /** How long to wait before the first retry of a failed fetch. */
  retryDelayMs?: number;
}

interface OpenOptions extends FiguresOptions, InternalOptions {
  /** Lets a takedown act on the files that can be seen, in a dataset that a build would refuse. */
  mayBeIncomplete?: boolean;
  /** Starts work on another thread before the evidence files are read, since reading them may take long. */
  onListed?(dataset: Dataset): Promise<void>;
}

interface Origin {
  source: Source;
  isIndex?: boolean;
}

export function rootOf({ cwd = '.' }: FiguresOptions): string {
  return resolve(cwd);
}

/** Returns the absolute path of the `--mirror` folder, if one was given. Throws if it is not a folder. */
export function resolveMirror({ mirror, ...options }: CommonOptions): string | undefined {
  if (mirror === undefined) return undefined;
  const folder = resolve(rootOf(options), mirror);
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return folder;
  throw new DatasheetError(
    'bad-usage',
    `The mirror ${quoted(mirror)} is not a folder. Give the one that holds OWNER/NAME.git.`,
  );
}

/**
 * Loads a dataset's config and lock, and lists its files, from the work tree or from `from.source`. If that source is
 * git's index (`isIndex`) and lacks an external corpus, the corpus is read from the work tree instead.
 */
export async function openDataset(options: OpenOptions, from?: Origin): Promise<Dataset> {
  const dataset = await listFiles(options, from);
  await options.onListed?.(dataset);
  return { ...dataset, config: { ...dataset.config, evidence: await readEvidence(dataset.source) } };
}

async function listFiles(options: OpenOptions, from: Origin | undefined): Promise<Dataset> {
  const { onProgress, cache, countOptions, mayBeIncomplete } = options;
  const root = rootOf(options);
  const source = from?.source ?? workTree(root);
  const [settings, lock] = await Promise.all([loadConfig(source), readLock(source)]);
  const config: Config = { ...settings, projectRows: await readProjectTable(source, settings) };
  const open = async (records: Source): Promise<Dataset> => {
    if (!mayBeIncomplete) await refuseLinkedFolders(records, config);
    const matching = { mayMatchNothing: config.external };
    const files = await corpusFiles(records, config, matching);
    const sets = await setFiles(records, config, matching);
    if (!mayBeIncomplete) refuseSetsInCorpus(config, files, sets);
    const dataset = {
      root,
      source,
      records,
      config: { ...config, recordFields: await readRecordFields(records, [...files, ...sets]) },
      lock,
      onProgress,
      countOptions: { cache, ...countOptions },
      files,
      sets,
      isCorpusAbsent: false,
    };
    if (!config.external) return dataset;
    // A pointer in the index is compared by its hash, so the index need not have the content of the other files either.
    const usesDisk = from?.isIndex && records === source && (await hasLfsPointer(records, files));
    return { ...dataset, isCorpusAbsent: usesDisk || (await isAbsent(dataset)) };
  };
  const dataset = await open(source);
  const lacksFiles = dataset.isCorpusAbsent || (config.external && (await absentSets(dataset)).length > 0);
  if (!lacksFiles) return dataset;
  const onDisk = from?.isIndex ? await open(workTree(root)) : dataset;
  const [absentSet] = onDisk.isCorpusAbsent ? [] : await absentSets(onDisk);
  if (absentSet === undefined || mayBeIncomplete) return onDisk;
  throw new DatasheetError(
    'bad-input',
    `The external corpus is here, but not all of the set ${quoted(absentSet)}. Download it; or if the set has shrunk, delete datasheet.lock.json and build.`,
    config.placeOf('sets', absentSet, 'corpus'),
  );
}

/** Throws if a set that is not a subset has a file of the corpus, since the datasheet says that the two are apart. */
function refuseSetsInCorpus(config: Config, files: CorpusFile[], sets: CorpusFile[]): void {
  const paths = new Set(files.map(({ path }) => path));
  const { path, set = '' } = sets.find(({ path, set = '' }) => paths.has(path) && !config.sets[set]?.subset) ?? {};
  if (path === undefined) return;
  throw new DatasheetError(
    'bad-config',
    `${path} is in both the corpus and the set ${quoted(set)}. Narrow \`corpus\`, or give the set \`subset: true\`.`,
    config.placeOf('sets', set, 'corpus'),
  );
}

/** Returns the dataset without `compare`, and the custom figures that may read it, for a command that needs neither. */
export function withoutComparisons(dataset: Dataset): Dataset {
  return { ...dataset, config: { ...dataset.config, compare: {}, custom: {} } };
}

/** Throws if the external corpus is absent. `purpose` names the command that needs the records. */
export function requireRecords(dataset: Dataset, purpose: string): Dataset {
  if (!dataset.isCorpusAbsent) return dataset;
  throw new DatasheetError(
    'bad-input',
    `${purpose} needs the records, and the external corpus is not here. Download it, and run this again.`,
    dataset.config.placeOf('external'),
  );
}
