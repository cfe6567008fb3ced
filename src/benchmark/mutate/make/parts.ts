// Decides which changes are parts of a fix. Undoing one must be able to alter what the code does, or it would survive any test.

import { isDeepStrictEqual } from 'node:util';
import type { Range } from '../../languages/syntax/tree.ts';
import { type Change, changesIn, type Scope } from './changes.ts';
import { type Edit, insertion, type Versions } from './edits.ts';
import { type Side, type SourceFile, type Statement, withNested } from './source-file.ts';

export interface Part {
  /** The edits that undo it. The first is where it lies. */
  undo: [Edit, ...Edit[]];
  /** Its code in the fixed file. Absent if it only deletes. */
  code?: Range;
}

export function partsOfFix(versions: Versions): Part[] {
  const changes = changesIn(versions);
  const deletions = changes.filter(({ after }) => !after);
  const written = changes.filter((change) => change.after && mayAlterBehaviour(versions, change));

  const parts = written.flatMap((change): Part[] => {
    const nearby = change.before ? [] : deletions.filter(({ scopes }) => scopes[0] === change.scopes[0]);
    // A statement that the fix has moved is moved back.
    const origins = nearby.filter(({ before }) => holds(change.after, before));
    if (origins.length > 0 && [change, ...origins].some(({ isInNeedlessElse }) => isInNeedlessElse)) return [];
    // One that lay deep in deleted code is not new, and has no place to move back to.
    if (origins.length === 0 && nearby.some(({ before }) => holds(before, change.after))) return [];
    if (origins.length === 0 && isRequired(versions.after, change)) return [];
    const undo = [...origins.map(({ undo }) => undo), ...neededBy(versions, change, deletions)];
    return [{ undo: [change.undo, ...undo], code: change.after }];
  });
  // Where the fix also writes code, what it deletes may only have become needless.
  const pureDeletions = deletions.filter(
    (deletion) =>
      !written.some(({ scopes }) => scopes[0] === deletion.scopes[0]) &&
      !changes.some(({ after }) => holds(after, deletion.before)) &&
      !isUnusedDefinition(versions, deletion),
  );
  const restored = pureDeletions.map((deletion) => restoring(versions, deletion, deletions));
  return [...parts, ...restored].sort((a, b) => a.undo[0].from - b.undo[0].from);
}

/**
 * Takes each deleted function, class or variable for a part. Most are dead code, so this is only for a fix that has no other
 * part, as when it deletes an override. A definition that the other deleted code names only served that code.
 */
export function deletedDefinitions(versions: Versions): Part[] {
  const deletions = changesIn(versions).filter(({ after }) => !after);
  const isRoot = ({ before: side }: Change): boolean => {
    const names = namesDefinedBy(versions.before, side);
    const isNamedBy = ({ before }: Change): boolean => names.some((name) => before?.tokens.includes(name));
    return names.length > 0 && !deletions.some((other) => other.before !== side && isNamedBy(other));
  };
  return deletions.filter(isRoot).map((deletion) => restoring(versions, deletion, deletions));
}

function restoring(versions: Versions, deletion: Change, deletions: Change[]): Part {
  return { undo: [deletion.undo, ...neededBy(versions, deletion, deletions)] };
}

/** Whether one side has a statement of the other, at any depth. */
function holds(outer: Side | undefined, inner: Side | undefined): boolean {
  const keys = new Set(withNested(outer?.statements ?? []).map(({ key }) => key));
  return inner?.statements.some(({ key }) => keys.has(key)) ?? false;
}

/** Whether a change adds a statement that the other code cannot do without. `mayAlterBehaviour` judges the imports. */
function isRequired({ rules, textOf }: SourceFile, { before, after }: Change): boolean {
  const [statement] = after?.statements ?? [];
  if (before || !statement || statement.from !== after?.from || statement.imports.length > 0) return false;
  return rules.isRequired?.(statement.node, textOf) ?? false;
}

function mayAlterBehaviour(versions: Versions, change: Change): boolean {
  const { before, after } = versions;
  const [statement, other] = change.after?.statements ?? [];
  if (statement && !other && statement.clauses.length === 0) {
    const used = namesIn(after, after.top, 'used');
    if (statement.imports.length > 0) {
      const old = new Set(importsIn(before).map(({ name, source }) => `${name} ${source}`));
      // An import that the code cannot do without is a part only where the old code lacked it, or had another.
      const needed = after.rules.isRequired?.(statement.node, after.textOf)
        ? namesIn(before, before.top, 'used')
        : used;
      return statement.imports.some(
        ({ name, source }) => used.has(name) && needed.has(name) && !old.has(`${name} ${source}`),
      );
    }
    const defined = [...namesIn(after, statement, 'defined')];
    const isTypeAlias = defined.some((name) => after.wordsOfAnnotations.has(name) && !used.has(name));
    if (isTypeAlias && change.scopes.length === 1) return false;
  }
  return !isRename(versions, change);
}

/** Whether the only difference is in names that the fix has replaced throughout a function or the file. */
function isRename(versions: Versions, { before, after, scopes }: Change): boolean {
  const isOnlyIn = (side: keyof Scope, name: string, scope: Scope): boolean => {
    const otherSide = side === 'before' ? 'after' : 'before';
    return (
      namesIn(versions[side], scope[side], 'defined').has(name) &&
      namesIn(versions[side], scope[side], 'used').has(name) &&
      !versions[otherSide].namesIn(scope[otherSide]).some(({ text }) => text === name)
    );
  };
  if (!before || before.tokens.length !== after?.tokens.length) return false;
  return before.tokens.every((old, index) => {
    const now = after.tokens[index] ?? '';
    return old === now || scopes.some((scope) => isOnlyIn('before', old, scope) && isOnlyIn('after', now, scope));
  });
}

function isUnusedDefinition({ before, after }: Versions, { before: side, scopes: [scope] }: Change): boolean {
  const used = namesIn(after, scope.after, 'used');
  return (side?.statements ?? []).every((statement) => {
    if (statement.declares || statement.imports.length > 0) return true;
    const defined = statement.clauses.length > 0 ? [] : [...namesIn(before, statement, 'defined')];
    return defined.length > 0 && !defined.some((name) => used.has(name));
  });
}

/** Restores the imports and definitions that a change's old code needs. Without them, any test that reached it would fail. */
function neededBy(versions: Versions, change: Change, deletions: Change[]): Edit[] {
  const { before, after } = versions;
  const imported = new Set(importsIn(after).map(({ name }) => name));
  const lostImports = before.top.statements.flatMap((statement) =>
    statement.imports
      .filter(({ name }) => !imported.has(name))
      .map(({ name, alone }) => ({
        names: [name],
        code: statement,
        undo: () => insertion(versions, alone ?? statement, after.top, after.top.statements[0]),
      })),
  );
  const lostDefinitions = deletions.flatMap(({ before: code, undo, scopes: [scope] }) => {
    if (!code || !change.scopes.includes(scope) || undo === change.undo) return [];
    const kept = namesIn(after, scope.after, 'defined');
    const names = namesDefinedBy(before, code).filter((name) => !kept.has(name) && !imported.has(name));
    return { names, code, undo: () => undo };
  });

  const lost = [...lostImports, ...lostDefinitions];
  const wanted = change.before ? namesIn(before, change.before, 'used') : new Set<string>();
  // The loop also visits the names that it adds to the set.
  for (const name of wanted)
    for (const { code } of lost.filter(({ names }) => names.includes(name)))
      for (const further of namesIn(before, code, 'used')) wanted.add(further);
  const edits = lost.filter(({ names }) => names.some((name) => wanted.has(name))).map(({ undo }) => undo());
  // One statement may import several of the names.
  return edits.filter((edit, index) => !edits.slice(0, index).some((earlier) => isDeepStrictEqual(earlier, edit)));
}

function namesDefinedBy(file: SourceFile, side: Side | undefined): string[] {
  return (side?.statements ?? []).flatMap(
    (statement) => statement.declares?.split('.').at(-1) ?? [...namesIn(file, statement, 'defined')],
  );
}

function namesIn(file: SourceFile, range: Range, how: 'defined' | 'used'): Set<string> {
  const names = file.namesIn(range).filter(({ isDefinition }) => isDefinition === (how === 'defined'));
  return new Set(names.map(({ text }) => text));
}

function importsIn({ top }: SourceFile): Statement['imports'] {
  return withNested(top.statements).flatMap(({ imports }) => imports);
}
