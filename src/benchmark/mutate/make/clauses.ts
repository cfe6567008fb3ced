// The clauses of a compound statement, such as the branches of an `if`.

import type { Range } from '../../languages/syntax/tree.ts';
import type { MutationRules } from '../../run/mutation-rules.ts';
import { ALIKE, align, type Step, similarity } from './align.ts';
import { type Clause, type Side, type Statement, sideOf } from './source-file.ts';

/** Matches the clauses of two versions. Two may always be paired if they have the same keyword, or are both the first. */
export function alignClauses(old: Statement, now: Statement): Step<Clause>[] {
  return align(old.clauses, now.clauses, (a, b) => {
    const [isOldFirst, isNewFirst] = [a === old.clauses[0], b === now.clauses[0]];
    const headers = similarity(a.header, b.header);
    if (isOldFirst !== isNewFirst && headers < ALIKE) return 0;
    const blocks = similarity(sideOf(a.block.statements).tokens, sideOf(b.block.statements).tokens);
    return headers + blocks + (a.keyword.text === b.keyword.text || (isOldFirst && isNewFirst) ? ALIKE : 0);
  });
}

/** The text without which a statement lacks a clause. For one that `isLeading`, the next clause takes its keyword. */
export function spanOf({ clauses }: Statement, clause: Clause, isLeading: boolean): Range {
  const [previous, next] = [clauses[clauses.indexOf(clause) - 1], clauses[clauses.indexOf(clause) + 1]];
  if (isLeading) return { from: clause.keyword.to, to: next?.keyword.to ?? clause.to };
  return { from: previous?.to ?? clause.from, to: clause.to };
}

export function headerOf({ keyword, header, block }: Clause, withoutKeyword: boolean): Side {
  const tokens = withoutKeyword ? header : [keyword.text, ...header];
  return { from: withoutKeyword ? keyword.to : keyword.from, to: block.from, statements: [], tokens };
}

/** Whether a clause's code would do the same after its `if` statement, because every earlier branch jumps away. */
export function isNeedlessElse({ jumps }: MutationRules, { clauses }: Statement, clause: Clause): boolean {
  const earlier = clauses.slice(0, clauses.indexOf(clause));
  const jumpsAway = ({ block }: Clause): boolean => jumps.includes(block.statements.at(-1)?.node.name ?? '');
  return earlier[0]?.keyword.text === 'if' && earlier.every(jumpsAway);
}
