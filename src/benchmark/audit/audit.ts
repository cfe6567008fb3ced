import pLimit from 'p-limit';
import { type InternalOptions, openDataset, requireRecords, resolveMirror, rootOf } from '../../dataset/open.ts';
import { type Caveat, caveatFor } from '../../dataset/records/evidence.ts';
import { projectAt, projectKey } from '../../dataset/records/project.ts';
import type { BuildOptions } from '../../dataset/report/api.ts';
import { asWriter } from '../../dataset/storage/write/as-writer.ts';
import type { WriteLockOptions } from '../../dataset/storage/write/write-lock.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { groupBy, sortedBy } from '../../dataset/text/order.ts';
import { deleteCachedClones } from '../../dataset/upstream/cached-clones.ts';
import { UnclearRefusal } from '../../dataset/upstream/fetch-errors.ts';
import { UpstreamError } from '../../dataset/upstream/repository.ts';
import { Retries } from '../../dataset/upstream/retries.ts';
import { type Rebuilt, rebuildAfterEdit } from '../../datasheet/for-benchmark.ts';
import { auditError, type ProjectFailure } from './audit-error.ts';
import { auditProject, type Unaudited } from './audit-project.ts';
import { type AuditResults, saveCaveats } from './audit-save.ts';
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
 * records, and never drops one. It does not hold the lock while it reads repositories.
 */
export async function audit({
  only,
  ...rawOptions
}: AuditOptions): Promise<{ caveats: Caveat[]; unaudited: Unaudited[]; loneModules: number; rebuilt: Rebuilt }> {
  const root = rootOf(rawOptions);
  const options = { ...rawOptions, mirror: resolveMirror(rawOptions) };
  // Taking the lock finishes any edit that a killed command left.
  const dataset = requireRecords(await asWriter(root, options, () => openDataset(options)), '`audit`');
  const { config } = dataset;
  const caveatOf = (record: CitedRecord): Caveat | undefined => caveatFor(config.evidence, record, record.role);
  const cited = await citedRecords(dataset, () => true, { skipsUncited: only !== undefined });
  const ofProjects = cited.filter(({ loneModule }) => !loneModule);
  const loneModules = cited.length - ofProjects.length;
  const records = only ? ofProjects.filter((record) => only(record, caveatOf(record) !== undefined)) : ofProjects;
  const projects = [...groupBy(records, ({ project }) => projectKey(project)).values()];

  const results: AuditResults = new Map();
  const save = (): Promise<Set<string>> => saveCaveats(results, options, { prunes: only === undefined });
  const caveatsOf = (some: CitedRecord[]): Caveat[] => {
    const byDigest = new Map(some.map((record) => [record.digest, record]));
    return [...byDigest].flatMap(
      ([digest, record]) => (results.has(digest) ? results.get(digest) : caveatOf(record)) ?? [],
    );
  };
  const failures: ProjectFailure[] = [];
  /** The caveats of projects that may be gone or throttled. They are stored only if nothing else failed. */
  const unclear: Caveat[] = [];
  const unaudited = new Map<string, Unaudited>();
  let done = 0;
  let skipped = 0;
  let failuresInARow = 0;
  let nextSaveAt = Date.now() + SAVE_EVERY_MS;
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
        results.set(record.digest, undefined);
      }
      for (const caveat of found.caveats) {
        results.set(caveat.digest, caveat);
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
    if (!canSave || results.size === 0 || Date.now() < nextSaveAt) return;
    const startedAt = Date.now();
    nextSaveAt = Infinity;
    await asWriter(root, options, save);
    // Saving reads the corpus again, so a large one is saved less often.
    nextSaveAt = Date.now() + Math.max(SAVE_EVERY_MS, 10 * (Date.now() - startedAt));
  });

  const audited = caveatsOf(records);
  const isAllAbsent = audited.length > 0 && unaudited.size === 0 && audited.every(({ upstream }) => upstream === null);
  if (options.mirror && isAllAbsent) {
    const message = 'The mirror has none of the repositories. Give the folder that holds them, as OWNER/NAME.';
    // Patches are judged without their repositories. That is worth saving, unless it would replace a fuller audit.
    const wasReachable = records.some(({ digest }) => config.evidence?.caveats?.get(digest)?.upstream);
    if (wasReachable || !audited.some(({ evidence }) => evidence)) throw new DatasheetError('bad-usage', message);
    options.onNote?.(message);
  }
  if (failures.length === 0) for (const caveat of unclear) results.set(caveat.digest, caveat);
  return asWriter(root, options, async () => {
    const present = await save();
    const isPresent = ({ digest }: { digest: string }): boolean => present.has(digest);
    // A takedown deletes its project's clone, which this audit may have made again since.
    const gone = new Set(projects.flatMap((group) => (group.some(isPresent) ? [] : projectKey(group[0].project))));
    if (gone.size > 0) deleteCachedClones((url) => gone.has(projectKey(projectAt(url) ?? '')));
    const lasting = failures.filter(({ project }) => !gone.has(projectKey(project)));
    if (lasting.length > 0 || skipped > 0) throw auditError(lasting.length > 0 ? lasting : failures, skipped);
    return {
      caveats: caveatsOf(records).filter(isPresent),
      unaudited: sortedBy(unaudited.values(), ({ id, digest }) => `${id}\0${digest}`).filter(isPresent),
      loneModules,
      rebuilt: await rebuildAfterEdit(rawOptions),
    };
  });
}

/** Rethrows an error unless it shows that the repository cannot be had, now or on a retry. */
function unlessGone(error: unknown): undefined {
  const isGone = error instanceof UpstreamError && (error.kind === 'missing' || error.kind === 'unreachable');
  if (!isGone || error instanceof UnclearRefusal) throw error;
}
