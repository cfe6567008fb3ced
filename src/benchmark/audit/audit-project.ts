import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pLimit from 'p-limit';
import type { Config } from '../../dataset/config/config.ts';
import {
  type AboutRecord,
  CAVEAT_FORMAT,
  type Caveat,
  caveatFor,
  commitsDigest,
  statementDigest,
} from '../../dataset/records/evidence.ts';
import type { Commit, History } from '../../dataset/upstream/history.ts';
import { MissingObject } from '../../dataset/upstream/repository.ts';
import { fixInCommit, fixInCommits, fixInPatch, revertedFixes } from './audit-fix.ts';
import { auditRecord, type RecordAudit, withTaskFlags } from './audit-record.ts';
import { aboutRecord, type CitedRecord } from './cited.ts';
import { codeInCommit, codeInPatches } from './fairness/changed-code.ts';
import type { AuditedFix } from './fix.ts';
import { tracePaths } from './path-statuses.ts';

const RECORDS_AT_ONCE = 8;
const UNREACHABLE: RecordAudit = { flags: ['unreachable'], filesChanged: null, paths: {} };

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

type Found = Map<CitedRecord, RecordAudit | MissingObject>;

/**
 * Audits one project's records. Skips those already audited at the same upstream commit with the same `maxFiles` and format.
 * Without a history, every record is flagged as unreachable. A record's patch is judged either way.
 */
export async function auditProject(
  records: CitedRecord[],
  history: History | undefined,
  { audit: { maxFiles }, evidence }: Config,
): Promise<{ caveats: Caveat[]; unaudited: Unaudited[] }> {
  const head = await history?.head();
  const todo = records.filter((record) => {
    const known = caveatFor(evidence, record, record.role);
    if (!head || known?.upstream !== head.id || known.flags.includes('unreachable')) return true;
    return known.maxFiles !== maxFiles || known.format !== CAVEAT_FORMAT || known.statementDigest !== statedAs(record);
  });
  const found = history && head ? await auditReachable(todo, history, head, maxFiles) : undefined;

  const caveats: Caveat[] = [];
  const unaudited: Unaudited[] = [];
  for (const record of todo) {
    const { id, ...about } = aboutRecord(record);
    const result = found?.get(record) ?? UNREACHABLE;
    const commits = record.role.commits && { commitsDigest: commitsDigest(record.role) };
    if (result instanceof MissingObject) unaudited.push({ id, ...about, reason: result.message });
    else
      caveats.push({
        id,
        ...(await withTaskFlags(result, record, () => codeInPatches(record))),
        ...about,
        ...commits,
        statementDigest: statedAs(record),
        upstream: head?.id ?? null,
        maxFiles,
        format: CAVEAT_FORMAT,
      });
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
    const fixOf = async ({ record, cited, commits }: Reachable): Promise<AuditedFix> => {
      if (record.patchDigest !== undefined) return fixInPatch(record, cited, history);
      if (record.commits) return fixInCommits(record, cited, statuses.parentsFirst(commits), changes);
      return fixInCommit(record, cited, changes.get(cited.id));
    };
    const limit = pLimit(RECORDS_AT_ONCE);
    const found: Found = new Map();
    const fixes = new Map<CitedRecord, AuditedFix>();
    await limit.map(reachable, async (each) => {
      const fix = await fixOf(each).catch(keepMissing);
      if (fix instanceof MissingObject) found.set(each.record, fix);
      else fixes.set(each.record, fix);
    });
    const project = { history, statuses, maxFiles, reverted: await revertedFixes(history, fixes) };
    await limit.map(fixes, async ([record, fix]) => {
      const audited = auditRecord(record, fix, project).then((result) =>
        fix.patched ? result : withTaskFlags(result, record, () => codeInCommit(record, fix, history)),
      );
      found.set(record, await audited.catch(keepMissing));
    });
    return found;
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

function statedAs({ statement, role }: CitedRecord): string | undefined {
  return statement && statementDigest(role);
}

function keepMissing(error: unknown): MissingObject {
  if (error instanceof MissingObject) return error;
  throw error;
}
