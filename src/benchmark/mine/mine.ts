import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Dataset, openDataset, requireRecords, resolveMirror, rootOf } from '../../dataset/open.ts';
import { projectKey } from '../../dataset/records/project.ts';
import { memoized } from '../../dataset/storage/cache/memoized.ts';
import { Decisions } from '../../dataset/storage/formats/decisions.ts';
import { asWriter } from '../../dataset/storage/write/as-writer.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { Retries } from '../../dataset/upstream/retries.ts';
import type { EditOptions } from '../../datasheet/for-benchmark.ts';
import { audit } from '../audit/audit.ts';
import type { CitedRecord } from '../audit/cited.ts';
import { LANGUAGES } from '../languages/table.ts';
import { clusterJob, type TestCluster } from '../run/cluster.ts';
import { type RunnerOptions, runnerSettings } from '../run/options.ts';
import { withRunner } from '../run/runner.ts';
import { clusterEvents } from './cluster-events.ts';
import {
  type Appended,
  CorpusAppender,
  fileToAppendTo,
  MAX_WAIT_MS,
  type NewRecord,
} from './corpus/corpus-appender.ts';
import { noteDeletedRecords } from './corpus/deleted-records.ts';
import { noteEarlierDecisions } from './corpus/earlier-decisions.ts';
import { type Exclusions, exclusionsOf } from './corpus/exclusions.ts';
import { requireMinable } from './corpus/require-minable.ts';
import { storeEvents } from './corpus/store-events.ts';
import { rememberTried, triedCommits } from './fixes/tried-commits.ts';
import { Funnel } from './funnel.ts';
import { noticeFilter } from './held-out/notice-filter.ts';
import { heldOutSplit } from './held-out/split.ts';
import { type MiningJob, type MiningTask, mineFixes, mineTickets } from './mine-projects.ts';
import { type MiningEvent, stepKey } from './outcome.ts';
import { type Project, projectsToMine } from './project-list.ts';
import { runSettings } from './run-settings.ts';
import { shareLimit } from './share-limit.ts';
import type { MiningClusterJob } from './spark-task.ts';
import { ticketsToUse } from './tickets/use.ts';

export interface MineOptions extends EditOptions, RunnerOptions {
  since?: string;
  /** Stop once this many records have been added. The projects share it evenly. */
  limit?: number;
  dryRun?: boolean;
  /** The path of a tracker's export. */
  tickets?: string;
  /** Mine by test, and take only the statements' text from the tickets. */
  tested?: boolean;
  /** Set under the Spark driver. */
  testCluster?: TestCluster;
}

export interface MiningResult {
  funnel: Funnel;
  /** The number of files in each new ticket record. */
  labelSizes: number[];
  /** The corpus file that got the public records. */
  file: string;
  /** The result of the closing audit and build. Absent after a dry run, and while the corpus has no record. */
  audited?: Awaited<ReturnType<typeof audit>>;
}

/** The `mine` command: appends the projects' fixes to the corpus as it finds them, audits them, and builds. It fills `funnel` as it goes. */
export async function mine(args: string[], rawOptions: MineOptions, funnel = new Funnel()): Promise<MiningResult> {
  const root = rootOf(rawOptions);
  const options = { ...rawOptions, mirror: resolveMirror(rawOptions) };
  const { dryRun = false } = options;
  const appender = new CorpusAppender(options);
  const open = async (): Promise<Dataset> => requireRecords(await openDataset(options), '`mine`');
  // Taking the lock finishes any append that a killed run left.
  const dataset = dryRun ? await open() : await asWriter(root, options, open);
  const { config } = dataset;
  const projects = await projectsToMine(args, config, root);
  const mined: MiningResult = { funnel, labelSizes: [], file: fileToAppendTo(dataset) };
  const { tickets, reports } = await ticketsToUse(root, options, config, projects.length);
  const known = await appender.known(dataset);
  await requireMinable(dataset, known);
  // An empty corpus that was built before may have lost its records, which the closing build reports.
  const wasEmpty = known.inCorpus.size === 0 && !dataset.lock;
  const decisions = (await Decisions.read(dataset.source)).requireReadable();
  const { onNote } = options;
  const sides = await heldOutSplit({
    root,
    config,
    known,
    decisions,
    usesConfigProjects: args.length === 0,
    dryRun,
    onNote,
  });
  const withEarlier = async (into: Decisions, now: Dataset): Promise<Exclusions> => {
    const records = await appender.known(now);
    await noteEarlierDecisions(into, now, records);
    await noteDeletedRecords(into, now, records);
    sides.note(into, records, []);
    return exclusionsOf(into, now.config, new Set(records.inCorpus), sides.secret);
  };
  const exclusions = dryRun ? await withEarlier(decisions, dataset) : await appender.edit(withEarlier);

  const shown = (notice: string): string => noticeFilter(projects.filter((each) => sides.mayBeHeldOut(each)))(notice);
  const report = (notice?: string): void =>
    options.onProgress?.({
      task: 'mine',
      ...funnel.progress(),
      total: projects.length,
      ...(notice && { notice: shown(notice) }),
    });
  const runnerOptions = { ...options, sandbox: options.sandbox && !dryRun };
  const settings = { ...runnerSettings(runnerOptions, LANGUAGES, root), onNotice: report };
  const trySettings = { ...config.mine, ...settings };
  const since = options.since ?? config.mine.since;
  const { tested, labelled } = runSettings(config, {
    ...settings,
    since,
    limit: options.limit,
    hasTickets: tickets !== undefined,
  });
  const append = (found: NewRecord[]): Promise<Appended[]> => {
    const records = found.map(({ project, record }) => ({
      project,
      record: { ...record, mine_settings: 'validator' in record ? tested : labelled },
    }));
    return dryRun ? appender.admit(dataset, decisions, sides, records) : appender.append(sides, records);
  };

  async function consume(events: AsyncIterable<MiningEvent>, limit = Infinity): Promise<void> {
    for await (const event of storeEvents(sides.assign(events, onNote), { append, limit })) {
      if ('outcome' in event && event.isSettled) rememberTried(root, event.project, event, trySettings);
      if ('outcome' in event && Array.isArray(event.record?.paths)) mined.labelSizes.push(event.record.paths.length);
      funnel.add(event, sides.isHeldOut(event.project));
      report();
    }
  }

  async function mineAll(eventsOf: (tasks: MiningTask[]) => AsyncIterable<MiningEvent>): Promise<void> {
    if (options.limit === undefined) return consume(eventsOf(tasks));
    const found = (): number => funnel.total('kept').all + funnel.total('candidate').all;
    await shareLimit(tasks, options.limit, async (task, share) => {
      const { name } = task.project;
      const before = found();
      await consume(eventsOf([{ ...task, done: funnel.of(name)?.outcomes.map(stepKey) ?? [] }]), share);
      const { hasEnded = true, isHeldOut } = funnel.of(name) ?? {};
      const notice = `${name} has its share of \`--limit\`, and goes on if another project leaves room.`;
      if (!hasEnded && !isHeldOut && found() !== options.limit) options.onProgress?.({ task: 'mine', done: 0, notice });
      return { taken: found() - before, hasEnded };
    });
  }

  const job: MiningJob = {
    config,
    options: { ...options, retries: new Retries(report, options.retryDelayMs) },
    since,
    known: new Set(known.keys),
    exclusions,
    reports,
    dryRun,
  };
  const tasks = projects.map((project) => ({ project, tried: triedCommits(root, project, trySettings) }));
  if (options.testCluster) {
    const noticeOnce = memoized(report, String);
    const own = { since: job.since, known: job.known, exclusions, dryRun, tickets, reports };
    const shared: MiningClusterJob = { ...clusterJob(job.config, job.options, settings), ...own };
    const replies = options.testCluster<MiningTask, MiningEvent[]>('mine', shared, tasks)[Symbol.asyncIterator]();
    const onNotices = (project: Project, notices: string[]): void => {
      if (!sides.isHeldOut(project)) for (const notice of notices) noticeOnce(notice);
    };
    await mineAll(clusterEvents(replies, onNotices)).finally(() => replies.return?.());
  } else if (tickets) await mineAll((some) => mineTickets(some, job, tickets));
  else await withRunner(settings, (runner) => mineAll((some) => mineFixes(some, job, runner)));
  options.onProgress?.({ task: 'mine', done: projects.length, total: projects.length });

  // Even with no new record, this notes the history of the projects that already had some.
  await append([]);
  const { all, heldOut } = funnel.total('kept');
  const isStillEmpty = wasEmpty && all === heldOut;
  if (dryRun || isStillEmpty || !existsSync(resolve(root, mined.file))) return mined;
  return { ...mined, audited: await auditNewRecords(projects, rawOptions) };
}

/** Audits the projects' records that have no caveat, which include those of a killed run, and builds. */
async function auditNewRecords(projects: Project[], options: MineOptions): Promise<MiningResult['audited']> {
  const listed = new Set(projects.map(({ name }) => projectKey(name)));
  const only = ({ project }: CitedRecord, hasCaveat: boolean): boolean => !hasCaveat && listed.has(projectKey(project));
  try {
    return await audit({ ...options, maxWaitMs: MAX_WAIT_MS, only });
  } catch (error) {
    if (!(error instanceof DatasheetError)) throw error;
    // The records stand, so the funnel is still reported.
    return { caveats: [], unaudited: [], loneModules: 0, rebuilt: error };
  }
}
