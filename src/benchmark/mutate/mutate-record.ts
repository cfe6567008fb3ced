import { parsePatch } from 'diff';
import type { Mutant } from '../../dataset/records/evidence.ts';
import { memoized } from '../../dataset/storage/cache/memoized.ts';
import { maskAddresses } from '../../dataset/text/addresses.ts';
import type { ScratchHistory } from '../../dataset/upstream/history.ts';
import type { CitedRecord } from '../audit/cited.ts';
import type { FixTrees } from '../run/fix-trees.ts';
import { prepare } from '../run/prepare.ts';
import type { Runner } from '../run/runner.ts';
import { FLIPPED, type Judgement, skip } from '../run/verdict.ts';
import { type Control, findControl } from '../verify/control.ts';
import { type RecordTrees, recordTrees } from '../verify/record-trees.ts';
import { chooseMutants } from './choose-mutants.ts';
import { fixedFiles } from './fixed-files.ts';
import { KillingTests } from './killing-tests.ts';
import { candidatesOf } from './make/candidates.ts';
import { inTurn, otherTestsRunner } from './other-tests.ts';
import { machineProblemIn, type RunMutant, type TriedMutant } from './outcome.ts';
import { mutantRunner } from './run-mutant.ts';

export interface Mutation {
  mutants: Mutant[];
  /** How many more parts the fix has. There was no room for them, or their diffs would quote an email address. */
  untriedParts?: number;
}

type Tried = Pick<Mutant, 'kind' | 'diff'> & TriedMutant;

interface Tests {
  run: RunMutant;
  /** Absent if the record has no tests. */
  killers?: KillingTests;
}

/** Makes a record's mutants, and runs its tests on them. Returns a verdict instead, if that cannot be done here. */
export async function mutateRecord(
  runner: Runner,
  history: ScratchHistory,
  record: CitedRecord,
  { perRecord, timeout }: { perRecord: number; timeout: number },
): Promise<Mutation | Judgement> {
  const trees = await recordTrees(history, record, { allowsNoTests: true });
  if ('verdict' in trees) return trees;
  const files = await fixedFiles(trees.fix, record);
  if ('verdict' in files) return files;
  const { mutationRules } = await trees.fix.language.reader();
  const candidates = candidatesOf(files, mutationRules);
  if (candidates.length === 0) return { mutants: [] };

  const paths = files.map(({ path }) => path);
  const hasTests = trees.selection.names.length > 0;
  const tests = await (hasTests ? withTests(runner, trees, timeout) : withoutTests(runner, trees.fix, paths));
  if ('verdict' in tests) return tests;

  const untried = new Set(candidates.filter(({ kind }) => kind === 'undone'));
  const tried = await chooseMutants<Tried>(candidates, perRecord, async (candidate, earlier) => {
    const [kind, diff] = [candidate.kind, candidate.diff()];
    if (machineProblemIn(earlier) !== undefined || diff === undefined) return undefined;
    untried.delete(candidate);
    const mutant = { tree: await history.applyPatch(trees.fix.reference.tree, diff), paths: pathsIn(diff) };
    const outcome = await tests.run(mutant);
    return outcome.status === 'does-not-compile' ? undefined : { kind, diff, ...mutant, outcome };
  });

  await tests.killers?.settle(tried, tests.run);
  const problem = machineProblemIn(tried);
  if (problem !== undefined) return skip(problem);

  const mutants = tried.map(({ kind, diff, outcome }): Mutant => {
    const killer = tests.killers?.killerIn(outcome);
    if (killer) return { kind, diff, killedBy: maskAddresses(killer.id) };
    return outcome.status === 'survived' ? { kind, diff, killedBy: null } : { kind, diff };
  });
  return { mutants, untriedParts: untried.size };
}

/** The record's own tests kill most mutants, so the others are run only on those that survive them. */
async function withTests(runner: Runner, trees: RecordTrees, timeout: number): Promise<Tests | Judgement> {
  const found = await findControl(runner, trees, timeout);
  if (found.verdict !== 'PASS') return found;
  const control = found as Control;
  const { prepared, selection, required: tests } = control;
  const { tree: fixed } = trees.fix.reference;
  const killers = new KillingTests(trees, control);
  const own = mutantRunner({ prepared, fixed, selection, tests, onFix: prepared.control, killers });
  const others = memoized(() => otherTestsRunner(trees, control, killers), String);
  return { killers, run: (mutant) => inTurn(mutant, [own, async () => (await others())(mutant)]) };
}

/** Without tests, a mutant is only compiled. It is frozen for the tests that a system may write. */
async function withoutTests(runner: Runner, fix: FixTrees, paths: string[]): Promise<Tests | Judgement> {
  const compiling = (mustCompile: string[]) => ({ files: [], names: [], mustCompile });
  const found = await prepare(runner, fix, compiling(paths), async ({ control }) => {
    const problem = control.doesNotCompile ? 'the fixed code does not compile' : control.problem;
    return problem ? skip(problem) : FLIPPED;
  });
  if (found.verdict !== 'PASS' || !('prepared' in found)) return found;
  const run: RunMutant = async (mutant) => {
    const report = await found.prepared.run(mutant.tree, compiling(mutant.paths));
    if (report.doesNotCompile) return { status: 'does-not-compile' };
    return { status: report.problem ? 'machine-problem' : 'no-result', reason: report.problem ?? 'it has no tests' };
  };
  return { run };
}

/** Lists the files that a mutant's diff changes. */
function pathsIn(diff: string): string[] {
  return parsePatch(diff).flatMap(({ newFileName }) => newFileName?.replace(/^b\//, '') ?? []);
}
