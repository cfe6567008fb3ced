import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { coveringEntry } from '../../../dataset/config/removed.ts';
import { eachPiece, openCorpusFile } from '../../../dataset/corpus/open.ts';
import { roleReader } from '../../../dataset/corpus/roles.ts';
import type { Dataset } from '../../../dataset/open.ts';
import { LONE_MODULE_ROLES, lacksProject } from '../../../dataset/records/lone-module.ts';
import { projectKey } from '../../../dataset/records/project.ts';
import { valueDigest } from '../../../dataset/records/record-digest.ts';
import { listWithheldFiles } from '../../../dataset/storage/formats/withheld.ts';
import { DatasheetError } from '../../../dataset/text/failure.ts';
import type { Position } from '../../../dataset/text/position.ts';
import { KEY_ROLES, keysOf, type LeavingRecord, type RecordKeys } from '../../../datasheet/for-benchmark.ts';

/** The projects that have records on one side, public or held out. */
export interface RecordsOnSide {
  projects: Set<string>;
  /** The keys of the commits that those records cite. */
  commits: Set<string>;
}

/** What the miner must know of the records that a dataset has: public, withheld and held out. */
export interface KnownRecords {
  /** A new record that shares any key with these is a duplicate. */
  keys: Set<string>;
  /** The withheld records count too, since they may have been published. */
  public: RecordsOnSide;
  /** `records` has one key of each record. */
  heldOut: RecordsOnSide & { records: string[] };
  /** The keys of the projects that have records in the corpus or in a set. */
  inCorpus: Set<string>;
  /** The records in `.withheld/`, and the held-out records of a project that has been taken down. */
  setAside: LeavingRecord[];
  /** The first record of the corpus that names no project, and is no module on its own. */
  firstWithoutProject?: Position;
}

type RecordHome = 'corpus' | 'withheld' | 'held-out';

export function noKnownRecords(): KnownRecords {
  const side = (): RecordsOnSide => ({ projects: new Set(), commits: new Set() });
  return { keys: new Set(), public: side(), heldOut: { ...side(), records: [] }, inCorpus: new Set(), setAside: [] };
}

export function addKnownRecord(known: KnownRecords, { project, keys, commits }: RecordKeys, place: RecordHome): void {
  const side = place === 'held-out' ? known.heldOut : known.public;
  // A held-out file that was made by hand may list only projects.
  const own = keys.length === 0 && project ? [`project ${projectKey(project)}`] : keys;
  for (const key of own) known.keys.add(key);
  for (const commit of commits) side.commits.add(commit);
  if (project) side.projects.add(projectKey(project));
  if (project && place === 'corpus') known.inCorpus.add(projectKey(project));
  if (place === 'held-out') known.heldOut.records.push(...own.slice(-1));
}

async function filesOf({ source, files, sets, config }: Dataset): Promise<[string, RecordHome][]> {
  const { heldOut } = config.promises;
  const at = (place: RecordHome, paths: string[]): [string, RecordHome][] => paths.map((path) => [path, place]);
  const published = [...files, ...sets].map(({ path }) => path);
  return [
    ...at('corpus', published),
    ...at('withheld', await listWithheldFiles(source)),
    ...at('held-out', heldOut ? [heldOut] : []),
  ];
}

/** Returns a text that changes whenever a file of records does. */
export async function recordsVersion(dataset: Dataset): Promise<string> {
  const versions = (await filesOf(dataset)).map(([file]) => {
    const stats = statSync(resolve(dataset.root, file), { throwIfNoEntry: false });
    return [file, stats?.size, stats?.mtimeMs];
  });
  return JSON.stringify(versions);
}

export async function readKnownRecords(dataset: Dataset): Promise<KnownRecords> {
  const { source, config } = dataset;
  const known = noKnownRecords();
  const withRoles = roleReader(config, undefined, [...KEY_ROLES, ...LONE_MODULE_ROLES]);
  for (const [file, place] of await filesOf(dataset)) {
    const isCorpus = dataset.files.some(({ path }) => path === file);
    try {
      for await (const { fields, line } of eachPiece(await openCorpusFile(source, file, config))) {
        if (!fields) continue;
        const entry = withRoles(fields, { file, line });
        const record = keysOf(entry);
        addKnownRecord(known, record, place);
        if (place === 'withheld' || (place === 'held-out' && coveringEntry(config.removed, record)))
          known.setAside.push({ ...record, digest: valueDigest(fields) });
        if (isCorpus && lacksProject(entry.role)) known.firstWithoutProject ??= { file, line };
      }
    } catch (error) {
      if (place !== 'held-out' || !(error instanceof DatasheetError)) throw error;
      throw new DatasheetError('bad-input', 'The held-out file cannot be read here. Mend this place.', error);
    }
  }
  return known;
}
