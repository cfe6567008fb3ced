import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pLimit from 'p-limit';
import type { Config } from '../config/config.ts';
import { type AboutRecord, aboutRecord, type Caveat, evidenceFor } from '../model/evidence.ts';
import type { Commit, History } from '../upstream/history.ts';
import { MissingObject } from '../upstream/repository.ts';
import { fixInCommit, fixInPatch } from './audit-fix.ts';
import { auditRecord, type Findings } from './audit-record.ts';
import type { CitedRecord } from './cited.ts';
import { tracePaths } from './path-statuses.ts';

const RECORDS_AT_ONCE = 8;
const UNREACHABLE: Findings = { flags: ['unreachable'], filesChanged: null, paths: {} };

/** A record that could not be audited, because the clone lacks an object. */
export interface Unaudited extends AboutRecord {
  reason: string;
}

type Found = Map<CitedRecord, Findings | MissingObject>;

/**
 * Audits one project's records. Skips those already audited at the same upstream commit with the same `maxFiles`.
 * Without a history, every record is flagged as unreachable.
 */
export async function auditProject(
  records: CitedRecord[],
  history: History | undefined,
  { audit: { maxFiles }, evidence }: Config,
): Promise<{ caveats: Caveat[]; unaudited: Unaudited[] }> {
  const head = await history?.head();
  const todo = records.filter((record) => {
    const known = evidenceFor(evidence?.caveats, record);
    return !head || known?.upstream !== head.id || known.maxFiles !== maxFiles || known.flags.includes('unreachable');
  });
  const found = history && head ? await auditReachable(todo, history, head, maxFiles) : undefined;

  const caveats: Caveat[] = [];
  const unaudited: Unaudited[] = [];
  for (const record of todo) {
    const { id, ...about } = aboutRecord(record);
    const result = found?.get(record) ?? UNREACHABLE;
    if (result instanceof MissingObject) unaudited.push({ id, ...about, reason: result.message });
    else caveats.push({ id, ...result, ...about, upstream: head?.id ?? null, maxFiles });
  }
  return { caveats, unaudited };
}

/** Audits the records whose commit the clone has, and leaves out the others. */
async function auditReachable(records: CitedRecord[], clone: History, head: Commit, maxFiles: number): Promise<Found> {
  const commits = await Promise.all(records.map(({ commit }) => clone.commit(commit)));
  const reachable = records.flatMap((record, index) => (commits[index] ? { record, commit: commits[index] } : []));
  if (reachable.length === 0) return new Map();
  const ids = reachable.map(({ commit }) => commit.id);
  const fixCommits = reachable.flatMap(({ record, commit }) => (record.patchDigest === undefined ? commit : []));
  const [statuses, changes] = await Promise.all([
    tracePaths(clone, head, ids).catch(keepMissing),
    clone.changes(fixCommits),
  ]);
  if (statuses instanceof MissingObject) return new Map(reachable.map(({ record }) => [record, statuses]));

  const scratch = await mkdtemp(join(tmpdir(), 'corpus-datasheet-'));
  try {
    const history = clone.withScratch(scratch);
    const auditOne = async (record: CitedRecord, commit: Commit): Promise<Findings> => {
      const fix =
        record.patchDigest === undefined
          ? fixInCommit(record, commit, changes.get(commit.id))
          : await fixInPatch(record, commit, history);
      return auditRecord(record, fix, { history, statuses, maxFiles });
    };
    return new Map(
      await pLimit(RECORDS_AT_ONCE).map(
        reachable,
        async ({ record, commit }) => [record, await auditOne(record, commit).catch(keepMissing)] as const,
      ),
    );
  } finally {
    await rm(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

function keepMissing(error: unknown): MissingObject {
  if (error instanceof MissingObject) return error;
  throw error;
}
