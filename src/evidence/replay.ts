import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { TestResult } from '../model/evidence.ts';
import { distinct } from '../model/order.ts';
import { listed } from '../model/phrases.ts';
import { escapesFolder } from '../model/project.ts';
import { parseStored } from '../stored/json.ts';
import type { History } from '../upstream/history.ts';
import { type Cited, moduleFile } from './cited.ts';
import type { Interpreter } from './interpreters.ts';
import { isParent } from './mismatches.ts';
import { runTests, type TestEvent } from './pytest.ts';
import type { Sandbox } from './sandbox.ts';

export interface RunContext {
  scratch: string;
  sandbox: Sandbox;
  seconds: number;
  interpreters(): AsyncIterable<Interpreter>;
}

/** A failure that says something of this machine, and nothing of the record. */
const OF_THIS_MACHINE =
  /^(\w+\.)*(ModuleNotFoundError|ImportError|DistributionNotFound|PackageNotFoundError)\b|Network is unreachable|name resolution|Name or service not known/;

/** Runs a record's tests on its fix, and on its parent with the fix's test file laid over it. */
export async function replay(history: History, { commit: cited, role }: Cited, bench: RunContext): Promise<TestResult> {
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

  // SWE-bench keeps its list as JSON inside a string.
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
    const folder = mkdtempSync(join(bench.scratch, 'run-'));
    try {
      await layOut(history, folder, tree, commit.id, testFiles);
      return await runTests({ ...bench, folder, tests, roots, interpreter });
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  };

  let obstacle: TestResult | undefined;
  for await (const interpreter of bench.interpreters()) {
    const fixed = await run(commit.id, interpreter);
    if (fixed === 'timeout') return result('SKIP', `the tests ran past ${bench.seconds} s on the fix`, interpreter);
    const why = whyNotHere(fixed, tests);
    if (why !== undefined) {
      obstacle ??= result('SKIP', why, interpreter);
      continue;
    }
    const failing = fixed.find(({ outcome }) => outcome === 'failed');
    if (failing) return result('FAIL', `${failing.test} fails on the fix: ${failing.why}`, interpreter);

    const broken = await run(parent, interpreter);
    if (broken === 'timeout') return result('SKIP', `the tests ran past ${bench.seconds} s on the parent`, interpreter);
    const unflipped = tests.find(
      (test) =>
        eventsOf(broken, test).length > 0 &&
        eventsOf(broken, test).every(({ outcome }) => outcome === 'passed' || outcome === 'skipped'),
    );
    if (unflipped !== undefined) return result('FAIL', `${unflipped} does not fail on the parent`, interpreter);
    if (broken.length === 0) return result('SKIP', 'pytest gave no result on the parent', interpreter);
    return result('PASS', 'the tests flip between the parent and the fix', interpreter);
  }
  return obstacle ?? result('SKIP', 'no Python here has pytest');
}

/** An id may stand for a class, or for each of a test's parameters. */
function eventsOf(events: TestEvent[], test: string): TestEvent[] {
  return events.filter(
    (event) => event.test === test || event.test.startsWith(`${test}[`) || event.test.startsWith(`${test}::`),
  );
}

function whyNotHere(events: TestEvent[], tests: string[]): string | undefined {
  const blocked = events.find(({ outcome, why }) =>
    outcome === 'failed' ? OF_THIS_MACHINE.test(why) : outcome !== 'passed',
  );
  if (blocked)
    return `${blocked.test} ${blocked.outcome === 'skipped' ? 'is skipped' : 'cannot run here'}: ${blocked.why}`;
  // One id that pytest cannot find stops it from running any.
  const unrun = tests.filter((test) => eventsOf(events, test).length === 0);
  if (unrun.length === 0) return undefined;
  return `pytest did not find or run ${unrun.length > 1 ? 'one or more of ' : ''}${listed(unrun, { limit: 5 })}`;
}

/** Through an index of its own, so that git guards against links and odd names as it does in any checkout. */
async function layOut(history: History, folder: string, tree: string, fix: string, overlay: string[]): Promise<void> {
  const cwd = join(folder, 'tree');
  mkdirSync(cwd);
  const env = { GIT_INDEX_FILE: join(folder, 'index'), GIT_LFS_SKIP_SMUDGE: '1' };
  const inTree = (args: string[], input?: string): Promise<string[]> =>
    history.fields(['--work-tree', cwd, '-c', 'core.autocrlf=false', '-c', 'core.sparseCheckout=false', ...args], {
      cwd,
      env,
      input,
    });
  await inTree(['read-tree', tree]);
  await inTree(
    ['update-index', '--add', '--replace', '-z', '--index-info'],
    (await inTree(['ls-tree', '-z', fix, '--', ...overlay])).map((entry) => `${entry}\0`).join(''),
  );
  await inTree(['checkout-index', '--all']);
}
