import { chmodSync } from 'node:fs';
import { resolve } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test, vi } from 'vitest';
import { FIXED, gradingOf, MODULE } from '../support/answers.ts';
import { fixedProjects, folderToMine, undated } from '../support/fixed-projects.ts';
import { Folder } from '../support/folder.ts';
import { builtAlone, shards } from '../support/shards.ts';

// `npm run test:spark` installs Spark and runs these. `npm test` does not.
describe('on local Spark', { timeout: 300_000 }, () => {
  const submit = (folder, ...args) =>
    execa(
      'spark-submit',
      ['--master', 'local[2]', '--conf', 'spark.ui.enabled=false', resolve('spark/driver.py'), ...args],
      {
        cwd: folder.root,
        env: { ...folder.env, PATH: process.env.PATH, SPARK_LOCAL_IP: '127.0.0.1' },
        reject: false,
      },
    );

  test('a build writes the same bytes as one machine does, duplicates across files included', async () => {
    const folder = shards();
    const { exitCode, stdout, stderr } = await submit(folder, 'build', '--offline');
    expect(exitCode, stdout + stderr).toBe(0);
    expect(folder.contents()).toEqual(await builtAlone());
  });

  test('a damaged line fails the job at its line, and nothing is written', async () => {
    const folder = shards().replace('train/0.jsonl', '"r41"', 'r41');
    const { exitCode, stdout, stderr } = await submit(folder, 'build', '--offline');
    expect([exitCode, folder.has('DATASHEET.md')]).toEqual([2, false]);
    expect(stdout + stderr).toContain('train/0.jsonl:42');
  });

  test('a process that crashes on an executor fails the job', async () => {
    const folder = shards();
    const tools = new Folder({ node: `#!/bin/sh\n[ "$2" = count ] && exit 9\nexec '${process.execPath}' "$@"\n` });
    chmodSync(tools.path('node'), 0o755);
    vi.stubEnv('PATH', `${tools.root}:${process.env.PATH}`);
    const { exitCode, stdout, stderr } = await submit(folder, 'build', '--offline');

    expect([exitCode, folder.has('DATASHEET.md')]).toEqual([2, false]);
    expect(stdout + stderr).toContain('PIPE_FUNCTION_EXITED');
    expect(stdout + stderr).toContain('Spark stopped');
  });

  test("mining gives one machine's records on both sides, up to the limit, whichever tasks crash", async () => {
    const upstream = fixedProjects('a/one', 'a/secret', 'a/two', 'a/three');
    const files = {
      'datasheet.yaml': 'promises: { heldOut: private.jsonl }\n',
      'private.jsonl': ['a/secret', 'a/secret-crash'].map((repo) => ({ id: repo, repo })),
    };
    const [alone, folder] = [folderToMine(files), folderToMine(files)];
    const args = ['mine', 'a/one', 'a/secret-crash', 'a/secret', 'a/two', 'a/three', '--limit', '3', ...upstream.flags];
    await alone.ok(...args);

    const tools = new Folder({
      node: `#!/bin/bash
[ "$2" = mine ] || exec '${process.execPath}' "$@"
read -r task
case $task in *crash*) echo "$task" >&2; exit 9 ;; esac
exec '${process.execPath}' "$@" < <(printf '%s\\n' "$task"; exec cat)
`,
    });
    chmodSync(tools.path('node'), 0o755);
    vi.stubEnv('PATH', `${tools.root}:${process.env.PATH}`);
    const { exitCode, stdout, stderr } = await submit(folder, ...args);

    expect(exitCode, stdout + stderr).toBe(0);
    expect(stdout).toContain('Added 2 records to oracles.jsonl, and 1 to the held-out file');
    expect(stdout).toContain('1 could not be read');
    expect(stdout + stderr).not.toContain('secret');
    for (const file of ['oracles.jsonl', 'private.jsonl']) expect(undated(folder, file)).toBe(undated(alone, file));
    await folder.ok('check');
  });

  test("grading gives one machine's report, and keeps the output on the driver", async () => {
    const { folder, flags, grade } = gradingOf({
      right: { [MODULE]: FIXED },
      wrong: { [MODULE]: 'def f(:\n' },
      none: null,
    });
    const { exitCode, stdout, stderr } = await submit(
      folder,
      'grade',
      'answers.jsonl',
      '--out',
      'report.json',
      ...flags,
    );
    expect(exitCode, stdout + stderr).toBe(0);
    const report = JSON.parse(folder.read('report.json'));
    expect(report).toMatchObject({ resolved_ids: ['right'], unresolved_ids: ['wrong'] });
    expect(folder.read(`${report.results[1].output}/answer.log`)).toContain('SyntaxError');
    expect(await grade('--no-cache')).toMatchObject(report);
  });
});
