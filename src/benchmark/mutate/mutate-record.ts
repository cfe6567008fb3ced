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
import { candidatesOf } from './make/candidates.ts';
import { inTurn, otherTestsRunner } from './other-tests.ts';
import { mutantRunner, type RunMutant } from './run-mutant.ts';

export interface Mutation {
  mutants: Mutant[];
  /** How many more parts the fix has. There was no room for them, or their diffs would quote an email address. */
  untriedParts?: number;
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
  const run = await (hasTests ? withTests(runner, trees, timeout) : withoutTests(runner, trees.fix, paths));
  if ('verdict' in run) return run;

  let problem: string | undefined;
  const untried = new Set(candidates.filter(({ kind }) => kind === 'undone'));
  const mutants = await chooseMutants(candidates, perRecord, async (candidate): Promise<Mutant | undefined> => {
    const [kind, diff] = [candidate.kind, candidate.diff()];
    if (problem !== undefined || diff === undefined) return undefined;
    untried.delete(candidate);
    const outcome = await run({ tree: await history.applyPatch(trees.fix.reference.tree, diff), paths: pathsIn(diff) });
    if (outcome.status === 'machine-problem') problem = outcome.reason;
    if (outcome.status === 'does-not-compile') return undefined;
    if (outcome.status === 'killed') return { kind, diff, killedBy: maskAddresses(outcome.killedBy) };
    return outcome.status === 'survived' ? { kind, diff, killedBy: null } : { kind, diff };
  });
  return problem === undefined ? { mutants, untriedParts: untried.size } : skip(problem);
}

/** The record's own tests kill most mutants, so the others are run only on those that survive them. */
async function withTests(runner: Runner, trees: RecordTrees, timeout: number): Promise<RunMutant | Judgement> {
  const found = await findControl(runner, trees, timeout);
  if (found.verdict !== 'PASS') return found;
  const control = found as Control;
  const { prepared, selection, required: tests } = control;
  const { tree: fixed } = trees.fix.reference;
  const own = mutantRunner({ prepared, fixed, selection, tests, onFix: prepared.control });
  const others = memoized(() => otherTestsRunner(trees, control), String);
  return (mutant) => inTurn(mutant, [own, async () => (await others())(mutant)]);
}

/** Without tests, a mutant is only compiled. It is frozen for the tests that a system may write. */
async function withoutTests(runner: Runner, fix: FixTrees, paths: string[]): Promise<RunMutant | Judgement> {
  const compiling = (mustCompile: string[]) => ({ files: [], names: [], mustCompile });
  const found = await prepare(runner, fix, compiling(paths), async ({ control }) => {
    const problem = control.doesNotCompile ? 'the fixed code does not compile' : control.problem;
    return problem ? skip(problem) : FLIPPED;
  });
  if (found.verdict !== 'PASS' || !('prepared' in found)) return found;
  return async (mutant) => {
    const report = await found.prepared.run(mutant.tree, compiling(mutant.paths));
    if (report.doesNotCompile) return { status: 'does-not-compile' };
    return { status: report.problem ? 'machine-problem' : 'no-result', reason: report.problem ?? 'it has no tests' };
  };
}

/** Lists the files that a mutant's diff changes. */
function pathsIn(diff: string): string[] {
  return parsePatch(diff).flatMap(({ newFileName }) => newFileName?.replace(/^b\//, '') ?? []);
}
