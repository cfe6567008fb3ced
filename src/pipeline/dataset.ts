import { type Config, loadConfig } from '../config/config.ts';
import { recordSettings } from '../config/record-settings.ts';
import { type CorpusFile, corpusFiles, setFiles } from '../corpus/files.ts';
import { readProjectTable } from '../corpus/project-table.ts';
import { readRecordFields } from '../corpus/record-fields.ts';
import { readEvidence } from '../ledger/evidence.ts';
import { type Lock, readLock } from '../ledger/lock.ts';
import type { FiguresOptions } from '../model/api.ts';
import { DatasheetError } from '../model/failure.ts';
import { listed } from '../model/phrases.ts';
import { lfsPointer } from '../source/lfs.ts';
import type { Source } from '../source/source.ts';
import type { Corpus, Means } from '../tally/tally.ts';

/** A dataset's folder, before any record is read. */
export interface Dataset extends Corpus {
  lock?: Lock;
  /** The files of the record sets. */
  sets: CorpusFile[];
  /** The corpus is external, and its files are not here. */
  isUnseen: boolean;
}

/** A command's options, with the means that only the Spark entry and the tests can choose. */
export type Opening = FiguresOptions & { means?: Means };

/** `disk` is where an external corpus is, when the source is git's index and so lacks it. */
export async function openDataset(
  source: Source,
  { onProgress, cache, means }: Opening = {},
  disk?: Source,
): Promise<Dataset> {
  const [settings, lock] = await Promise.all([loadConfig(source), readLock(source)]);
  const config: Config = {
    ...settings,
    projectRows: await readProjectTable(source, settings),
    evidence: await readEvidence(source),
  };
  const open = async (records: Source): Promise<Dataset> => {
    const options = { mayMatchNothing: config.external };
    const [files, sets] = [await corpusFiles(records, config, options), await setFiles(records, config, options)];
    const dataset = {
      source,
      records,
      config: { ...config, recordFields: await readRecordFields(records, [...files, ...sets]) },
      lock,
      onProgress,
      means: { cache, ...means },
      files,
      sets,
      isUnseen: false,
    };
    return config.external ? { ...dataset, isUnseen: await isAbsent(dataset) } : dataset;
  };
  const dataset = await open(source);
  return dataset.isUnseen && disk ? open(disk) : dataset;
}

/** All of an external corpus must be here or none: figures from some of its files would be wrong. */
async function isAbsent({ source, records = source, config, files, lock }: Dataset): Promise<boolean> {
  const absent: string[] = [];
  for (const { path } of files) if (!(await isHere(records, path))) absent.push(path);
  if (absent.length === files.length) return true;
  // A glob matches only what was downloaded, but the lock knows what it matched last time.
  const isSameCorpus = lock?.external?.settings.corpus === recordSettings(config).corpus;
  const paths = new Set(files.map(({ path }) => path));
  const missing = [...absent, ...(lock?.external?.files ?? []).filter((path) => isSameCorpus && !paths.has(path))];
  if (missing.length === 0) return false;
  const remedy = `Download ${missing.length === 1 ? 'it' : 'them'}; or if the corpus has shrunk, delete datasheet.lock.json and build.`;
  throw new DatasheetError(
    'bad-input',
    `Only part of the external corpus is here: it lacks ${listed(missing, { limit: 5 })}. ${remedy}`,
    config.placeOf('corpus'),
  );
}

async function isHere(source: Source, path: string): Promise<boolean> {
  const chunks = await source.open(path);
  for await (const chunk of chunks ?? []) return !lfsPointer(chunk);
  return chunks !== undefined;
}

/** For a command that has no use for the lock's figures. */
export function requireRecords(dataset: Dataset, purpose: string): Dataset {
  if (!dataset.isUnseen) return dataset;
  throw new DatasheetError(
    'bad-input',
    `${purpose} needs the records, and the external corpus is not here. Download it, and run this again.`,
    dataset.config.placeOf('external'),
  );
}
