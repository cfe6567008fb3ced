import type { Reference } from '../../../run/environment.ts';
import { dayOf } from '../../toolchain/days.ts';
import { EnvironmentError } from '../../toolchain/errors.ts';
import { isInRange, majorOf, majorOfDay, nodeRequirement } from './node-versions.ts';
import type { Nodes } from './nodes.ts';
import type { Project } from './project.ts';
import type { NodeInterpreter } from './types.ts';

export interface ChosenNode {
  node: NodeInterpreter;
  /** Whether a failure on it can count against a record: it is that of the commit's day, or the user named it. */
  isDecisive: boolean;
}

/** Yields the machine's Node if the project allows it, and then one of the commit's day, or why that cannot be had. */
export async function* chooseNodes(
  nodes: Nodes,
  reference: Reference,
  projects: Project[],
): AsyncIterable<ChosenNode | EnvironmentError> {
  if (nodes.named.length > 0) {
    for await (const node of nodes.all()) yield { node, isDecisive: true };
    return;
  }
  const requirement = nodeRequirement(projects);
  const onMachine = async (major?: number): Promise<NodeInterpreter | undefined> => {
    for await (const node of nodes.all())
      if (isInRange(node, requirement) && (major === undefined || majorOf(node) === major)) return node;
    return undefined;
  };
  const major = majorOfDay(requirement, dayOf(reference));
  const first = await onMachine(requirement.pinned);
  if (first) {
    const isDecisive = !reference.commit || majorOf(first) === major;
    yield { node: first, isDecisive };
    if (isDecisive) return;
  }
  try {
    yield { node: (await onMachine(major)) ?? (await nodes.installed(major)), isDecisive: true };
  } catch (error) {
    if (!(error instanceof EnvironmentError)) throw error;
    yield error;
    // Without the pinned version, tests can still pass on another that `engines` allows.
    const substitute = !first && (await onMachine());
    if (substitute) yield { node: substitute, isDecisive: false };
  }
}
