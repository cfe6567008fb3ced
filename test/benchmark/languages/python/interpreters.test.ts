import { chmodSync, symlinkSync } from 'node:fs';
import { execaSync } from 'execa';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { Interpreters } from '../../../../src/benchmark/languages/python/interpreters.ts';
import { readableFor } from '../../../../src/benchmark/languages/python/script.ts';
import { Sandbox } from '../../../../src/benchmark/sandbox/sandbox.ts';
import { Folder } from '../../../support/folder.ts';
import { hasSandbox } from '../../../support/python.ts';

const SECRETS = ['.env', '.mining/salt.json', 'src/own.py', 'lib/own.py', 'bin/deploy'];
const MAKE_VENV = `
import sys, venv
venv.create(sys.argv[1], symlinks=sys.argv[2] == "links")
print("lib/python%d.%d/site-packages" % sys.version_info[:2])`;

/** Runs Python code in the sandbox, on the interpreter that a command starts. Returns what it printed. */
async function printed(command, code, ...args) {
  const python = await new Interpreters([]).probe(command);
  const sandbox = await Sandbox.open(new Folder().root, process.env.PATH);
  const run = { args: [python.executable, '-c', code, ...args], readable: readableFor(python) };
  return (await sandbox.run({ ...run, folder: new Folder().root, limits: { seconds: 60 } })).output.trim();
}

describe.runIf(hasSandbox)('a Python in the sandbox', () => {
  test.each([
    ['beside the dataset', '../venv', 'links'],
    ["inside the dataset's folder", '.venv', 'copies'],
    ["at the top of the dataset's folder", '.', 'links'],
  ])('shows its packages and no file of the maintainer, from a virtual environment %s', async (_, place, kind) => {
    const dataset = new Folder().sub('dataset').write(Object.fromEntries(SECRETS.map((path) => [path, 'dummy'])));
    const venv = dataset.sub(place);
    const site = venv.sub(execaSync('python3', ['-c', MAKE_VENV, venv.root, kind]).stdout);
    venv.write({ 'pip.conf': 'dummy', 'bin/tool': '' });
    site.write({
      'editable.pth': `${dataset.root}\n${dataset.path('src')}\n`,
      'hook.pth': `import sys; sys.path.append("${dataset.path('.mining')}")\n`,
      'tool.py': '',
      'tool-1.0.dist-info/RECORD': '../../../bin/tool,,\n../../../pip.conf,,\ntool.py,,\n',
    });
    symlinkSync(dataset.path('src'), site.path('linked'));
    vi.stubEnv('PYTHONPATH', dataset.root);

    const hidden = [...SECRETS.map((path) => dataset.path(path)), site.path('linked/own.py')];
    const paths = [...hidden, ...['pip.conf', 'bin/activate', 'bin/tool'].map((path) => venv.path(path))];
    const code = 'import os, sys, ssl, tool; print(*filter(os.path.exists, sys.argv[1:]))';
    expect(await printed(venv.path('bin/python'), code, ...paths)).toBe(venv.path('bin/tool'));
  });

  describe('runs when it is named by', () => {
    const folder = new Folder({ 'first/secret': 'dummy', 'second/secret': 'dummy' });
    let version: string;
    beforeAll(() => {
      const [real, ...rest] = execaSync('python3', ['-c', 'import sys; print(sys.executable); print(sys.version)'], {
        lines: true,
      }).stdout;
      version = rest.join('\n');
      execaSync('python3', ['-c', MAKE_VENV, folder.path('venv'), 'links']);
      symlinkSync(real, folder.path('first/python'));
      symlinkSync('../first/python', folder.path('second/python'));
      symlinkSync('venv', folder.path('linked'));
      folder.write({ shim: `#!/bin/sh\necho starting\nexec ${folder.path('second/python')} "$@"\n` });
      chmodSync(folder.path('shim'), 0o755);
    });

    test.each([
      ['a link', 'first/python'],
      ['a chain of links', 'second/python'],
      ['a path through a linked folder', 'linked/bin/python'],
      ['a shim', 'shim'],
    ])('%s, and shows nothing that lies beside it', async (_, command) => {
      const code = 'import os, sys; print(sys.version, any(map(os.path.exists, sys.argv[1:])))';
      const secrets = ['first/secret', 'second/secret'].map((path) => folder.path(path));
      expect(await printed(folder.path(command), code, ...secrets)).toBe(`${version} False`);
    });
  });
});
