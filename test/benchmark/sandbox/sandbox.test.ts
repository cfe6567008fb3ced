import { randomUUID } from 'node:crypto';
import { chmodSync, statSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { isolationRemedy } from '../../../src/benchmark/sandbox/isolation.ts';
import { Sandbox } from '../../../src/benchmark/sandbox/sandbox.ts';
import { Folder } from '../../support/folder.ts';
import { processesNaming, SOON } from '../../support/processes.ts';
import { hasSandbox } from '../../support/python.ts';
import { serve } from '../languages/python/index/index-server.ts';

const isolated = (path = process.env.PATH) => Sandbox.open(new Folder().root, path);

async function shell(sandbox, script, { folder = new Folder(), limits = {}, ...more } = {}) {
  const command = { args: ['bash', '-c', script], folder: folder.root, limits: { seconds: 60, ...limits }, ...more };
  return (await sandbox).run(command);
}

describe.runIf(hasSandbox).each([
  ['in the sandbox', isolated],
  ['with --no-sandbox', Sandbox.withoutIsolation],
])('a command %s', (_, open) => {
  test("has none of the user's variables, and a home of its own", async () => {
    vi.stubEnv('SOME_TOKEN', 'x');
    const folder = new Folder();
    const { output, exitCode } = await shell(open(), 'env; exit 3', { folder, env: { GIVEN: 'a b' } });
    expect(exitCode).toBe(3);
    expect(output).toContain('GIVEN=a b\n');
    expect(output).toMatch(/^HOME=\//m);
    expect(output).not.toContain(`HOME=${process.env.HOME}\n`);
    expect(output).not.toContain('SOME_TOKEN');
  });

  test('is stopped at its limits on time and output', async () => {
    expect((await shell(open(), 'sleep 600', { limits: { seconds: 0.05 } })).exceeded).toBe('time');
    const { exceeded, output } = await shell(open(), 'yes', { limits: { output: 100_000 } });
    expect(exceeded).toBe('output');
    expect(output.length).toBeLessThanOrEqual(2 ** 18);
  });

  test('cannot pass its limits on memory and file size', async () => {
    const folder = new Folder();
    const limits = { memory: 2 ** 25, fileSize: 2 ** 16 };
    const script = 'dd if=/dev/zero of=/dev/null bs=64M count=1; head -c 1000000 /dev/zero > large';
    expect((await shell(open(), script, { folder, limits })).output).toMatch(/memory exhausted|allocate/);
    expect(statSync(folder.path('large')).size).toBe(limits.fileSize);
  });

  test('fails, and does not throw, if an earlier one deleted its working folder', async () => {
    const folder = new Folder();
    const { exitCode, output } = await shell(open(), 'true', { folder, cwd: folder.path('deleted') });
    expect([exitCode === 0, output]).toEqual([false, expect.stringContaining('deleted')]);
  });

  test('may have a time limit of years', async () => {
    expect(await shell(open(), 'sleep 0.02', { limits: { seconds: 1e9 } })).toMatchObject({ exitCode: 0 });
  });

  test.each([
    ['in the background', ''],
    ['in a session of its own', 'setsid'],
  ])('leaves no process %s, even after it signals its own group', async (_, prefix) => {
    const name = randomUUID();
    const child = `${prefix} bash -c 'touch started; exec -a ${name} sleep 60' >/dev/null 2>&1 &`;
    const script = `trap '' TERM; ${child} until [ -e started ]; do sleep 0.01; done; kill 0`;
    await shell(open(), script);
    await expect.poll(() => processesNaming(name), SOON).toEqual([]);
  });
});

describe.runIf(hasSandbox)('the sandbox', () => {
  test("hides the network and the user's files, and allows writes only in the command's folder", async () => {
    const [outside, readable, folder] = [new Folder({ secret: 'x' }), new Folder({ shared: 'x' }), new Folder()];
    const { host } = await serve();
    const probes = {
      network: `: <>/dev/tcp/${host.replace(':', '/')}`,
      secret: `cat ${outside.path('secret')}`,
      reads: `cat ${readable.path('shared')}`,
      alters: `touch ${readable.path('written')}`,
      writes: 'touch written',
    };
    const script = Object.entries(probes)
      .map(([name, probe]) => `(${probe}) >/dev/null 2>&1 && echo ${name}`)
      .join('\n');
    const allowed = async (sandbox) =>
      (await shell(sandbox, script, { folder, readable: [readable.root] })).output.trim().split('\n');
    expect(await allowed(isolated())).toEqual(['reads', 'writes']);
    expect(await allowed(Sandbox.withoutIsolation())).toEqual(Object.keys(probes));
  });

  test("hides the user's folder even inside one that it shows, but for what is readable in it", async () => {
    const shown = new Folder({ tool: '', 'dataset/.env': '', 'dataset/venv/package': '' });
    const sandbox = Sandbox.open(new Folder().root, process.env.PATH, shown.path('dataset'));
    const readable = [shown.root, shown.path('dataset/venv')];
    const { output } = await shell(sandbox, `cd ${shown.root}; find . -type f | sort`, { readable });
    expect(output).toBe('./dataset/venv/package\n./tool\n');
  });

  test("shows none of the machine's settings or users, and no folder of an application", async () => {
    const { output } = await shell(
      isolated(),
      'cut -d: -f1 /etc/passwd; ls -d /etc/pip.conf /usr/src /usr/local/etc 2>&-',
    );
    expect(output).toBe('root\nuser\nnobody\n');
  });

  test("gives no right to change the kernel's settings, even if the user is root", async () => {
    const script = 'cd /proc/sys/kernel; test -r core_pattern && ! test -w core_pattern';
    expect((await shell(isolated(), script)).exitCode).toBe(0);
  });

  test('does not follow a link that a command leaves in place of its folder', async () => {
    const [outside, folder] = [new Folder({ kept: '' }), new Folder()];
    await shell(isolated(), `chmod u+w /; rmdir "$PWD" && ln -s ${outside.root} "$PWD"`, { folder });
    expect([folder.list(), outside.list()]).toEqual([[], ['kept']]);
  });

  test('reports that the disk was full', async () => {
    const wasFull = async (freeDisk) => (await shell(isolated(), 'true', { limits: { freeDisk } })).wasDiskFull;
    expect([await wasFull(0), await wasFull(2 ** 60)]).toEqual([false, true]);
  });

  test('stops processes that pass the limit on memory only together', async () => {
    const script = 'for n in 1 2 3 4; do dd if=/dev/zero bs=20M count=1 | sleep 60 & done; wait';
    expect((await shell(isolated(), script, { limits: { memory: 2 ** 26 } })).exceeded).toBe('memory');
  });

  test('does not stop a process that is at its own limit on memory', async () => {
    const script = 'dd if=/dev/zero bs=254M count=1 | { sleep 1.5; wc -c; }';
    const { exceeded, output } = await shell(isolated(), script, { limits: { memory: 256 * 2 ** 20 } });
    expect(exceeded).toBeUndefined();
    expect(output).toMatch(new RegExp(`^${254 * 2 ** 20}$`, 'm'));
  });

  test("is not replaced by a project's own `bwrap` when PATH has a relative folder", async () => {
    const folder = new Folder({ bwrap: '#!/bin/sh\necho replaced\n' });
    chmodSync(folder.path('bwrap'), 0o755);
    expect((await shell(isolated(`.::${process.env.PATH}`), 'echo real', { folder })).output).toBe('real\n');
  });
});

test('a sandbox that AppArmor stops comes with the remedy', () => {
  expect(isolationRemedy(1, 'bwrap: setting up uid map: Permission denied\n')).toMatch(
    /AppArmor.*sysctl.*--no-sandbox/,
  );
});
