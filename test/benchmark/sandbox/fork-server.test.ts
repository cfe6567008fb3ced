import { randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { execaSync } from 'execa';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Sandbox } from '../../../src/benchmark/sandbox/sandbox.ts';
import { Folder } from '../../support/folder.ts';
import { processesNaming, SOON } from '../../support/processes.ts';
import { canRunTests } from '../../support/python.ts';

const SCRIPTS = resolve('runner/python');
/** Replaces each fork with the command that was asked for. `$SERVER` tells one server from another. */
const server = (before) => `
import os, sys, uuid
sys.path.insert(0, ${JSON.stringify(SCRIPTS)})
import fork_server, signal
os.environ["SERVER"] = str(uuid.uuid4())
${before}
args = fork_server.serve()
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
os.execvp(args[0], args)`;

/** Returns a function that runs shell scripts, each in a new folder. */
async function open({ before = '', name = '' } = {}) {
  const scratch = new Folder();
  const sandbox = await Sandbox.open(scratch.root, process.env.PATH);
  onTestFinished(() => sandbox.close());
  const python = JSON.parse(execaSync('python3', [`${SCRIPTS}/describe_interpreter.py`]).stdout);
  async function shell(script, { limits, isPlain } = {}) {
    const folder = scratch.path(`${randomUUID()}/checkout`);
    mkdirSync(folder, { recursive: true });
    const exit = await sandbox.run({
      args: ['bash', '-c', script],
      forkServer: isPlain ? undefined : [python.executable, '-B', '-c', server(before), name],
      folder,
      readable: [SCRIPTS, python.executable, ...python.paths],
      env: { PYTHON: python.executable },
      limits: { seconds: 60, ...limits },
    });
    return { ...exit, folder: new Folder({}, folder) };
  }
  return Object.assign(shell, { sandbox, scratch });
}

describe.runIf(canRunTests)('a run that is forked from a server', () => {
  test('has the files, the user and the rights of a plain run, and ends as one does', async () => {
    const shell = await open();
    const script = `
      find / -xdev -maxdepth 2 -printf '%p %m %y %l\\n' | sort; cat /etc/passwd; ls /dev; hostname; id; pwd; ulimit -a
      grep -E '^(Cap|NoNewPrivs)' /proc/self/status; cut -d: -f1 /proc/net/dev; echo $$
      for place in / /etc /usr/lib /dev ${SCRIPTS} . ~ /tmp /dev/shm; do touch $place/new 2>/dev/null && echo $place; done
      ls $TMPDIR; $PYTHON -c 'import os; os.rename("/tmp/new", "moved"); print(os.ttyname(os.openpty()[1]))'
      echo $SERVER > server; kill -SEGV $$`;
    const [plain, forked] = [await shell(script, { isPlain: true }), await shell(script)];
    expect(forked.output).toBe(plain.output);
    expect(forked.output).toMatch(/CapEff:\s+0+\n.*\/dev\/pts\/0/s);
    expect([forked.exitCode, forked.folder.list()]).toEqual([139, plain.folder.list()]);
    expect([plain, forked].map(({ folder }) => folder.read('server').length)).toEqual([1, 37]);
  });

  test('finds nothing that the run before it left', async () => {
    const [shell, name] = [await open(), randomUUID()];
    const leave = `
      chmod u+w / /etc; touch /left /etc/left left ~/left /tmp/left /var/tmp/left /dev/shm/left; ipcmk -Q >/dev/null
      setsid $PYTHON -c 'import socket, time; s = socket.socket(); s.bind(("127.0.0.1", 4321)); s.listen(); open("up", "w"); time.sleep(60)' ${name} &
      until [ -e up ]; do sleep 0.01; done`;
    const look = `
      echo $SERVER; find / -maxdepth 3 -name left 2>/dev/null | grep -q . && echo file; ipcs -q | grep -q 0x && echo queue
      (: <>/dev/tcp/127.0.0.1/4321) 2>/dev/null && echo port`;
    const [id, ...seen] = (await shell(`${leave}; ${look}`)).output.trim().split('\n');
    expect(seen).toEqual(['file', 'queue', 'port']);
    expect(processesNaming(name)).toEqual([]);
    expect((await shell(look)).output).toBe(`${id}\n`);
  });

  test("can neither see nor signal the server, and has none of the server's descriptors", async () => {
    const shell = await open();
    const look = 'echo $SERVER /proc/[0-9]*; echo /proc/1/fd/*; ls /proc/$$/fd; true';
    const { output } = await shell(`trap '' INT; kill -KILL -1 2>/dev/null; kill -INT 0; ${look}`);
    expect(output).toMatch(/^\S{36} \/proc\/1 \/proc\/2\n(\/proc\/1\/fd\/[012]\s){3}0\n1\n2\n$/);
    expect((await shell(look)).output).toBe(output);
  });

  test('is stopped at each limit, keeps what it wrote, and does not stop the next', async () => {
    const shell = await open();
    const late = await shell('echo started; touch written; sleep 600', { limits: { seconds: 1 } });
    expect([late.exceeded, late.output, late.folder.list()]).toEqual(['time', 'started\n', ['written']]);
    expect((await shell('echo $SERVER')).output).toHaveLength(37);
    expect((await shell('yes', { limits: { output: 100_000 } })).exceeded).toBe('output');
    const together = 'for n in 1 2 3 4 5; do dd if=/dev/zero bs=50M count=1 | sleep 60 & done; wait';
    expect((await shell(together, { limits: { memory: 200e6 } })).exceeded).toBe('memory');
  });

  test('has all its output read', async () => {
    const { output } = await (await open())('seq 30000');
    expect(output.split('\n').slice(-3)).toEqual(['29999', '30000', '']);
  });

  test.each([
    ['does not start', 'sys.exit(1)'],
    ['has a thread', 'import threading, time; threading.Thread(target=time.sleep, args=[60]).start()'],
    ['has started a process', 'os.system("sleep 60 &")'],
    ['has an open file', 'file = open(os.devnull)'],
    ['is refused a namespace', 'fork_server.nested_sandbox.NEW_USER = -1'],
    ['cannot finish a sandbox', 'fork_server.nested_sandbox.DETACH = -1'],
  ])('is run the plain way if the server %s', async (_, before) => {
    expect(await (await open({ before }))('echo "ran$SERVER"')).toMatchObject({ exitCode: 0, output: 'ran\n' });
  });

  test('leaves neither the server nor its folder when the sandbox is closed', async () => {
    const name = randomUUID();
    const shell = await open({ name });
    await shell('true');
    expect(processesNaming(name)).not.toEqual([]);
    await shell.sandbox.close();
    await expect.poll(() => processesNaming(name), SOON).toEqual([]);
    expect(shell.scratch.list().filter((path) => path.startsWith('datasheet-'))).toEqual([]);
  });
});
