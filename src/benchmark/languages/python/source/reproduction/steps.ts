// Divides a test's body into steps, and chooses those that show a failure.

import type { SyntaxNode } from '@lezer/common';
import { expressionsIn, type PythonFile } from '../syntax.ts';
import { type Check, checkOf } from './checks.ts';
import { affects, namesIn } from './dependencies.ts';

/** A simple statement, a definition or a check. */
export interface Step {
  node: SyntaxNode;
  check?: Check;
  /** The bodies of the loops and other blocks that it is in, outermost first. */
  blocks: SyntaxNode[];
}

const BLOCK = /^(?:For|While|If|With)Statement$/;
const MAX_LATER_CHECKS = 10;

export function stepsOf(file: PythonFile, body: SyntaxNode | null, blocks: SyntaxNode[] = []): Step[] {
  return (body?.getChildren('Statement') ?? []).flatMap((node) => {
    const check = checkOf(file, node);
    if (check || !BLOCK.test(node.name)) return { node, check, blocks };
    return node.getChildren('Body').flatMap((inner) => stepsOf(file, inner, [...blocks, inner]));
  });
}

/**
 * Chooses the failing step, the checks that it kept from being reached, and what they depend on. Those checks are demands
 * too, unless the project's tests made them before the fix: `isOld` says so. Also returns the names that the steps use.
 */
export function chooseSteps(
  file: PythonFile,
  steps: Step[],
  failing: Step | undefined,
  isOld: (step: Step) => boolean,
): { chosen: Step[]; names: Set<string> } {
  const later = steps
    .slice(failing ? steps.indexOf(failing) + 1 : 0)
    .filter((step) => step.check || isHelperCheck(file, step));
  // A step that raised an error is explained by the check that was to follow it.
  const demands = later.filter((step, index) => !isOld(step) || (index === 0 && !failing?.check));
  const wanted = [...(failing ? [failing] : []), ...demands.slice(0, MAX_LATER_CHECKS)];
  const names = new Set<string>();
  const chosen: Step[] = [];
  for (const step of steps
    .slice(0, wanted.length > 0 ? steps.indexOf(wanted.at(-1) as Step) + 1 : undefined)
    .reverse()) {
    const alias = step.check && step.node.getChild('as')?.nextSibling;
    const isSetUp = step.check
      ? names.has(file.text(alias))
      : !isHelperCheck(file, step) && affects(file, step.node, names);
    if (!wanted.includes(step) && !isSetUp) continue;
    chosen.unshift(step);
    // Whatever value a name had before this step replaces it does not matter.
    const isAssignment = step.node.name === 'AssignStatement' && step.blocks.length === 0;
    const target = isAssignment && step.node.firstChild?.name === 'VariableName' ? step.node.firstChild : alias;
    names.delete(file.text(target));
    const headers = step.blocks.flatMap(({ parent }) => expressionsIn(parent));
    const used = [step.node, ...headers].flatMap((node) => namesIn(file, node));
    for (const name of target ? used.toSpliced(used.indexOf(file.text(target)), 1) : used) names.add(name);
  }
  return { chosen, names };
}

/** Returns the line that opens a block. That of an `else` comes with those of the branches before it. */
export function headerOf(file: PythonFile, body: SyntaxNode): string {
  const statement = body.parent ?? body;
  const bodies = statement.getChildren('Body').filter(({ from }) => from <= body.from);
  return bodies
    .map(({ from }, index) => `${file.text({ from: bodies[index - 1]?.to ?? statement.from, to: from }).trim()}:`)
    .join(' ...\n');
}

function isHelperCheck(file: PythonFile, { node }: Step): boolean {
  return node.name === 'ExpressionStatement' && /^(?:[\w.]+\.)?_?(?:assert|check)\w*\(/.test(file.text(node));
}
