import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import * as z from 'zod';
import { packageRoot } from '../source/package-root.ts';
import { readLeniently } from '../source/source.ts';
import { workTree } from '../source/work-tree.ts';
import { parseStored } from '../stored/json.ts';
import type { Interpreter } from './interpreters.ts';
import type { Sandbox } from './sandbox.ts';

const eventSchema = z.object({
  test: z.string(),
  outcome: z.enum(['passed', 'failed', 'skipped', 'error', 'uncollected']),
  why: z.string(),
});

/** The outcome of one test. With `uncollected`, the event is about a file that could not be imported. */
export type TestEvent = z.output<typeof eventSchema>;

interface TestRun {
  /** A temporary folder for this run alone, with the project checked out in `tree/`. */
  folder: string;
  tests: string[];
  /** The project's folders to put on Python's import path. */
  roots: string[];
  interpreter: Interpreter;
  sandbox: Sandbox;
  seconds: number;
}

/** Runs tests with pytest in the sandbox, with a time limit, and without the user's environment variables. */
export async function runTests({
  folder,
  tests,
  roots,
  interpreter,
  sandbox,
  seconds,
}: TestRun): Promise<TestEvent[] | 'timeout'> {
  const runner = join(folder, 'run_tests.py');
  const results = join(folder, 'results.jsonl');
  const home = join(folder, 'home');
  mkdirSync(home, { recursive: true });
  writeFileSync(runner, readFileSync(join(packageRoot(), 'runner', 'run_tests.py')));
  const [command = '', ...args] = [
    ...sandbox(folder, interpreter.folders),
    interpreter.executable,
    runner,
    results,
    JSON.stringify({ tests, roots, libraries: interpreter.folders }),
  ];
  const { timedOut } = await execa(command, args, {
    cwd: join(folder, 'tree'),
    extendEnv: false,
    env: {
      PATH: `${dirname(interpreter.executable)}:/usr/bin:/bin`,
      HOME: home,
      TMPDIR: home,
      LANG: 'C.UTF-8',
      PYTHONHASHSEED: '0',
      PYTHONDONTWRITEBYTECODE: '1',
    },
    stdio: 'ignore',
    timeout: seconds * 1000,
    killSignal: 'SIGKILL',
    reject: false,
  });
  if (timedOut) return 'timeout';
  const lines = (await readLeniently(workTree(folder), results)).split('\n');
  return lines
    .flatMap((line) => eventSchema.safeParse(parseStored(line)).data ?? [])
    .map((event) => ({ ...event, why: withoutPaths(event.why, folder) }));
}

/** Strips absolute folders from a failure message, since it may be committed in verdicts.jsonl. */
function withoutPaths(why: string, folder: string): string {
  return why.replaceAll(`${folder}/tree/`, '').replace(/(?<=^|[\s('"])\/[\w./-]+\//g, '');
}
