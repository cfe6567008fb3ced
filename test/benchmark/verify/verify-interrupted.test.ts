import { randomUUID } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { execa } from 'execa';
import { test } from 'vitest';
import { BIN, Folder } from '../../support/folder.ts';
import { processesNaming, SOON } from '../../support/processes.ts';
import { canRunTests, datasetOf, fixRecord, testFile } from '../../support/python.ts';
import { Upstream } from '../../support/upstream.ts';

test.runIf(canRunTests).concurrent.for([
  ['SIGKILL', []],
  ['SIGKILL', ['--no-sandbox']],
  ['SIGINT', ['--no-sandbox']],
])('%s leaves no process and no folder behind, with the flags %j', async ([signal, flags], { expect }) => {
  const [upstream, temporary, name] = [new Upstream(), new Folder(), randomUUID()];
  // The child is in a session of its own, as a test's server often is, and keeps making files.
  const busy = 'for n in $(seq 1500); do mkdir -p $TMPDIR/$n; sleep 0.02; done';
  const body = `subprocess.run(["sh", "-c", "${busy}", "${name}"], start_new_session=True)`;
  const added = { 't.py': testFile({ a: body }, 'import subprocess') };
  const { root } = datasetOf([fixRecord(upstream, 'x', ['t.py::test_a'], added)]);
  const command = execa('node', [BIN, 'verify', '--no-install', '--python', 'python3', ...upstream.flags, ...flags], {
    cwd: root,
    env: { TMPDIR: temporary.root },
    reject: false,
  });
  await expect.poll(() => processesNaming(name), SOON).not.toEqual([]);
  command.kill(signal);
  expect((await command).signal).toBe(signal);
  await expect.poll(() => [...processesNaming(name), ...processesNaming(temporary.root)], SOON).toEqual([]);
  expect(readdirSync(temporary.root).filter((entry) => entry.startsWith('datasheet-'))).toEqual([]);
});
