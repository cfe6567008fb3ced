import { memoized } from '../../../../dataset/storage/cache/memoized.ts';
import type { Obstacle, Prepared, Reference } from '../../../run/environment.ts';
import type { RunnerContext } from '../../../run/settings.ts';
import { IndexError } from '../../download/index-error.ts';
import { dayOf } from '../../toolchain/days.ts';
import { EnvironmentError, MachineError } from '../../toolchain/errors.ts';
import { dependencyNames } from '../manifest.ts';
import { buildScriptOf, hasCommittedBuild } from './build.ts';
import { type ChosenNode, chooseNodes } from './choose-nodes.ts';
import { isFinal, lacksBuild, lacksPackage } from './control.ts';
import { nodeEnvironment, type Setup } from './environment.ts';
import { Nodes } from './nodes.ts';
import { type Install, Installer } from './packages/installer.ts';
import { planInstall, unneededTools } from './packages/plan.ts';
import { type Project, readProjects } from './project.ts';
import type { NodeEnvironment, NodeEnvironments, NodeInterpreter } from './types.ts';

/** A fix, and how to try its tests. */
interface Trial {
  reference: Reference;
  projects: Project[];
  tryOut(environment: NodeEnvironment): Promise<Prepared>;
}

export function nodeEnvironments(context: RunnerContext): NodeEnvironments {
  const nodes = new Nodes(context.settings);
  const installer = new Installer(context);
  const noticeOnce = memoized(context.settings.onNotice, String);

  function obstacleOf(error: unknown): Obstacle {
    if (!(error instanceof EnvironmentError || error instanceof IndexError)) throw error;
    if (error instanceof MachineError || error instanceof IndexError)
      noticeOnce(`An environment of a commit's day cannot be built: ${error.message.replace(/\.$/, '')}.`);
    return { obstacle: error.message };
  }

  /** Installs each project's packages: only those that tests tend to need, or all with their scripts run on a Node. */
  async function* install(
    { reference, projects }: Trial,
    scriptsOn?: NodeInterpreter,
  ): AsyncGenerator<Obstacle, Install[]> {
    const [day, installs] = [dayOf(reference), [] as Install[]];
    for (const project of projects) {
      if (project.manifests.size === 1 && dependencyNames(project.root).length === 0) continue;
      const plan = planInstall(project, day, { isLean: !scriptsOn });
      try {
        installs.push(await installer.install(plan, day, scriptsOn));
      } catch (error) {
        if (!plan.lock || !(error instanceof EnvironmentError) || error instanceof MachineError) throw error;
        // Tests can still pass without the locked versions, but a failure then proves nothing.
        yield obstacleOf(error);
        installs.push(await installer.install({ ...plan, lock: undefined }, day, scriptsOn));
      }
    }
    if (installs.some(({ undated }) => undated.length > 0))
      yield { obstacle: 'the registry does not date its packages' };
    return installs;
  }

  /**
   * Offers environments on one Node. The first lacks the development tools. If a test may miss them, the next has every
   * package, with its install scripts run. If a module is still missing, the last builds the project. Returns the last.
   */
  async function* environmentsOn(
    trial: Trial,
    { node, isDecisive }: ChosenNode,
  ): AsyncGenerator<Prepared | Obstacle, Prepared> {
    const { reference, projects, tryOut } = trial;
    const day = reference.commit ? dayOf(reference) : null;
    const attempt = (more: Pick<Setup, 'installs' | 'build' | 'onBuildFailure'>): Promise<Prepared> =>
      tryOut(nodeEnvironment(context, { node, projects, day, ...more }));
    const build = buildScriptOf(projects);
    const needsBuild = ({ control }: Prepared): boolean =>
      build !== undefined && !isFinal(control) && lacksBuild(control, hasCommittedBuild(projects, reference.files));

    let installs = yield* install(trial);
    let last = await attempt({ installs });
    const withScripts = installs.flatMap(({ packages }) => packages.filter(({ scripts }) => scripts.length > 0));
    const suspects = [...projects.flatMap(unneededTools), ...withScripts.map(({ name }) => name)];
    const mayLack = suspects.length > 0 && !isFinal(last.control) && lacksPackage(last.control, suspects);
    if (mayLack || (suspects.length > 0 && needsBuild(last))) {
      yield { ...last, isProvisional: true };
      installs = yield* install(trial, node);
      last = await attempt({ installs });
    }
    if (needsBuild(last)) {
      yield { ...last, isProvisional: true };
      const failures: string[] = [];
      last = await attempt({ installs, build, onBuildFailure: (reason) => failures.push(reason) });
      if (failures[0]) yield { obstacle: failures[0] };
    }
    yield { ...last, isProvisional: !isDecisive };
    return last;
  }

  return {
    async *environments(reference, tryOut) {
      for (const command of nodes.named)
        if (!(await nodes.probe(command))) noticeOnce(`\`--node ${command}\` is not a Node that starts.`);
      const trial = { reference, projects: await readProjects(reference), tryOut };
      try {
        for await (const chosen of chooseNodes(nodes, reference, trial.projects)) {
          if (chosen instanceof EnvironmentError) yield obstacleOf(chosen);
          else if (isFinal((yield* environmentsOn(trial, chosen)).control)) return;
        }
      } catch (error) {
        yield obstacleOf(error);
      }
    },
    close: () => installer.close(),
  };
}
