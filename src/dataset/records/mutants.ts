// What the outcomes of a record's mutants say about its tests.

import type { Mutant } from './evidence.ts';

/** Counts the mutants that have an outcome. */
export function countMutants(mutants: Mutant[]): Record<'run' | 'killed' | 'survived', number> {
  const run = mutants.filter(({ killedBy }) => killedBy !== undefined).length;
  const survived = mutants.filter(hasSurvived).length;
  return { run, killed: run - survived, survived };
}

export function hasSurvived({ killedBy }: Mutant): boolean {
  return killedBy === null;
}

/** Whether a mutant shows that a part of the fix can be undone unnoticed. */
export function isSurvivingPart(mutant: Mutant): boolean {
  return mutant.kind === 'undone' && hasSurvived(mutant);
}

/** The rule for the flag `weak-tests`. */
export function hasWeakTests(mutants: Mutant[]): boolean {
  const { killed, survived } = countMutants(mutants);
  return mutants.some(isSurvivingPart) || survived > killed;
}
