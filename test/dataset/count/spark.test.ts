import { cpSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { sparkCluster } from '../../../src/dataset/count/spark.ts';
import { Folder } from '../../support/folder.ts';
import { builtAlone, shards } from '../../support/shards.ts';

describe("an executor's command", () => {
  /** Does what the driver does, with one process after another. `beforeTask` stands for what differs on an executor. */
  function piped({ tool = 'dist', beforeTask = (task) => task } = {}) {
    let request = '';
    async function* replies() {
      for (;;) {
        const { job, tasks } = JSON.parse(request);
        for (const task of tasks) {
          const input = [beforeTask(task), ...job].join('\n');
          const { stdout, failed } = await execa('node', [resolve(tool, 'spark.js'), 'count'], {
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
    return Object.assign(shards(), { countOptions: { cluster: sparkCluster(ask, replies()) } });
  }

  test('gives counts that merge into the same files as one machine writes', async () => {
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
