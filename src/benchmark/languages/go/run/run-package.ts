// Runs the tests of one binary. A panic or an exit ends the whole process, so the tests that it loses are run again.

import { groupBy } from '../../../../dataset/text/order.ts';
import type { ReportedTest, TestOutcome } from '../../../run/environment.ts';
import type { Exit } from '../../../sandbox/limited-process.ts';
import { causeOfRun, NEEDS_NETWORK } from '../../toolchain/machine-causes.ts';
import { withoutPaths } from '../../toolchain/without-paths.ts';
import { LAST_TEST } from '../tests/written-tests.ts';
import { type ProcessReport, readEvents, type TestResult, withParents } from './events.ts';
import { machineCause, outcomeOf } from './failure.ts';
import type { SelectedTest } from './selection.ts';

export interface TestBinary {
  /** Starts the binary under `test2json`, to run the tests that match a pattern of `-run`. */
  start(pattern: string, env?: Record<string, string>): Promise<Exit & { stdout: string }>;
  secret: string;
  isReference: boolean;
  /** The top of the tree, as the tests see it. */
  root: string;
}

export interface PackageReport {
  tests: ReportedTest[];
  /** The process that a limit or the machine stopped. No test was run after it. */
  stopped?: Exit;
  output: string;
}

/** One argument may have 128 KiB. */
const MAX_NAMES = 800;
/** What Go's resolver prints, with GODEBUG=netdns=2, when it is asked for a host other than this one. */
const LOOKUP = /hostLookupOrder\((?!localhost\.?\)|\))/;

export async function runPackage(selected: SelectedTest[], binary: TestBinary): Promise<PackageReport> {
  const byName = new Map(selected.map((test) => [test.name, test]));
  const expected = new Set(byName.keys());
  const results = new Map<string, TestResult>();
  /** The outcomes of tests that have no result of their own. */
  const imposed = new Map<string, TestOutcome>();
  const wanted = groupBy(
    selected.flatMap((test) => test.wanted),
    ({ levels }) => levels.join('/'),
  );
  const subtests = [...wanted.keys()].filter((name) => !expected.has(name));
  let [pending, output] = [[...expected], ''];
  let stopped: Exit | undefined;

  while (pending.length > 0 && !stopped) {
    const batch = pending.filter((name) => parentOf(name) === parentOf(pending[0] ?? '')).slice(0, MAX_NAMES);
    const exit = await binary.start(patternFor(batch));
    const process = readEvents(exit.stdout, expected, binary.secret);
    output += process.output + exit.output;
    if (exit.exceeded || !exit.stdout || causeOfRun({ ...exit, output: '' }, [])) stopped = exit;
    for (const [name, result] of process.results) {
      const isCutOff = !result.status || (stopped && result.crash !== undefined);
      if (!isCutOff && results.get(name)?.status !== 'failed') results.set(name, result);
    }
    if (stopped) break;

    const failure = failureOfProcess(process, exit, binary);
    if (failure) for (const name of batch) imposed.set(name, failure);
    // Each process settles at least one name: all of its batch, or the one in which it ended.
    const hasMoreToRun = process.endedIn !== undefined && batch.some((name) => results.has(name));
    const cutShort = process.endedIn === undefined ? [] : withParents(process.endedIn);
    const lost = subtests.filter((name) => hasMoreToRun && withParents(name).some((each) => cutShort.includes(each)));
    const rest = pending.filter((name) => hasMoreToRun || !batch.includes(name));
    pending = [...new Set([...rest, ...lost])].filter((name) => !results.has(name));
  }

  const testOf = (name: string): SelectedTest => byName.get(name.split('/')[0] ?? '') as SelectedTest;
  const failed = [...results].filter(([, { status }]) => status === 'failed');
  const outcome = (name: string): TestOutcome | undefined => {
    const lineage = withParents(name);
    const forced = lineage.flatMap((each) => imposed.get(each) ?? [])[0];
    const nearest = lineage.find((each) => results.has(each));
    if (forced || nearest === undefined || (stopped && nearest !== name))
      return forced ?? (stopped && { status: 'not-run', why: 'the run was stopped before it ended' });
    // A subtest that never started shares the fate of a parent that failed or was skipped.
    const result = withSubtests(nearest, results.get(nearest) as TestResult, failed);
    return nearest !== name && result.status === 'passed'
      ? undefined
      : outcomeOf(result, { ...binary, name, file: testOf(name).file });
  };
  const tests = [...new Set([...results.keys(), ...expected, ...subtests])].flatMap((name): ReportedTest[] => {
    const { file } = testOf(name);
    const names = withParents(name).flatMap((each) => wanted.get(each)?.map(({ name }) => name) ?? []);
    const found = names.length > 0 ? outcome(name) : undefined;
    return found ? [{ id: `${file.path}::${name}`, file: file.path, names: [...new Set(names)], ...found }] : [];
  });
  if (binary.isReference && !stopped) await excuseLookups(tests, binary);
  return { tests, stopped, output };
}

/** Gives the outcome of all the tests of a process that failed outside them: in an `init`, or in `TestMain`. */
function failureOfProcess(
  { results, isComplete, output }: ProcessReport,
  { exitCode }: Exit,
  { isReference, root }: TestBinary,
): TestOutcome | undefined {
  const hasFailure =
    [...results.values()].some(({ status }) => status === 'failed') || output.includes(`FAIL: ${LAST_TEST}`);
  if (isComplete ? exitCode === 0 || hasFailure : results.size > 0) return undefined;
  const lines = output.split('\n').filter((line) => line.trim() && !/^(=== |--- |PASS$|FAIL$)/.test(line));
  const said = withoutPaths(lines.find((line) => /^(panic|fatal error): /.test(line)) ?? lines.at(-1) ?? '', root)
    .trim()
    .slice(0, 300);
  const why = `${isComplete ? 'the process failed after its tests' : 'the process ended before any test'}${said && `: ${said}`}`;
  const cause = machineCause(output, isReference);
  if (cause || isReference) return { status: 'not-run', why: cause ? `${cause} (${why})` : why };
  return {
    status: 'failed',
    why,
    observed: { line: null, error: said || why, compared: [], parameters: {}, variables: {} },
  };
}

/** A test that fails on the fix may have hidden the error of a request. It is run again, to see if it looks up a host. */
async function excuseLookups(tests: ReportedTest[], { start }: TestBinary): Promise<void> {
  const functionOf = ({ id, file }: ReportedTest): string => id.slice(file.length + 2).split('/')[0] ?? '';
  const failed = tests.filter(({ status }) => status === 'failed');
  for (const name of new Set(failed.map(functionOf))) {
    const { stdout, exceeded } = await start(patternFor([name]), { GODEBUG: 'netdns=2' });
    if (exceeded) return;
    for (const test of LOOKUP.test(stdout) ? failed : [])
      if (functionOf(test) === name) Object.assign(test, { status: 'not-run', why: `${NEEDS_NETWORK} (${test.why})` });
  }
}

/** A test that fails only through a subtest has printed nothing itself, and so is given its failed subtests' output. */
function withSubtests(name: string, own: TestResult, failed: [name: string, result: TestResult][]): TestResult {
  const prefix = `${name}/`;
  const subtests = own.status === 'failed' ? failed.filter(([other]) => other.startsWith(prefix)) : [];
  return { ...own, output: [...subtests.map(([, { output }]) => output), own.output].join('') };
}

/** Writes the `-run` pattern for tests that have the same parent, and for the test that ends every run. */
export function patternFor(names: string[]): string {
  const exactly = (choices: string[]): string =>
    `^(${choices.map((each) => each.replace(/[\\^$.|?*+()[\]{}]/g, '\\$&')).join('|')})$`;
  const parents = (names[0] ?? '').split('/').slice(0, -1);
  const levels = [...parents.map((parent) => [parent]), names.map((name) => name.split('/').at(-1) ?? '')];
  return `${levels.map(exactly).join('/')}|${exactly([LAST_TEST])}`;
}

function parentOf(name: string): string | undefined {
  return withParents(name)[1];
}
