import { resolve } from 'node:path';
import { setImmediate as tick } from 'node:timers/promises';
import { execa } from 'execa';
import { beforeAll, describe, expect, test } from 'vitest';
import { mineOnExecutor, withinCores } from '../../../src/benchmark/mine/spark-task.ts';
import { answerTask, sparkTestCluster } from '../../../src/benchmark/run/cluster.ts';
import { run } from '../../../src/cli/run.ts';
import { fixedProjects, folderToMine, undated } from '../../support/fixed-projects.ts';
import { canRunTests } from '../../support/python.ts';
import type { Upstream } from '../../support/upstream.ts';

let upstream: Upstream;
beforeAll(() => {
  upstream = fixedProjects('a/one', 'a/two');
});

async function inProcess(lines, env) {
  const reply = ['done'];
  for await (const line of answerTask(lines.values(), { env, cores: 1 }, mineOnExecutor)) reply.push(line);
  return reply;
}

async function inNode(lines, env) {
  const node = execa('node', [resolve('dist/spark.js'), 'mine', '1'], { env });
  node.stdin.write(`${lines.join('\n')}\n`);
  return ['done', ...(await node).stdout.split('\n')];
}

/** Runs `mine` and does what the driver does, one task after another. If `execute` returns nothing, Spark has died. */
async function mineOnCluster(folder, args, execute = inProcess) {
  const requests = [];
  async function* replies() {
    const { job, tasks } = requests[0];
    for (const task of tasks) {
      const reply = await execute([task, ...job], folder.env);
      if (!reply) return;
      yield* reply;
    }
  }
  const testCluster = sparkTestCluster((line) => requests.push(JSON.parse(line)), replies());
  let [stdout, stderr] = ['', ''];
  const exit = await run(['mine', ...args, ...upstream.flags, '--json'], {
    cwd: folder.root,
    env: { ...folder.env, GH_TOKEN: 'token-of-the-driver' },
    stdout: { write: (text) => (stdout += text) },
    stderr: { write: (text) => (stderr += text) },
    testCluster,
  });
  return { exit, ...JSON.parse(stdout), all: stdout + stderr, requests };
}

describe('mining on a cluster', () => {
  test.skipIf(!canRunTests)("gives one machine's records", async () => {
    const [alone, folder] = [folderToMine(), folderToMine()];
    await Promise.all([alone.ok('mine', 'a/one', ...upstream.flags), mineOnCluster(folder, ['a/one'], inNode)]);
    expect(undated(folder)).toContain('tests/test_m.py::test_f');
    expect(undated(folder)).toBe(undated(alone));
  });

  test('goes on after a task that is lost, and after one that fails', async () => {
    const execute = ([task, ...job], env) => {
      if (task.includes('a/lost')) return ['lost'];
      return inProcess([task.includes('a/two') ? task.replace('"build":"', '$&other') : task, ...job], env);
    };
    const { exit, projects } = await mineOnCluster(folderToMine(), ['a/lost', 'a/two', 'a/one', '--dry-run'], execute);
    expect(exit).toBe(0);
    expect(projects).toMatchObject([
      { project: 'a/lost', status: 'failed', reason: expect.stringContaining('ended without a result') },
      { project: 'a/two', status: 'failed', reason: expect.stringContaining('Install the same on both') },
      { project: 'a/one', counts: { candidate: 1 } },
    ]);
  });

  test('stops the other tasks at the limit', async () => {
    const { requests } = await mineOnCluster(folderToMine(), ['a/one', 'a/two', '--dry-run', '--limit', '1']);
    expect(requests.map(({ action }) => action)).toEqual(['start', 'next', 'stop']);
  });

  test('gives a share that one project cannot use to the next', async () => {
    const args = ['a/missing', 'a/one', 'a/two', '--dry-run', '--limit', '2'];
    const { projects } = await mineOnCluster(folderToMine(), args);
    expect(projects.map(({ counts }) => counts.candidate)).toEqual([undefined, 1, 1]);
  });

  test('keeps what has returned if Spark dies, and splits it on the driver alone', async () => {
    const folder = folderToMine({
      'datasheet.yaml': 'mine: { heldOut: 0.999999 }\npromises: { heldOut: private.jsonl }\n',
      'tickets.jsonl': [{ id: 'AB-1', title: 'Return one' }],
    });
    const clone = upstream.sub('a/ticketed', { LICENSE: upstream.git('-C', 'a/one.git', 'show', 'main:LICENSE') });
    clone.commit().write({ 'm.py': '' }).git('add', '-A');
    clone.git('commit', '-qm', 'AB-1: return one');
    const execute = (lines, env) => (lines[0].includes('a/two') ? undefined : inProcess(lines, env));
    const args = ['a/ticketed', 'a/two', '--tickets', 'tickets.jsonl'];
    const { exit, all, requests } = await mineOnCluster(folder, args, execute);

    expect([exit, all]).toEqual([2, expect.stringContaining('Spark stopped')]);
    expect(folder.read('private.jsonl')).toContain('a/ticketed');
    expect(all).not.toContain('ticketed');
    const sent = Buffer.from(requests[0].job[0], 'base64').toString('latin1');
    expect(sent).toContain('Return one');
    expect(sent).not.toContain('token-of-the-driver');
    expect(sent).not.toContain(/[\da-f]{32,}/.exec(folder.read('.mining/salt.json'))[0]);
  });

  test('builds and runs no more at once than the task has cores', async () => {
    let [busy, most] = [0, 0];
    const work = async () => {
      most = Math.max(most, ++busy);
      await tick();
      busy--;
    };
    async function* environments() {
      await work();
      yield { run: work };
    }
    const runner = withinCores({ environments }, 2);
    const tryOne = async () => {
      for await (const environment of runner.environments()) await environment.run();
    };
    await Promise.all(Array.from({ length: 5 }, tryOne));
    expect(most).toBe(2);
  });
});
