import { applyPatch } from 'diff';
import { candidatesOf } from '../../src/benchmark/mutate/make/candidates.ts';

/** Gives two functions that list the whole text of each mutant of a fix: of the undone parts, and of the small changes. */
export function mutantsBy(rules) {
  const mutantsOf = (isUndone) => (before, after, own?) =>
    candidatesOf([{ path: 'file', before, after, own }], rules)
      .filter(({ kind }) => (kind === 'undone') === isUndone)
      .map(({ diff }) => applyPatch(after, diff()));
  return { undone: mutantsOf(true), changed: mutantsOf(false) };
}
