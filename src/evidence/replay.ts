import type { TestResult } from '../model/evidence.ts';
import type { EnvironmentDescription } from '../runner/adapter.ts';
import { runPair } from '../runner/run-pair.ts';
import type { Runner } from '../runner/runner.ts';
import type { ScratchHistory } from '../upstream/scratch-history.ts';
import type { CitedRecord } from './cited.ts';
import { type Judgement, judge, skip } from './judge.ts';
import { recordPair } from './record-pair.ts';

export type Replayed = TestResult & Pick<EnvironmentDescription, 'packagesDate' | 'packages'>;

export const NO_ENVIRONMENT = { interpreter: null, packagesDate: null, packages: {} };

/**
 * Runs a record's tests in one environment after another, until one gives PASS. Otherwise the last FAIL stands, and
 * without one, a SKIP.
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

  const results: Replayed[] = [];
  let obstacle: string | undefined;
  for await (const run of runPair(runner, pair, selection)) {
    if (typeof run === 'string') {
      obstacle ??= run;
      continue;
    }
    const judged = unlessIncomplete(judge(run, selection.names, seconds), run.missingFiles, pair.changed);
    if (judged.verdict === 'PASS') return { ...judged, ...run.environment };
    results.push({ ...judged, ...run.environment });
  }

  const built = results.filter(({ packagesDate }) => packagesDate !== null);
  const [firstBuilt] = built;
  const result = built.findLast(isFail) ?? results.findLast(isFail) ?? firstBuilt ?? results[0];
  const stands = result ?? { ...skip('no Python here has pytest'), ...NO_ENVIRONMENT };
  const ofItsDay = obstacle ?? (firstBuilt && !built.includes(stands) ? firstBuilt.reason : undefined);
  return ofItsDay ? { ...stands, reason: `${stands.reason}. In an environment of its day, ${ofItsDay}` } : stands;
}

function isFail({ verdict }: Judgement): boolean {
  return verdict === 'FAIL';
}

/** A file that the clone lacks could be the cause of a FAIL, or of a PASS if it is one that the fix changed. */
function unlessIncomplete(judged: Judgement, missingFiles: string[], changed: string[]): Judgement {
  const missing = missingFiles.find((path) => judged.verdict === 'FAIL' || changed.includes(path));
  return missing === undefined ? judged : skip(`the clone lacks the contents of ${missing}`);
}
