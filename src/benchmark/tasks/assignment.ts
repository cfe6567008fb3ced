// What a task of each kind hands out.

import type { CitedRecord } from '../audit/cited.ts';
import type { Statement } from '../audit/fairness/statement.ts';
import type { Prepared } from '../run/environment.ts';
import { findFlip } from '../run/flip-rule.ts';
import type { Runner } from '../run/runner.ts';
import { type Judgement, judgeComparison, skip } from '../run/verdict.ts';
import type { RecordTrees } from '../verify/record-trees.ts';
import { problemStatement, taskPage, testsPage, testsStatement } from './statement.ts';
import { findTestsEnvironment } from './tests-environment.ts';
import { testsTask } from './tests-task.ts';

export interface Assignment {
  /** The commit or tree of `repo/`. */
  tree: string;
  statement: string;
  /** Writes `TASK.md`. `examples` are commands to show with `run`. */
  page(statement: string, examples: string[]): string;
  /** The environment for `run`, and whether the record can be graded in it. */
  found: Judgement & { prepared?: Prepared };
}

/** Chooses the environment as `verify` does. */
export async function fixAssignment(
  runner: Runner,
  { fix, base, selection }: RecordTrees,
  record: CitedRecord,
  seconds: number,
  stated: Statement | undefined,
): Promise<Assignment | Judgement> {
  if (!stated) return skip('the record has no `problem_statement`, spec or subject to state its problem');
  const found = await findFlip(runner, fix, selection, (comparison) =>
    judgeComparison(comparison, selection.names, { ...fix.language.words, brokenName: fix.brokenName, seconds }),
  );
  return { tree: base, statement: await problemStatement(stated, record, fix.reference), page: taskPage, found };
}

/** Uses none of the record's own words, since they may describe the bug. */
export async function testsAssignment(
  runner: Runner,
  trees: RecordTrees,
  record: CitedRecord,
  seconds: number,
): Promise<Assignment | Judgement> {
  const task = await testsTask(trees, record);
  if ('verdict' in task) return task;
  const found = await findTestsEnvironment(runner, trees, task, seconds);
  return { tree: task.tree, statement: testsStatement(task.target), page: testsPage, found };
}
