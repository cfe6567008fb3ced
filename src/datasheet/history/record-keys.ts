// The keys by which `mine` recognises a record that it has had before.

import type { Config } from '../../dataset/config/config.ts';
import { roleReader } from '../../dataset/corpus/roles.ts';
import type { CommitSource } from '../../dataset/git/snapshot.ts';
import type { Dataset } from '../../dataset/open.ts';
import { collectItems } from '../../dataset/records/collector.ts';
import type { Entry, Fields } from '../../dataset/records/record.ts';
import { valueDigest } from '../../dataset/records/record-digest.ts';
import type { Position } from '../../dataset/text/position.ts';
import { findDataset } from './find-dataset.ts';
import { corpusAt, countCommitted, ignoreContentError } from './history.ts';

export interface RecordKeys {
  project?: string;
  url?: string;
  /** Two records that share any of these are the same fix. The last is the one that an edit is least likely to change. */
  keys: string[];
  /** The key of each commit that the record cites. */
  commits: string[];
}

/** A record on its way out of the corpus. `digest` is the one that an erratum gives. */
export type LeavingRecord = RecordKeys & { digest: string };

export const KEY_ROLES = ['id', 'project', 'url', 'fingerprint', 'commit', 'commits'] as const;

export const idKey = (id: string): string => `id ${id}`;
export const changeKey = (fingerprint: string): string => `change ${fingerprint}`;
/** A corpus from another miner has other fingerprints, so its fixes are also known by their commits. */
export const commitKey = (commit: string): string => `commit ${commit.toLowerCase()}`;

export function keysOf({ role: { id, project, url, fingerprint, commit, commits } }: Pick<Entry, 'role'>): RecordKeys {
  // Two tickets may end in the same commit.
  const ofCommit = commit && commits === undefined && commitKey(commit);
  return {
    project,
    url,
    keys: [id && idKey(id), fingerprint && changeKey(fingerprint), ofCommit].flatMap((key) => key || []),
    commits: (commits ?? commit)?.split('\n').map(commitKey) ?? [],
  };
}

/** Makes a function that reads a record's keys. A record whose roles cannot be read has none, and so blocks no edit. */
export function keyReader(config: Config): (fields: Fields, position: Position) => RecordKeys {
  const withRoles = roleReader(config, undefined, KEY_ROLES);
  return (fields, position) => {
    try {
      return keysOf(withRoles(fields, position));
    } catch (error) {
      return ignoreContentError(error) ?? { keys: [], commits: [] };
    }
  };
}

/** Finds the records that a commit of the dataset had under these digests. */
export async function committedRecords(
  commit: CommitSource,
  dataset: Dataset,
  digests: ReadonlySet<string>,
): Promise<LeavingRecord[]> {
  const base = digests.size > 0 ? await findDataset(commit, dataset) : undefined;
  if (!base) return [];
  const corpus = await corpusAt(base, dataset.config);
  const readKeys = keyReader(corpus.config);
  const wanted = collectItems(({ fields }, position) => {
    const digest = valueDigest(fields);
    return digests.has(digest) ? { ...readKeys(fields, position), digest } : undefined;
  });
  return countCommitted(base, corpus, wanted);
}
