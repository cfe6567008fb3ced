import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pLimit from 'p-limit';
import type { Config } from '../config/config.ts';
import { type AboutRecord, aboutRecord, type Caveat, caveatFor, commitsDigest } from '../model/evidence.ts';
import type { Commit, History } from '../upstream/history.ts';
import { MissingObject } from '../upstream/repository.ts';
import { fixInCommit, fixInCommits, fixInPatch } from './audit-fix.ts';
import { auditRecord, type Findings } from './audit-record.ts';
import type { CitedRecord } from './cited.ts';
import type { Fix } from './fix.ts';
import { tracePaths } from './path-statuses.ts';

const RECORDS_AT_ONCE = 8;
const UNREACHABLE: Findings = { flags: ['unreachable'], filesChanged: null, paths: {} };

/** A record that could not be audited, because the clone lacks an object. */
export interface Unaudited extends AboutRecord {
  reason: string;
}

/** A record whose commits are all in the clone. `commits` includes `cited`. */
interface Reachable {
  record: CitedRecord;
  cited: Commit;
  commits: Commit[];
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
    const known = caveatFor(evidence, record, record.role);
    return !head || known?.upstream !== head.id || known.maxFiles !== maxFiles || known.flags.includes('unreachable');
  });
  const found = history && head ? await auditReachable(todo, history, head, maxFiles) : undefined;

  const caveats: Caveat[] = [];
  const unaudited: Unaudited[] = [];
  for (const record of todo) {
    const { id, ...about } = aboutRecord(record);
    const result = found?.get(record) ?? UNREACHABLE;
    const commits = record.role.commits && { commitsDigest: commitsDigest(record.role) };
    if (result instanceof MissingObject) unaudited.push({ id, ...about, reason: result.message });
    else caveats.push({ id, ...result, ...about, ...commits, upstream: head?.id ?? null, maxFiles });
  }
  return { caveats, unaudited };
}

/** Audits the records whose commits are all in the clone, and leaves out the others. */
async function auditReachable(records: CitedRecord[], clone: History, head: Commit, maxFiles: number): Promise<Found> {
  const reachable = (await Promise.all(records.map((record) => withCommits(record, clone)))).flatMap(
    (each) => each ?? [],
  );
  if (reachable.length === 0) return new Map();
  const ids = reachable.flatMap(({ commits }) => commits.map(({ id }) => id));
  const fixCommits = reachable.flatMap(({ record, commits }) => (record.patchDigest === undefined ? commits : []));
  const [statuses, changes] = await Promise.all([
    tracePaths(clone, head, ids).catch(keepMissing),
    clone.changes(fixCommits),
  ]);
  if (statuses instanceof MissingObject) return new Map(reachable.map(({ record }) => [record, statuses]));

  const scratch = await mkdtemp(join(tmpdir(), 'corpus-datasheet-'));
  try {
    const history = clone.withScratch(scratch);
    const fixOf = ({ record, cited, commits }: Reachable): Fix | Promise<Fix> => {
      if (record.patchDigest !== undefined) return fixInPatch(record, cited, history);
      if (record.commits) return fixInCommits(record, cited, statuses.parentsFirst(commits), changes);
      return fixInCommit(record, cited, changes.get(cited.id));
    };
    const auditOne = async (each: Reachable): Promise<Findings> =>
      auditRecord(each.record, await fixOf(each), { history, statuses, maxFiles });
    return new Map(
      await pLimit(RECORDS_AT_ONCE).map(
        reachable,
        async (each) => [each.record, await auditOne(each).catch(keepMissing)] as const,
      ),
    );
  } finally {
    await rm(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

async function withCommits(record: CitedRecord, clone: History): Promise<Reachable | undefined> {
  const [cited, ...listed] = await Promise.all(
    [record.commit, ...(record.commits ?? [])].map((id) => clone.commit(id)),
  );
  if (!cited || !listed.every((commit) => commit !== undefined)) return undefined;
  return { record, cited, commits: record.commits ? listed : [cited] };
}

function keepMissing(error: unknown): MissingObject {
  if (error instanceof MissingObject) return error;
  throw error;
}
