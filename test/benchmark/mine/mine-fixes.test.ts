import { describe, expect, test } from 'vitest';
import { Folder } from '../../support/folder.ts';
import { installsNothing } from '../../support/installs-nothing.ts';
import { canRunTests, plainPython } from '../../support/python.ts';
import { MIT, Upstream } from '../../support/upstream.ts';
import { addCommits, recordsIn } from './projects.ts';

const DOCSTRING = '    """Returns one.\n\n    >>> f()\n    1\n    """\n';
const moduleText = (value, docstring = '') => `def f():\n${docstring}    return ${value}\n`;
const testOf = (name, body) => ({
  [`tests/test_${name}.py`]: `import os\nfrom pkg import ${name} as m\n${Object.entries(body)
    .map(([test, check]) => `def test_${test}():\n    assert ${check}\n`)
    .join('')}`,
});
const change = (message, name, source, tests) => ({
  message,
  files: { [`pkg/${name}.py`]: source, ...testOf(name, tests) },
});

const FLIPS = { flips: 'm.f() == 1' };
const BY_SEED = { seed: 'm.f() == 1 and os.environ["PYTHONHASHSEED"] != "2"' };
const START = {
  message: 'Start',
  files: {
    LICENSE: MIT,
    'pkg/__init__.py': '',
    'pkg/documented.py': moduleText(0, DOCSTRING),
    ...Object.fromEntries(
      ['plain', 'seeded', 'grown', 'same', 'tidy'].map((name) => [`pkg/${name}.py`, moduleText(2)]),
    ),
  },
};
const DOCUMENTED = change('Fix f', 'documented', moduleText(1, DOCSTRING), { ...FLIPS, ...BY_SEED, idle: 'True' });
const HISTORY = [
  START,
  DOCUMENTED,
  change('Return one\n\nSigned-off-by: Ann Author <ann@mail.org>', 'plain', moduleText(1), FLIPS),
  change('Fix it for some seeds', 'seeded', moduleText('0 + 1'), BY_SEED),
  change('Grow g', 'grown', `${moduleText(2)}\ndef g():\n    return 1\n`, { g: 'm.g() == 1' }),
  change('Fix nothing', 'same', moduleText('1 + 1'), { same: 'm.f() == 2' }),
  change('refactor: tidy', 'tidy', moduleText(1), FLIPS),
  { message: 'Fix two', files: { 'pkg/tidy.py': '', 'pkg/same.py': '', 'pkg/fast.c': '', ...testOf('tidy', {}) } },
];

const PROMISES = 'promises: { unique: true, appendOnly: true, noAuthorMetadata: true, noDoctests: true }';
const outcomesOf = ({ outcomes }) => outcomes.map(({ outcome }) => outcome).reverse();

function setUp() {
  const upstream = new Upstream();
  addCommits(upstream, 'a/lib', HISTORY);
  return { upstream, folder: new Folder() };
}

test('a dry run needs no sandbox and no Python, and writes nothing', async () => {
  const { upstream, folder } = setUp();
  folder.env = { PATH: folder.root };
  const { stdout } = await folder.ok('mine', 'a/lib', '--dry-run', '--since', '2024-01-04', ...upstream.flags);
  expect(stdout.split('\n')).toEqual([
    'a/lib: 5 commits, 5 with changes to both Python source and tests',
    '      1  changes more source files than `audit.maxFiles`, or one in a language that is not read',
    '      1  a docs, style, refactor or revert commit',
    '      3  would be tried',
    'A real run would try 3 commits. `--json` lists them.',
    '',
  ]);
  expect(folder.list()).toEqual([]);
});

describe.runIf(canRunTests)('mine', () => {
  test('keeps only steady fixes, once each, and they pass `verify`, `audit` and `check --strict`', async () => {
    const { upstream, folder } = setUp();
    folder.env = { PATH: process.env.PATH, HOME: process.env.HOME, ...installsNothing() };
    folder.write({ 'datasheet.yaml': PROMISES }).commit();
    const flags = ['--no-install', '--python', plainPython().command, ...upstream.flags];
    const mine = async (...args) => (await folder.json('mine', ...args, ...flags)).projects.map(outcomesOf);

    expect(await mine('a/lib')).toEqual([
      ['kept', 'kept', 'flaky', 'feature', 'no-flip', 'not-a-fix', 'several-sources'],
    ]);
    const records = recordsIn(folder);
    expect(records).toMatchObject([
      { granularity: 'file', spec: 'Return one', source_after: moduleText(1) },
      { unit: 'f', spec: 'Returns one.', fail_to_pass: ['tests/test_documented.py::test_flips'] },
    ]);
    expect(JSON.stringify(folder.contents())).not.toMatch(/Ann Author|ann@/);

    folder.commit();
    const { results } = await folder.json('verify', ...flags);
    expect(results.map(({ verdict }) => verdict)).toEqual(['PASS', 'PASS']);
    await folder.ok('audit', ...upstream.flags);
    expect(folder.read('caveats.jsonl')).not.toContain('citation-mismatch');
    await folder.ok('check', '--strict');

    // The copy has the same fix in another commit. The first record is taken out, as a discarded run's would be.
    addCommits(upstream, 'b/copy', [{ ...START, message: 'Copy the library' }, DOCUMENTED]);
    folder.write({ 'oracles.jsonl': records.slice(1) });
    expect(await mine('b/copy', 'a/lib', '--dry-run')).toEqual([
      ['duplicate'],
      ['duplicate', 'candidate', 'tried-before', 'tried-before', 'tried-before', 'not-a-fix', 'several-sources'],
    ]);
  });
});
