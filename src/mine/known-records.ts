import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { eachPiece, openCorpusFile } from '../corpus/open.ts';
import { roleReader } from '../corpus/roles.ts';
import type { Dataset } from '../dataset/open.ts';
import { DatasheetError } from '../model/failure.ts';
import type { Position } from '../model/position.ts';
import { projectKey } from '../model/project.ts';
import type { Entry } from '../model/record.ts';
import { listWithheldFiles } from '../stored/withheld.ts';

/** What the miner must know of the records that a dataset has: public, withheld and held out. */
export interface KnownRecords {
  /** A new record that shares any key with these is a duplicate. */
  keys: Set<string>;
  /** The projects that have, or had, public records. */
  publicKeys: Set<string>;
  heldOutKeys: Set<string>;
  /** The first record of the corpus that names no project. */
  firstWithoutProject?: Position;
}

export const KEY_ROLES = ['id', 'project', 'url', 'fingerprint', 'commit', 'commits'] as const;

export const changeKey = (fingerprint: string): string => `change ${fingerprint}`;
/** A corpus from another miner has other fingerprints, so its fixes are also known by their commits. */
export const commitKey = (commit: string): string => `commit ${commit.toLowerCase()}`;

export function keysOf({ role: { id, fingerprint, commit, commits } }: Entry): string[] {
  // Two tickets may end in the same commit.
  const ofCommit = commit && commits === undefined && commitKey(commit);
  return [id && `id ${id}`, fingerprint && changeKey(fingerprint), ofCommit].flatMap((key) => key || []);
}

async function filesOf({ source, files, sets, config }: Dataset): Promise<string[]> {
  const { heldOut } = config.promises;
  return [
    ...[...files, ...sets].map(({ path }) => path),
    ...(await listWithheldFiles(source)),
    ...(heldOut ? [heldOut] : []),
  ];
}

/** Returns a text that changes whenever a file of records does. */
export async function recordsVersion(dataset: Dataset): Promise<string> {
  const versions = (await filesOf(dataset)).map((file) => {
    const stats = statSync(resolve(dataset.root, file), { throwIfNoEntry: false });
    return [file, stats?.size, stats?.mtimeMs];
  });
  return JSON.stringify(versions);
}

export async function readKnownRecords(dataset: Dataset): Promise<KnownRecords> {
  const { source, config } = dataset;
  const known: KnownRecords = { keys: new Set(), publicKeys: new Set(), heldOutKeys: new Set() };
  const withRoles = roleReader(config, undefined, KEY_ROLES);
  for (const file of await filesOf(dataset)) {
    const isHeldOut = file === config.promises.heldOut;
    const isCorpus = dataset.files.some(({ path }) => path === file);
    try {
      for await (const { fields, line } of eachPiece(await openCorpusFile(source, file, config))) {
        if (!fields) continue;
        const entry = withRoles(fields, { file, line });
        for (const key of keysOf(entry)) known.keys.add(key);
        if (entry.role.project) known[isHeldOut ? 'heldOutKeys' : 'publicKeys'].add(projectKey(entry.role.project));
        else if (isCorpus) known.firstWithoutProject ??= { file, line };
      }
    } catch (error) {
      if (!isHeldOut || !(error instanceof DatasheetError)) throw error;
      throw new DatasheetError('bad-input', 'The held-out file cannot be read here. Mend this place.', error);
    }
  }
  return known;
}
