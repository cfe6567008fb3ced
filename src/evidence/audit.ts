import pLimit from 'p-limit';
import type { Config } from '../config/config.ts';
import { type InternalOptions, openDataset, requireRecords, resolveMirror, rootOf } from '../dataset/open.ts';
import { type Rebuilt, rebuildAfterEdit } from '../edit/rebuild.ts';
import { type Caveat, FLAGS, type Flag } from '../model/evidence.ts';
import { DatasheetError } from '../model/failure.ts';
import { distinct, groupBy } from '../model/order.ts';
import { projectKey } from '../model/project.ts';
import { Transaction } from '../plan/transaction.ts';
import type { BuildOptions } from '../report/api.ts';
import { EVIDENCE_FILES, formatEvidence } from '../stored/evidence.ts';
import { UnclearRefusal } from '../upstream/fetch-errors.ts';
import type { History } from '../upstream/history.ts';
import { UpstreamError } from '../upstream/repository.ts';
import { Retries } from '../upstream/retries.ts';
import { auditError, type ProjectFailure } from './audit-error.ts';
import { type CitedRecord, citedRecords, historyOf, moduleFile } from './cited.ts';
import { mismatches, subjectOf } from './mismatches.ts';
import { changedFiles, tracePaths } from './path-statuses.ts';

const CONCURRENCY = 4;
const SAVE_EVERY_MS = 5000;
/**
 * Matches subjects like "Merge pull request #1", "Merged in x" or "Merge mark_ends", but not "Merge sort drops items".
 */
const MERGE_SUBJECT =
  /^(auto[- ]?)?merged?:? (pull request|pr\b|(remote(-tracking)? )?branch|tag |commit |in |from |with |into |of |#\d|\S+\.?$|\S+ (into|to|from) \S+$)/i;

/**
 * The `audit` command: checks each record against its repository, writes caveats.jsonl, and rebuilds. It only flags
 * records, and never drops one.
 */
export async function audit(
  rawOptions: BuildOptions & InternalOptions,
): Promise<{ caveats: Caveat[]; rebuilt: Rebuilt }> {
  const root = rootOf(rawOptions);
  const options = { ...rawOptions, mirror: resolveMirror(rawOptions) };
  const dataset = requireRecords(await openDataset(options), '`audit`');
  const { config } = dataset;
  const records = await citedRecords(dataset, (role) => role !== 'spec');
  const projects = [...groupBy(records, ({ project }) => projectKey(project)).values()];

  const caveats = new Map(
    records
      .flatMap(({ digest }) => config.evidence?.caveats?.get(digest) ?? [])
      .map((caveat) => [caveat.digest, caveat]),
  );
  const save = (): Promise<void> =>
    Transaction.run(root, (transaction) => transaction.write(EVIDENCE_FILES.caveats, formatEvidence(caveats.values())));
  const failures: ProjectFailure[] = [];
  /** The caveats of projects that may be gone or throttled. They are stored only if nothing else failed. */
  const unclear: Caveat[] = [];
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
    const stored = group.map(({ digest }) => caveats.get(digest));
    try {
      const history = await historyOf(group, config, options, retries).catch(unlessGone);
      for (const caveat of await auditProject(group, history, config)) {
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
        unclear.push(...(await auditProject(group, undefined, config)));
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

  if (options.mirror && caveats.size > 0 && [...caveats.values()].every(({ upstream }) => upstream === null)) {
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
  if (caveats.size > 0) await save();
  return { caveats: [...caveats.values()], rebuilt: await rebuildAfterEdit(rawOptions) };
}

/** Rethrows an error unless it shows that the repository cannot be had, now or on a retry. */
function unlessGone(error: unknown): undefined {
  const isGone = error instanceof UpstreamError && (error.kind === 'missing' || error.kind === 'unreachable');
  if (!isGone || error instanceof UnclearRefusal) throw error;
}

/**
 * Audits one project's records. Skips those already audited at the same upstream commit with the same `maxFiles`.
 * Without a history, every record is flagged as unreachable.
 */
async function auditProject(records: CitedRecord[], history: History | undefined, config: Config): Promise<Caveat[]> {
  const { maxFiles } = config.audit;
  const head = await history?.head();
  /** Builds a record's caveat. Without `found`, the record is flagged as unreachable. */
  const caveat = ({ id, project, digest }: CitedRecord, found: Partial<Caveat> = {}): Caveat => ({
    ...{ id, flags: ['unreachable'], filesChanged: null, paths: {}, ...found },
    ...{ project, digest, upstream: head?.id ?? null, maxFiles },
  });
  if (!history || !head) return records.map((record) => caveat(record));

  const isDone = ({ digest }: CitedRecord): boolean => {
    const known = config.evidence?.caveats?.get(digest);
    return known?.upstream === head.id && known.maxFiles === maxFiles && !known.flags.includes('unreachable');
  };
  const todo = await Promise.all(
    records
      .filter((record) => !isDone(record))
      .map(async (record) => ({ record, commit: await history.commit(record.commit) })),
  );
  const commits = todo.flatMap(({ commit }) => commit ?? []);
  if (commits.length === 0) return todo.map(({ record }) => caveat(record));
  const [statuses, changes] = await Promise.all([
    tracePaths(
      history,
      head,
      commits.map(({ id }) => id),
    ),
    changedFiles(history, commits),
  ]);
  const oneAtATime = pLimit(1);

  return Promise.all(
    todo.map(async ({ record, commit }) => {
      if (!commit) return caveat(record);
      const { module, testFile, paths: listed, subject = subjectOf(commit) } = record.role;
      const changed = changes.get(commit.id) ?? [];
      const file =
        module === undefined
          ? undefined
          : await moduleFile(module, changed, () => oneAtATime(() => history.files(commit.id)));
      const paths = Object.fromEntries(
        distinct([file ?? [], testFile ?? [], listed?.split('\n') ?? []].flat()).map((path) => [
          path,
          statuses.of(commit.id, path),
        ]),
      );
      const mismatched = [
        ...(module !== undefined && file === undefined ? ['module'] : []),
        ...(await mismatches(history, record, commit, file)),
      ];
      const applies: Partial<Record<Flag, boolean>> = {
        'large-change': changed.length > maxFiles,
        'merge-subject': MERGE_SUBJECT.test(subject.trim().split('\n')[0] ?? ''),
        'path-renamed': Object.values(paths).some((status) => status.startsWith('renamed:')),
        'path-gone': Object.values(paths).includes('gone'),
        'citation-mismatch': mismatched.length > 0,
        shipped: statuses.isShipped(commit.id),
      };
      return caveat(record, {
        flags: FLAGS.filter((flag) => applies[flag]),
        filesChanged: changed.length,
        paths,
        ...(mismatched.length > 0 && { mismatches: mismatched }),
      });
    }),
  );
}
