// Compares two versions of a file statement by statement, and works out the edit that takes back each difference.

import { isDeepStrictEqual } from 'node:util';
import { diffArrays } from 'diff';
import type { Range } from '../../languages/syntax/tree.ts';
import type { BeforeAndAfter } from '../../run/source-reader.ts';
import { ALIKE, align, best, type Step, similarity } from './align.ts';
import { alignClauses, headerOf, isNeedlessElse, spanOf } from './clauses.ts';
import { type Edit, insertion, oldText, removal, replacement, type Versions } from './edits.ts';
import { type Block, type Clause, encloses, type Side, type Statement, sideOf } from './source-file.ts';

/** Where a function, a class or the whole file lies in each version. */
export type Scope = BeforeAndAfter<Range>;

export interface Change {
  /** Takes the change back. */
  undo: Edit;
  /** The code that the old version has in its place. Absent if the fix only adds. */
  before?: Side;
  /** The code that the fix has. Absent if it only deletes. */
  after?: Side;
  /** What it lies in, innermost first. */
  scopes: [Scope, ...Scope[]];
  /** Set if the code lies in an `else` that only one version has, and that makes no difference. */
  isInNeedlessElse?: boolean;
}

type Context = Versions & Pick<Change, 'scopes'>;

/** How similar two functions or classes of different names must be to count as versions of one. */
const RENAMED = 0.7;

export function changesIn(versions: Versions): Change[] {
  const [before, after] = [versions.before.top, versions.after.top];
  return inBlock({ ...versions, scopes: [{ before, after }] }, before.statements, after);
}

function inBlock(context: Context, olds: Statement[], block: Block): Change[] {
  const news = block.statements;
  const [oldIds, newIds] = [idsOf(olds), idsOf(news)];
  const changes: Change[] = [];
  let [i, j] = [0, 0];
  let gap: Step<Statement> = { removed: [], added: [] };
  for (const { added, removed, value } of [
    ...diffArrays(oldIds, newIds),
    { added: false, removed: false, value: [] },
  ]) {
    if (!added && !removed) {
      for (const step of align(gap.removed, gap.added, likeness)) {
        changes.push(...unpaired(context, step, block, step.pair?.[1] ?? news[j]));
        if (step.pair) changes.push(...inPair(context, ...step.pair));
      }
      gap = { removed: [], added: [] };
    }
    for (const id of value) {
      const [old, now] = [added ? undefined : olds[i++], removed ? undefined : news[j++]];
      // A function that has moved within its block is still the same one.
      const earlier = old ?? (now?.declares ? olds[oldIds.indexOf(id)] : undefined);
      if (earlier && now) changes.push(...inPair(context, earlier, now));
      else if (now) gap.added.push(now);
      else if (old && !(old.declares && newIds.includes(id))) gap.removed.push(old);
    }
  }
  return changes;
}

/** A function is known by its name, and by how many of that name came before it. Any other statement is known by its code. */
function idsOf(statements: Statement[]): string[] {
  const counts = new Map<string, number>();
  return statements.map(({ declares, key }) => {
    if (declares === undefined) return key;
    counts.set(declares, (counts.get(declares) ?? 0) + 1);
    return `${declares} ${counts.get(declares)}`;
  });
}

function likeness(old: Statement, now: Statement): number {
  if (kindOf(old) !== kindOf(now) || encloses(now, old) || encloses(old, now)) return 0;
  const shared = similarity(old.tokens, now.tokens);
  return shared >= (now.declares ? RENAMED : ALIKE) ? shared : 0;
}

function kindOf({ declares, imports, clauses }: Statement): 'declaration' | 'import' | 'compound' | 'simple' {
  if (declares) return 'declaration';
  if (imports.length > 0) return 'import';
  return clauses.length > 0 ? 'compound' : 'simple';
}

/** Each removed statement is taken to be replaced by the added one that is most like it, such as a `try` around it. */
function unpaired(context: Context, { removed, added }: Step<Statement>, block: Block, next?: Statement): Change[] {
  const { scopes } = context;
  const isPlain = (statement: Statement): boolean => ['simple', 'compound'].includes(kindOf(statement));
  const successors = removed.map((old) => {
    const isNested = (now: Statement): boolean => encloses(now, old) || encloses(old, now);
    const possible = added.filter((now) => !now.declares && (isNested(now) || (isPlain(old) && isPlain(now))));
    return best(possible, (now) => Number(isNested(now)) + similarity(old.tokens, now.tokens));
  });
  const deletions = removed
    .filter((_, index) => !successors[index])
    .map((old) => ({ undo: insertion(context, old, block, added[0] ?? next), before: sideOf([old]), scopes }));

  const others = added.flatMap((now): Change[] => {
    const olds = removed.filter((_, index) => successors[index] === now);
    if (olds.length === 0) return removed.some((old) => encloses(old, now)) ? [] : additions(context, now, block);
    // Where the fix took away a statement around others, that statement replaces them all.
    const after = sideOf(added.filter((each) => each === now || olds.some((old) => encloses(old, each))));
    const before = sideOf(olds);
    const sharedWith = ({ block }: Clause): number => similarity(before.tokens, sideOf(block.statements).tokens);
    const wrapping = best(now.clauses, sharedWith);
    const inside = (olds.some((old) => encloses(old, now)) ? [] : now.clauses).flatMap((clause) =>
      inBlock(context, clause === wrapping && sharedWith(clause) >= ALIKE ? olds : [], clause.block),
    );
    return [{ undo: replacement(context, after, olds), before, after, scopes }, ...inside.filter(({ after }) => after)];
  });
  return [...deletions, ...others];
}

function additions(context: Context, now: Statement, block: Block): Change[] {
  const own = { undo: removal(context.after, now, block), after: sideOf([now]), scopes: context.scopes };
  if (!now.declares) return [own, ...addedIn(context, now.clauses)];
  const scope = { before: { from: 0, to: 0 }, after: now };
  const inner: Context = { ...context, scopes: [scope, ...context.scopes] };
  return [own, ...now.clauses.flatMap((clause) => inBlock(inner, [], clause.block))];
}

/** Lists the statements of added clauses. Removing the only one would be much the same as removing what holds it. */
function addedIn(context: Context, clauses: Clause[]): Change[] {
  const [only, other] = clauses.flatMap(({ block }) => block.statements);
  if (only && !other) return addedIn(context, only.clauses);
  return clauses.flatMap(({ block }) => inBlock(context, [], block));
}

function inPair(outer: Context, old: Statement, now: Statement): Change[] {
  if (old.key === now.key) return [];
  const context: Context = now.declares ? { ...outer, scopes: [{ before: old, after: now }, ...outer.scopes] } : outer;
  const { scopes, after: file } = context;
  const steps = alignClauses(old, now);
  if (steps.length === 1 || !isDeepStrictEqual(old.tail, now.tail))
    return [{ undo: replacement(context, now, [old]), before: sideOf([old]), after: sideOf([now]), scopes }];

  return steps.flatMap(({ removed, added, pair }, index) => {
    const [, previous] = steps[index - 1]?.pair ?? [];
    const at = previous?.to ?? (now.clauses[0] as Clause).keyword.to;
    const deletions = removed.map((clause) => ({
      undo: { from: at, to: at, text: oldText(context, spanOf(old, clause, !previous), now.from, old.from) },
      before: { ...sideOf(clause.block.statements), from: clause.from, to: clause.to },
      scopes,
      isInNeedlessElse: isNeedlessElse(file.rules, old, clause),
    }));
    const newClauses = added.flatMap((clause) => {
      const after = { ...sideOf(clause.block.statements), from: clause.from, to: clause.to };
      const own: Change = { undo: { ...spanOf(now, clause, !previous), text: '' }, after, scopes };
      const isInNeedlessElse = isNeedlessElse(file.rules, now, clause);
      return [own, ...addedIn(context, [clause])].map((change) => ({ ...change, isInNeedlessElse }));
    });
    if (!pair) return [...deletions, ...newClauses];
    const [oldClause, newClause] = pair;
    // A clause that became the first, or is no longer that, has to have another keyword.
    const keepsKeyword = (oldClause === old.clauses[0]) !== (newClause === now.clauses[0]);
    const [before, after] = [headerOf(oldClause, keepsKeyword), headerOf(newClause, keepsKeyword)];
    const header = isDeepStrictEqual(before.tokens, after.tokens)
      ? []
      : [{ undo: replacement(context, after, [before]), before, after, scopes }];
    return [...deletions, ...newClauses, ...header, ...inBlock(context, oldClause.block.statements, newClause.block)];
  });
}
