import type { Prepared, TestSelection } from './environment.ts';
import type { Runnable, Runner } from './runner.ts';
import { type Judgement, skip } from './verdict.ts';

interface Attempt extends Judgement {
  prepared: Prepared;
}

/**
 * Finds an environment for a fix, in which any tests can then be run on any tree. It runs `tests` on the fix in one
 * environment after another, until `accept` gives PASS, or says with `isFinal` that no other would end differently.
 * Without a PASS it returns the verdict that best stands for the record, which is a bare SKIP if nothing could be run.
 */
export async function prepare<Judged extends Judgement & { isFinal?: boolean }>(
  runner: Runner,
  fix: Runnable,
  tests: TestSelection,
  accept: (prepared: Prepared) => Promise<Judged>,
): Promise<(Judged & Attempt) | Judgement> {
  const dated: (Judged & Attempt)[] = [];
  const provisional: (Judged & Attempt)[] = [];
  let obstacle: string | undefined;
  for await (const prepared of runner.environments(fix, tests)) {
    if ('obstacle' in prepared) {
      obstacle ??= prepared.obstacle;
      continue;
    }
    const attempt = { ...(await accept(prepared)), prepared };
    if (attempt.verdict === 'PASS') return attempt;
    if (prepared.isProvisional ?? prepared.environment.packagesDate === null) provisional.push(attempt);
    else dated.push(skipIfObstacle(attempt, obstacle));
    if (attempt.isFinal) break;
  }

  const [bestDated, bestProvisional] = [bestOf(dated), bestOf(provisional)];
  if (
    bestDated &&
    (!bestProvisional || bestDated.verdict === 'FAIL' || progress(bestDated) >= progress(bestProvisional))
  )
    return bestDated;
  return skipIfObstacle(bestProvisional ?? skip(fix.language.words.noEnvironment), obstacle ?? bestDated?.reason);
}

/** A failure says nothing of a record if the environment that it should have had could not be built. */
function skipIfObstacle<Judged extends Judgement>(judged: Judged, obstacle: string | undefined): Judged {
  if (obstacle === undefined) return judged;
  return { ...judged, ...skip(`${judged.reason}. In an environment of its day, ${obstacle}`) };
}

/** How far the run on the fix got: the tests that it found, plus those that passed. */
function progress({ prepared: { control } }: Attempt): number {
  return control.tests.length + control.tests.filter(({ status }) => status === 'passed').length;
}

/** Picks the first of the attempts with the most progress. A FAIL counts before a SKIP that got as far. */
function bestOf<Each extends Attempt>(attempts: Each[]): Each | undefined {
  const rank = (attempt: Attempt): number => 2 * progress(attempt) + Number(attempt.verdict === 'FAIL');
  return attempts.toSorted((a, b) => rank(b) - rank(a))[0];
}
