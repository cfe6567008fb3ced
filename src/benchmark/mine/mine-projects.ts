// Mines projects into a stream of events. Nothing here reads or writes the dataset, so it can run on another machine.

import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import type { Config } from '../../dataset/config/config.ts';
import type { BuildOptions } from '../../dataset/report/api.ts';
import { DatasheetError, hasCode, messageOf } from '../../dataset/text/failure.ts';
import { listed } from '../../dataset/text/phrases.ts';
import { type Ancestry, ancestryOf } from '../../dataset/upstream/ancestry.ts';
import type { Retries } from '../../dataset/upstream/retries.ts';
import { commitKey } from '../../datasheet/for-benchmark.ts';
import { projectLanguage } from '../languages/choose.ts';
import type { Runner } from '../run/runner.ts';
import { type Exclusions, recordExcluder, sharedCommits, whyExcluded } from './corpus/exclusions.ts';
import { findCandidates } from './fixes/candidates.ts';
import { tryCandidate } from './fixes/try-candidate.ts';
import { type OpenProject, openProject } from './open-project.ts';
import { type CommitOutcome, type MiningEvent, type Opened, stepKey } from './outcome.ts';
import type { Project } from './project-list.ts';
import { readAhead } from './read-ahead.ts';
import { matchTickets } from './tickets/match.ts';
import { mentionFinder } from './tickets/mentions.ts';
import type { Ticket } from './tickets/read.ts';
import { ticketRecord } from './tickets/record.ts';

/** One project to mine. It is plain data. */
export interface MiningTask {
  project: Project;
  /** The commits that an earlier run has settled. */
  tried: string[];
  /** The `stepKey` of each outcome that this run has had already, before it paused the project at its share of a limit. */
  done?: string[];
}

/** What is the same for every project of a run. */
export interface MiningJob {
  config: Config;
  options: BuildOptions & { retries: Retries };
  since?: string;
  /** The keys of the records that the dataset had when mining began. */
  known: ReadonlySet<string>;
  exclusions: Exclusions;
  /** The tickets whose text goes into the statements of tested records. */
  reports?: Ticket[];
  dryRun: boolean;
}

/** The work that leads to one outcome. */
interface Step extends Pick<CommitOutcome, 'commit' | 'ticket'> {
  run(): Promise<Omit<CommitOutcome, 'commit'>>;
}

type Planner = (
  task: MiningTask,
  opened: OpenProject,
) => Promise<{ commits: number; language?: string; steps: Step[] }>;

/** How many projects are fetched ahead of the one being mined. */
const PROJECTS_AHEAD = 2;
/** How many outcomes may wait behind a slow one. They are lost if the command is killed. */
const STEPS_AHEAD = 64;
/** A step that runs no tests mostly waits for git, which is kept busy by this many. */
const DRY_STEPS_AT_ONCE = 32;

/** Mines the commits whose tests flip. */
export function mineFixes(tasks: MiningTask[], job: MiningJob, runner: Runner): AsyncIterable<MiningEvent> {
  return runSteps(tasks, job, async ({ project, tried }, { history, head, licenseAt }) => {
    const scratch = history.withScratch(runner.scratch, {
      project: project.name,
      url: project.url,
      config: job.config,
      ...job.options,
    });
    const { commits, languages, screened } = await findCandidates(history, {
      since: job.since,
      maxFiles: job.config.audit.maxFiles,
    });
    const language =
      screened.length > 0 ? listed(languages, { joiner: 'or' }) : await projectLanguage(await history.files(head));
    const ticketsIn = job.reports && mentionFinder(job.reports, project.name);
    const context = { ticketsIn, ...job.config.mine, ...job, project, history, scratch, licenseAt, runner };
    const settled = new Set(tried);
    const steps = screened.map(
      (each): Step => ({
        commit: each.commit,
        async run() {
          if ('dropped' in each) return { outcome: each.dropped };
          return settled.has(each.commit) ? { outcome: 'tried-before' } : tryCandidate(context, each.candidate);
        },
      }),
    );
    return { commits, language, steps };
  });
}

/** Mines the commits that mention each ticket. It runs no code. */
export function mineTickets(tasks: MiningTask[], job: MiningJob, tickets: Ticket[]): AsyncIterable<MiningEvent> {
  return runSteps(tasks, job, async ({ project }, { history, licenseAt }) => {
    const matches = await matchTickets(history, tickets, job.since, project.name);
    const steps = matches.map((match): Step => {
      const commit = match.commits.at(-1)?.id ?? '';
      return {
        commit,
        ticket: match.ticket.id,
        async run() {
          if (match.isReverted) return { outcome: 'reverted' };
          const license = await licenseAt(commit, match.paths);
          if ('refused' in license) return { outcome: 'license', reason: license.refused };
          return {
            outcome: 'kept',
            record: ticketRecord({ project: project.name, url: project.url, ...license, match }),
          };
        },
      };
    });
    return { commits: new Set(matches.flatMap(({ commits }) => commits.map(({ id }) => id))).size, steps };
  });
}

/** Runs the steps of all projects on every core, and yields their events in an order that timing does not change. */
function runSteps(tasks: MiningTask[], job: MiningJob, plan: Planner): AsyncIterable<MiningEvent> {
  const { exclusions } = job;
  const isExcluded = recordExcluder(exclusions);

  async function open(task: MiningTask): Promise<{ opened: Opened; ancestry?: Ancestry; steps: Step[] }> {
    let ancestry: Ancestry | undefined;
    const unmined = (status: 'refused' | 'failed', reason: string): Awaited<ReturnType<typeof open>> => ({
      opened: { status, reason },
      ancestry,
      steps: [],
    });
    try {
      const byName = whyExcluded(exclusions, task.project);
      if (byName) return unmined('refused', byName);
      const project = await openProject(task.project, job.config, job.options);
      if ('refused' in project) return unmined('refused', project.refused);
      ancestry = await ancestryOf(project.history);
      const byHistory = whyExcluded(exclusions, task.project, ancestry?.parents.keys());
      if (byHistory) return unmined('refused', byHistory);

      const shared = ancestry && sharedCommits(exclusions, task.project, ancestry);
      const staysOut = ({ commit, ticket }: Step): boolean =>
        shared?.has(commit) || (ticket === undefined && isExcluded([commitKey(commit)]));
      const run: Step['run'] = async () => ({ outcome: 'excluded' });
      const { steps, ...found } = await plan(task, project);
      const done = new Set(task.done);
      return {
        opened: { status: 'mined', ...found, steps: steps.length },
        ancestry,
        steps: steps
          .filter((step) => !done.has(stepKey(step)))
          .map((step) => (staysOut(step) ? { ...step, run } : step)),
      };
    } catch (error) {
      return unmined('failed', reasonOf(error));
    }
  }

  async function* work(): AsyncIterable<() => Promise<MiningEvent>> {
    const opening = readAhead(tasks, PROJECTS_AHEAD, async (task) => ({ ...task, ...(await open(task)) }));
    for await (const { project, opened, ancestry, steps } of opening) {
      yield async () => ({ project, opened, ancestry });
      for (const { run, ...about } of steps) {
        const failed = (error: unknown): Omit<CommitOutcome, 'commit'> => ({
          outcome: 'error',
          reason: reasonOf(error),
        });
        yield async () => ({ project, ...about, ...(await run().catch(failed)) });
      }
    }
  }

  // More steps than cores are under way, so that one which waits for git or a download leaves no core idle.
  const limit = pLimit(job.dryRun ? DRY_STEPS_AT_ONCE : availableParallelism() + 1);
  const events = readAhead(work(), STEPS_AHEAD, (next, isStopped) => limit(() => (isStopped() ? undefined : next())));
  // A step is passed over only once nothing more is being read.
  return events as AsyncIterable<MiningEvent>;
}

/** Whatever one project causes, it does not stop the others. A fault of this machine ends the command. */
function reasonOf(error: unknown): string {
  if (error instanceof DatasheetError || hasCode(error, 'ENOSPC')) throw error;
  return messageOf(error);
}
