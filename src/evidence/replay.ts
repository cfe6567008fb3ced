import type { TestResult } from '../model/evidence.ts';
import type { EnvironmentDescription } from '../runner/adapter.ts';
import { runPair } from '../runner/run-pair.ts';
import type { Runner } from '../runner/runner.ts';
import type { ScratchHistory } from '../upstream/history.ts';
import type { CitedRecord } from './cited.ts';
import { fail, type Judgement, judge, skip } from './judge.ts';
import { recordPair } from './record-pair.ts';

export type Replayed = TestResult & Omit<EnvironmentDescription, 'interpreter'>;

interface Attempt {
  result: Replayed;
  /** How far the run got: the tests that it found, plus those that passed on the fix. */
  progress: number;
}

export const NO_ENVIRONMENT = { interpreter: null, packagesDate: null, packages: {}, undated: [] };
const ONLY_TESTS = 'the fix changes nothing but tests, so they failed on the parent by chance';
const NO_PYTEST = { result: { ...skip('no Python here has pytest'), ...NO_ENVIRONMENT } };

/**
 * Runs a record's tests in one environment after another, until one gives PASS. Otherwise the verdict is that of an
 * environment of the commit's day or, where none could be built or run as much, the machine's own.
 */
export async function replay(
  runner: Runner,
  history: ScratchHistory,
  record: CitedRecord,
  seconds: number,
): Promise<Replayed> {
  const cited = await recordPair(runner.adapter, history, record);
  if ('verdict' in cited) return { ...cited, ...NO_ENVIRONMENT };
  const { pair, selection } = cited;

  const attempts: Attempt[] = [];
  let obstacle: string | undefined;
  for await (const run of runPair(runner, pair, selection)) {
    if ('obstacle' in run) {
      obstacle ??= run.obstacle;
      continue;
    }
    let judged = unlessIncomplete(judge(run, selection.names, seconds), run.missingFiles, pair.changed);
    // Each environment is another chance for a flaky test, so a PASS that overturns a FAIL must hold twice.
    if (judged.verdict === 'PASS' && attempts.some(({ result }) => result.verdict === 'FAIL'))
      judged = judge(await run.repeat(selection, 0), selection.names, seconds);
    if (judged.verdict === 'PASS' && pair.before === pair.after) return { ...fail(ONLY_TESTS), ...run.environment };
    if (judged.verdict === 'PASS') return { ...judged, ...run.environment };
    const passed = run.tests.filter(({ after }) => after.status === 'passed').length;
    attempts.push({ result: { ...judged, ...run.environment }, progress: run.tests.length + passed });
  }

  const ofItsDay = furthest(attempts.filter(({ result }) => result.packagesDate !== null));
  const onMachine = furthest(attempts.filter(({ result }) => result.packagesDate === null));
  const machineStands =
    !ofItsDay || (onMachine && ofItsDay.result.verdict === 'SKIP' && ofItsDay.progress < onMachine.progress);
  const { result } = (machineStands ? onMachine : ofItsDay) ?? NO_PYTEST;
  if (machineStands) obstacle ??= ofItsDay?.result.reason;
  return obstacle ? { ...result, reason: `${result.reason}. In an environment of its day, ${obstacle}` } : result;
}

/** Picks the first of the runs that got furthest. A FAIL counts before a SKIP that got as far. */
function furthest(attempts: Attempt[]): Attempt | undefined {
  const rank = ({ result, progress }: Attempt): number => 2 * progress + Number(result.verdict === 'FAIL');
  return attempts.toSorted((a, b) => rank(b) - rank(a))[0];
}

/** A file that the clone lacks could be the cause of a FAIL or a SKIP, or of a PASS if it is one that the fix changed. */
function unlessIncomplete(judged: Judgement, missingFiles: string[], changed: string[]): Judgement {
  const missing = missingFiles.find((path) => judged.verdict !== 'PASS' || changed.includes(path));
  if (missing === undefined) return judged;
  return skip(`the clone lacks the contents of ${missing}${judged.verdict === 'PASS' ? '' : `, and ${judged.reason}`}`);
}
