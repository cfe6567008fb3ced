import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { TestResult } from '../model/evidence.ts';
import { distinct } from '../model/order.ts';
import { listed } from '../model/phrases.ts';
import { escapesFolder } from '../model/project.ts';
import { parseStored } from '../stored/json.ts';
import type { History } from '../upstream/history.ts';
import { type CitedRecord, moduleFile } from './cited.ts';
import type { Interpreter } from './interpreters.ts';
import { isParent } from './mismatches.ts';
import { runTests, type TestEvent } from './pytest.ts';
import type { Sandbox } from './sandbox.ts';

interface RunContext {
  scratch: string;
  sandbox: Sandbox;
  seconds: number;
  interpreters(): AsyncIterable<Interpreter>;
}

/** Matches test failures caused by the environment, such as a missing module. They say nothing about the record. */
const ENVIRONMENT_FAILURE =
  /^(\w+\.)*(ModuleNotFoundError|ImportError|DistributionNotFound|PackageNotFoundError)\b|Network is unreachable|name resolution|Name or service not known/;

/**
 * Runs a record's tests on its fix commit, and then on the parent commit with the fix's test files copied in. The
 * verdict is PASS if they pass on the fix and fail on the parent.
 */
export async function replay(
  history: History,
  { commit: cited, role }: CitedRecord,
  context: RunContext,
): Promise<TestResult> {
  const result = (verdict: TestResult['verdict'], reason: string, interpreter?: Interpreter): TestResult => ({
    verdict,
    reason,
    interpreter: interpreter?.version ?? null,
  });
  const commit = await history.commit(cited);
  const [parent] = commit?.parents ?? [];
  if (!commit) return result('SKIP', 'the repository lacks the commit');
  if (!parent || (role.parent !== undefined && !isParent(role.parent, commit)))
    return result('FAIL', "the cited parent is not the commit's");

  // SWE-bench stores its list of tests as JSON inside a string.
  const stored = role.tests?.startsWith('[') ? parseStored(role.tests) : role.tests?.split('\n');
  const tests = Array.isArray(stored) ? stored.map(String) : [];
  const files = await history.files(commit.id);
  const testFiles = distinct([role.testFile ?? [], tests.map((test) => test.replace(/::.*/s, ''))].flat());
  if (tests.length === 0) return result('SKIP', 'the record names no test');
  const absent = testFiles.find((file) => escapesFolder(file) || /^[-@]/.test(file) || !files.includes(file));
  if (absent !== undefined) return result('SKIP', `the fix has no ${absent}`);

  const source = role.module && (await moduleFile(role.module, [], async () => files));
  const depth = (role.module ?? '').split('.').length + Number(source?.endsWith('/__init__.py'));
  const roots = distinct(['.', 'src', source ? source.split('/').slice(0, -depth).join('/') || '.' : '.']);
  const run = async (tree: string, interpreter: Interpreter): Promise<TestEvent[] | 'timeout'> => {
    const folder = mkdtempSync(join(context.scratch, 'run-'));
    try {
      await checkOut(history, folder, tree, commit.id, testFiles);
      return await runTests({ ...context, folder, tests, roots, interpreter });
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  };

  let firstSkip: TestResult | undefined;
  for await (const interpreter of context.interpreters()) {
    const onFix = await run(commit.id, interpreter);
    if (onFix === 'timeout') return result('SKIP', `the tests ran past ${context.seconds} s on the fix`, interpreter);
    const why = skipReason(onFix, tests);
    if (why !== undefined) {
      firstSkip ??= result('SKIP', why, interpreter);
      continue;
    }
    const failing = onFix.find(({ outcome }) => outcome === 'failed');
    if (failing) return result('FAIL', `${failing.test} fails on the fix: ${failing.why}`, interpreter);

    const onParent = await run(parent, interpreter);
    if (onParent === 'timeout')
      return result('SKIP', `the tests ran past ${context.seconds} s on the parent`, interpreter);
    const passesOnParent = tests.find(
      (test) =>
        eventsOf(onParent, test).length > 0 &&
        eventsOf(onParent, test).every(({ outcome }) => outcome === 'passed' || outcome === 'skipped'),
    );
    if (passesOnParent !== undefined)
      return result('FAIL', `${passesOnParent} does not fail on the parent`, interpreter);
    if (onParent.length === 0) return result('SKIP', 'pytest gave no result on the parent', interpreter);
    return result('PASS', 'the tests flip between the parent and the fix', interpreter);
  }
  return firstSkip ?? result('SKIP', 'no Python here has pytest');
}

/** Picks the events of one pytest id, which may cover a whole class or each case of a parametrised test. */
function eventsOf(events: TestEvent[], test: string): TestEvent[] {
  return events.filter(
    (event) => event.test === test || event.test.startsWith(`${test}[`) || event.test.startsWith(`${test}::`),
  );
}

/** Says why the tests cannot be judged with this interpreter, or returns undefined if they can. */
function skipReason(events: TestEvent[], tests: string[]): string | undefined {
  const blocked = events.find(({ outcome, why }) =>
    outcome === 'failed' ? ENVIRONMENT_FAILURE.test(why) : outcome !== 'passed',
  );
  if (blocked)
    return `${blocked.test} ${blocked.outcome === 'skipped' ? 'is skipped' : 'cannot run here'}: ${blocked.why}`;
  // One id that pytest cannot find stops it from running any.
  const unrun = tests.filter((test) => eventsOf(events, test).length === 0);
  if (unrun.length === 0) return undefined;
  return `pytest did not find or run ${unrun.length > 1 ? 'one or more of ' : ''}${listed(unrun, { limit: 5 })}`;
}

/** Checks out a commit into `folder/tree`, with the `overlay` files taken from the fix. */
async function checkOut(history: History, folder: string, tree: string, fix: string, overlay: string[]): Promise<void> {
  const scratch = history.withScratch(folder);
  await scratch.checkOut(await scratch.overlay(tree, fix, overlay), join(folder, 'tree'));
}
