import { chmodSync, cpSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { execa } from 'execa';
import { describe, expect, test, vi } from 'vitest';
import { sparkCluster } from '../src/tally/spark.ts';
import { dataset, Folder, jsonLines } from './support/folder.ts';
import { bulk } from './support/measured.ts';

const CONFIG = `corpus: { train: 'train/*', test: test.csv }
sets: { easy: { corpus: easy.jsonl, subset: true } }
promises: { unique: false }
custom: { kinds: { by: record.license, custom: { size: { stats: size(record.id) } } } }
outputs: { charts: true }`;

/** r299, r599 and r5 are each in two files. */
const shards = () =>
  dataset([], CONFIG, {
    'train/0.jsonl': bulk(300),
    'train/1 and ü.json': JSON.stringify(bulk(301, 299)),
    'train/2.jsonl.gz': gzipSync(jsonLines(bulk(300, 599))),
    'test.csv': 'id,repo,license\nr5,a/b,MIT\nt1,a/b,MIT\n',
    'easy.jsonl': bulk(2),
  });

async function builtAlone() {
  const folder = shards();
  await folder.ok('build');
  expect(folder.read('datasheet.lock.json')).toContain('"duplicates": 3');
  return folder.contents();
}

describe("an executor's command", () => {
  /** Does what the driver does, with one process after another. `beforeTask` stands for what differs on an executor. */
  function piped({ tool = 'dist', beforeTask = (task) => task } = {}) {
    let request = '';
    async function* replies() {
      for (;;) {
        const { job, tasks } = JSON.parse(request);
        for (const task of tasks) {
          const input = [beforeTask(task), ...job].join('\n');
          const { stdout, failed } = await execa('node', [resolve(tool, 'spark.js'), 'tally'], {
            input,
            reject: false,
          });
          if (failed) return;
          yield* stdout.split('\n');
        }
      }
    }
    const ask = (line) => {
      request = line;
    };
    return Object.assign(shards(), { tallyOptions: { cluster: sparkCluster(ask, replies()) } });
  }

  test('gives tallies that merge into the same files as one machine writes', async () => {
    const folder = piped();
    await folder.ok('build');
    expect(folder.contents()).toEqual(await builtAlone());
  });

  test('leaves a damaged line to be reported at its line', async () => {
    const failure = await piped().replace('train/0.jsonl', '"r41"', 'r41').failure('build');
    expect(failure).toMatchObject({ code: 'bad-input', file: 'train/0.jsonl', line: 42 });
  });

  test('says so when it does not see the folder', async () => {
    const folder = piped({ beforeTask: (task) => JSON.stringify({ ...JSON.parse(task), root: new Folder().root }) });
    expect((await folder.failure('build')).message).toContain('Mount the same folder');
    expect(folder.has('DATASHEET.md')).toBe(false);
  });

  test('refuses a task from another build of the tool', async () => {
    const copy = new Folder();
    for (const path of ['dist', 'package.json']) cpSync(path, copy.path(path), { recursive: true });
    writeFileSync(copy.path('dist/build-id'), 'another');
    expect((await piped({ tool: copy.path('dist') }).failure('build')).message).toContain('Spark stopped');
  });
});

// `npm run test:spark` installs Spark and sets this.
describe.runIf(process.env.TEST_SPARK)('on local Spark', { timeout: 300_000 }, () => {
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
