import pLimit from 'p-limit';
import { type InternalOptions, openDataset, requireRecords, resolveMirror, rootOf } from '../dataset/open.ts';
import { type Rebuilt, rebuildAfterEdit } from '../edit/rebuild.ts';
import { type Caveat, caveatFor } from '../model/evidence.ts';
import { DatasheetError } from '../model/failure.ts';
import { groupBy, sortedBy } from '../model/order.ts';
import { projectKey } from '../model/project.ts';
import { Transaction } from '../plan/transaction.ts';
import type { BuildOptions } from '../report/api.ts';
import { EVIDENCE_FILES, formatEvidence } from '../stored/evidence.ts';
import { UnclearRefusal } from '../upstream/fetch-errors.ts';
import { UpstreamError } from '../upstream/repository.ts';
import { Retries } from '../upstream/retries.ts';
import type { WriteLockOptions } from '../writer/write-lock.ts';
import { auditError, type ProjectFailure } from './audit-error.ts';
import { auditProject, type Unaudited } from './audit-project.ts';
import { type CitedRecord, citedRecords, historyOf } from './cited.ts';

const CONCURRENCY = 4;
const SAVE_EVERY_MS = 5000;

interface AuditOptions extends BuildOptions, InternalOptions, WriteLockOptions {
  /**
   * Chooses the records to audit, and whose caveats to return. The other records' caveats stay as they are, and their
   * repositories are not opened.
   */
  only?: (record: CitedRecord, hasCaveat: boolean) => boolean;
}

/**
 * The `audit` command: checks each record against its repository, writes caveats.jsonl, and rebuilds. It only flags
 * records, and never drops one.
 */
export async function audit({
  only,
  ...rawOptions
}: AuditOptions): Promise<{ caveats: Caveat[]; unaudited: Unaudited[]; rebuilt: Rebuilt }> {
  const root = rootOf(rawOptions);
  const options = { ...rawOptions, mirror: resolveMirror(rawOptions) };
  const dataset = requireRecords(await openDataset(options), '`audit`');
  const { config } = dataset;
  const caveatOf = (record: CitedRecord): Caveat | undefined => caveatFor(config.evidence, record, record.role);
  const cited = await citedRecords(dataset, (role) => role !== 'spec', { skipsUncited: only !== undefined });
  const records = only ? cited.filter((record) => only(record, caveatOf(record) !== undefined)) : cited;
  const projects = [...groupBy(records, ({ project }) => projectKey(project)).values()];

  const caveats = new Map(records.flatMap((record) => caveatOf(record) ?? []).map((caveat) => [caveat.digest, caveat]));
  const otherCaveats = new Map(only && config.evidence?.caveats);
  for (const { digest } of records) otherCaveats.delete(digest);
  const save = (): Promise<void> =>
    Transaction.run(root, (transaction) =>
      transaction.write(EVIDENCE_FILES.caveats, formatEvidence([...otherCaveats.values(), ...caveats.values()])),
    );
  const failures: ProjectFailure[] = [];
  /** The caveats of projects that may be gone or throttled. They are stored only if nothing else failed. */
  const unclear: Caveat[] = [];
  const unaudited = new Map<string, Unaudited>();
  let done = 0;
  let skipped = 0;
  let failuresInARow = 0;
  let hasNewCaveats = false;
  let savedAt = Date.now();
  /** A mirror may be the wrong folder, so nothing is saved until one repository has been found in it. */
  let canSave = !options.mirror;
  const report = (notice?: string): void =>
    options.onProgress?.({ task: 'audit', done, total: projects.length, ...(notice && { notice }) });
  const retries = new Retries(report, options.retryDelayMs);

  async function auditOrFail(group: [CitedRecord, ...CitedRecord[]]): Promise<void> {
    // A caveat that has lapsed still shows whether an earlier audit could read the repository.
    const stored = group.map(({ digest }) => config.evidence?.caveats?.get(digest));
    try {
      const history = await historyOf(group, config, options, retries).catch(unlessGone);
      const found = await auditProject(group, history, config);
      for (const record of found.unaudited) {
        unaudited.set(record.digest, record);
        caveats.delete(record.digest);
      }
      for (const caveat of found.caveats) {
        caveats.set(caveat.digest, caveat);
        hasNewCaveats = true;
        canSave ||= caveat.upstream !== null;
      }
      failuresInARow = 0;
    } catch (error) {
      if (!(error instanceof UpstreamError)) throw error;
      // A repository that was unreachable at the last audit has no clone for `--offline` to read.
      if (options.offline && stored.every((caveat) => caveat?.upstream === null)) return;
      if (error instanceof UnclearRefusal && !stored.some((caveat) => caveat?.upstream))
        unclear.push(...(await auditProject(group, undefined, config)).caveats);
      else failures.push({ project: group[0].project, error });
      if (!(error instanceof UnclearRefusal)) failuresInARow++;
    }
  }

  await pLimit(CONCURRENCY).map(projects, async (group) => {
    // After many failures the network is probably down. Skip the other projects, which would each retry in vain.
    if (failuresInARow >= 2 * CONCURRENCY && !options.offline) skipped++;
    else await auditOrFail(group);
    done++;
    report();
    if (!canSave || !hasNewCaveats || Date.now() - savedAt < SAVE_EVERY_MS) return;
    savedAt = Date.now();
    await save();
  });

  const foundNone = unaudited.size === 0 && [...caveats.values()].every(({ upstream }) => upstream === null);
  if (options.mirror && caveats.size > 0 && foundNone) {
    throw new DatasheetError(
      'bad-usage',
      'The mirror has none of the repositories. Give the folder that holds them, as OWNER/NAME.',
    );
  }
  if (failures.length > 0) {
    if (hasNewCaveats) await save();
    throw auditError(failures, skipped);
  }
  for (const caveat of unclear) caveats.set(caveat.digest, caveat);
  if (caveats.size + unaudited.size > 0) await save();
  return {
    caveats: [...caveats.values()],
    unaudited: sortedBy(unaudited.values(), ({ id, digest }) => `${id}\0${digest}`),
    rebuilt: await rebuildAfterEdit(rawOptions),
  };
}

/** Rethrows an error unless it shows that the repository cannot be had, now or on a retry. */
function unlessGone(error: unknown): undefined {
  const isGone = error instanceof UpstreamError && (error.kind === 'missing' || error.kind === 'unreachable');
  if (!isGone || error instanceof UnclearRefusal) throw error;
}
