import { chmodSync } from 'node:fs';
import { resolve } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test, vi } from 'vitest';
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
        env: { SPARK_LOCAL_IP: '127.0.0.1' },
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
    const tools = new Folder({ node: `#!/bin/sh\n[ "$2" = tally ] && exit 9\nexec '${process.execPath}' "$@"\n` });
    chmodSync(tools.path('node'), 0o755);
    vi.stubEnv('PATH', `${tools.root}:${process.env.PATH}`);
    const { exitCode, stdout, stderr } = await submit(folder, 'build', '--offline');

    expect([exitCode, folder.has('DATASHEET.md')]).toEqual([2, false]);
    expect(stdout + stderr).toContain('PIPE_FUNCTION_EXITED');
    expect(stdout + stderr).toContain('Spark stopped');
  });
});
