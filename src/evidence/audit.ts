import pLimit from 'p-limit';
import type { Config } from '../config/config.ts';
import { openDataset, requireRecords, resolveMirror, rootOf } from '../dataset/open.ts';
import { type Rebuilt, rebuildAfterEdit } from '../edit/rebuild.ts';
import { type Caveat, FLAGS, type Flag } from '../model/evidence.ts';
import { DatasheetError } from '../model/failure.ts';
import { distinct, groupBy } from '../model/order.ts';
import { counted } from '../model/phrases.ts';
import { projectKey } from '../model/project.ts';
import { Transaction } from '../plan/transaction.ts';
import type { BuildOptions } from '../report/api.ts';
import { EVIDENCE_FILES, formatEvidence } from '../stored/evidence.ts';
import { UpstreamError } from '../upstream/repository.ts';
import { type Cited, citedRecords, historyOf, moduleFile } from './cited.ts';
import { mismatches, subjectOf } from './mismatches.ts';
import { changedFiles, tracePaths } from './path-statuses.ts';

const AT_ONCE = 4;
const SAVE_EVERY_MS = 5000;
/** "Merge pull request #1", "Merged in x", "Merge mark_ends"; but not "Merge sort drops the last item". */
const MERGE_SUBJECT =
  /^(auto[- ]?)?merged?:? (pull request|pr\b|(remote(-tracking)? )?branch|tag |commit |in |from |with |into |of |#\d|\S+\.?$|\S+ (into|to|from) \S+$)/i;

/** Checks each record against its repository, writes caveats.jsonl, and rebuilds. It flags, and never drops. */
export async function audit(given: BuildOptions): Promise<{ caveats: Caveat[]; rebuilt: Rebuilt }> {
  const root = rootOf(given);
  const options = { ...given, mirror: resolveMirror(given) };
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
  const faults: string[] = [];
  let [done, savedAt] = [0, Date.now()];
  /** Until a mirror has had one repository it may be the wrong folder, and what it lacks must not be saved. */
  let isTrusted = !options.mirror;

  await pLimit(AT_ONCE).map(projects, async (group) => {
    try {
      // With the network down, every other project would spend its retries too.
      if (faults.length < 2 * AT_ONCE || options.offline)
        for (const caveat of await auditProject(group, config, options)) {
          caveats.set(caveat.digest, caveat);
          isTrusted ||= caveat.upstream !== null;
        }
    } catch (error) {
      if (!(error instanceof UpstreamError)) throw error;
      faults.push(`${group[0].project}: ${error.message}`);
    }
    options.onProgress?.({ task: 'audit', done: ++done, total: projects.length });
    if (!isTrusted || Date.now() - savedAt < SAVE_EVERY_MS) return;
    savedAt = Date.now();
    await save();
  });

  if (options.mirror && caveats.size > 0 && [...caveats.values()].every(({ upstream }) => upstream === null)) {
    throw new DatasheetError(
      'bad-usage',
      'The mirror has none of the repositories. Give the folder that holds them, as OWNER/NAME.',
    );
  }
  if (caveats.size > 0) await save();
  if (faults.length > 0) {
    const message = `${counted(faults.length, 'project')} could not be audited (${faults[0]}). Run this again: what is done is kept in ${EVIDENCE_FILES.caveats}.`;
    throw new DatasheetError('network', message);
  }
  return { caveats: [...caveats.values()], rebuilt: await rebuildAfterEdit(given) };
}

async function auditProject(records: [Cited, ...Cited[]], config: Config, options: BuildOptions): Promise<Caveat[]> {
  const { maxFiles } = config.audit;
  const history = await historyOf(records, config, options).catch((error) => {
    if (!(error instanceof UpstreamError && (error.kind === 'missing' || error.kind === 'unreachable'))) throw error;
  });
  const head = await history?.head();
  const caveat = ({ id, project, digest }: Cited, found: Partial<Caveat> = {}): Caveat => ({
    ...{ id, flags: ['unreachable'], filesChanged: null, paths: {}, ...found },
    ...{ project, digest, upstream: head?.id ?? null, maxFiles },
  });
  if (!history || !head) return records.map((record) => caveat(record));

  const isDone = ({ digest }: Cited): boolean => {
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
  const [fates, changes] = await Promise.all([
    tracePaths(
      history,
      head,
      commits.map(({ id }) => id),
    ),
    changedFiles(history, commits),
  ]);
  const oneListing = pLimit(1);

  return Promise.all(
    todo.map(async ({ record, commit }) => {
      if (!commit) return caveat(record);
      const { module, testFile, paths: listed, subject = subjectOf(commit) } = record.role;
      const changed = changes.get(commit.id) ?? [];
      const file =
        module === undefined
          ? undefined
          : await moduleFile(module, changed, () => oneListing(() => history.files(commit.id)));
      const paths = Object.fromEntries(
        distinct([file ?? [], testFile ?? [], listed?.split('\n') ?? []].flat()).map((path) => [
          path,
          fates.of(commit.id, path),
        ]),
      );
      const wrong = [
        ...(module !== undefined && file === undefined ? ['module'] : []),
        ...(await mismatches(history, record, commit, file)),
      ];
      const applies: Partial<Record<Flag, boolean>> = {
        'large-change': changed.length > maxFiles,
        'merge-subject': MERGE_SUBJECT.test(subject.trim().split('\n')[0] ?? ''),
        'path-renamed': Object.values(paths).some((fate) => fate.startsWith('renamed:')),
        'path-gone': Object.values(paths).includes('gone'),
        'citation-mismatch': wrong.length > 0,
        shipped: fates.isShipped(commit.id),
      };
      return caveat(record, {
        flags: FLAGS.filter((flag) => applies[flag]),
        filesChanged: changed.length,
        paths,
        ...(wrong.length > 0 && { mismatches: wrong }),
      });
    }),
  );
}
