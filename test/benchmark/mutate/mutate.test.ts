import { beforeAll, describe, expect, test } from 'vitest';
import { canRunTests, datasetOf, FLIPS, fixRecord, plainPython, testFile } from '../../support/python.ts';
import { Upstream } from '../../support/upstream.ts';

describe.runIf(canRunTests)('with real tests', () => {
  let folder: ReturnType<typeof datasetOf>;
  let flags: string[];
  let results: Record<string, object>;
  const rows = () => folder.read('mutants.jsonl').trim().split('\n').map(JSON.parse);
  const mutantsOf = (id) => rows().find((row) => row.id === id).mutants;

  beforeAll(async () => {
    const upstream = new Upstream();
    const module = (f, g) => ({ 'lib/pkg/m.py': `def f():\n    return ${f}\n\ndef g():\n    return ${g}\n` });
    const fix = (id, g, others) => {
      const tests = {
        'tests/test_m.py': testFile({ f: FLIPS }),
        'tests/test_z.py': testFile(others, 'from pkg.m import g'),
      };
      return fixRecord(upstream, id, ['tests/test_m.py::test_f'], { ...module(1, g), ...tests }, module(0, 'abs(0)'));
    };
    folder = datasetOf([
      // The first test of `g` passes only with the fix, and the second only under one hash seed.
      fix('half', '5 - 2', {
        unlisted: 'assert g() == 3',
        flaky: 'assert g() != 7 and os.environ["PYTHONHASHSEED"] == "0"',
      }),
      fix('late', '5 - 2', {
        unlisted: 'assert g() == 3',
        flaky: 'assert g() != 7 and os.environ["PYTHONHASHSEED"] == "0"',
        sound: 'assert g() < 7',
      }),
      {
        ...fix('listed', 'len(())', {
          g: 'import pkg.m; assert "abs" not in open(pkg.m.__file__).read() and g() == 0',
        }),
        pass_to_pass: ['tests/test_z.py::test_g'],
      },
      {
        id: 'untested',
        module: 'untested',
        license: 'MIT',
        source_before: 'def f(x):\n    return x\n',
        source_after:
          'def f(x):\n    try:\n        y = 0\n        def g():\n            nonlocal y\n            y += x\n    finally:\n        pass\n    return x\n',
      },
      {
        id: 'endless',
        module: 'endless',
        license: 'MIT',
        source_before: 'def f(x):\n    return x\n',
        source_after: 'def f(x):\n    while x:\n        x = None\n        str(x)\n    return x\n',
        test_source: 'from endless import f\ndef test_f():\n    assert f(1) is None\n',
      },
    ]);
    flags = ['--no-install', '--python', plainPython().command, ...upstream.flags];
    const json = await folder.json('mutate', '--per-record', '6', ...flags);
    results = Object.fromEntries(json.results.map((result) => [result.id, result]));
  }, 300_000);

  test('a part that only a flaky or an unlisted test notices gives the flag', () => {
    expect(results.half).toMatchObject({ mutants: 6, weakTests: true });
    expect(mutantsOf('half').slice(0, 2)).toMatchObject([
      { kind: 'undone', killedBy: 'tests/test_m.py::test_f' },
      { kind: 'undone', killedBy: null },
    ]);
    expect(mutantsOf('half').find(({ diff }) => diff.includes('+    return 5 + 2')).killedBy).toBeNull();
  });

  test('a test that counts kills a mutant whose run first stopped at one that does not', () => {
    const mutant = mutantsOf('late').find(({ diff }) => diff.includes('+    return 5 + 2'));
    expect(mutant.killedBy).toBe('tests/test_z.py::test_sound');
  });

  test('a test that must keep passing kills what the own tests of the record miss', () => {
    expect(results.listed).toMatchObject({ mutants: 5, killed: 5, weakTests: false });
    expect(mutantsOf('listed')[1]).toMatchObject({ kind: 'undone', killedBy: 'tests/test_z.py::test_g' });
  });

  test('a record without tests has mutants that compile, and no outcome', async () => {
    expect(results.untested).toMatchObject({ mutants: 6, killed: 0, survived: 0, weakTests: false });
    // Without `y = 0`, the `nonlocal` statement is a syntax error.
    expect(mutantsOf('untested').filter(({ diff }) => /^-\s+y = 0\n /m.test(diff))).toEqual([]);
    expect((await folder.json('figures')).mutants).toMatchObject({ mutated: 4 });
  });

  test('a mutant that never ends is killed', () => {
    const endless = mutantsOf('endless').find(({ diff }) => /^-\s+x = None\n /m.test(diff));
    expect(endless.killedBy).toBe('test_endless.py::test_f');
  });

  test('a second run and a skip both keep the stored mutants', async () => {
    const stored = folder.read('mutants.jsonl');
    expect((await folder.ok('mutate', '--per-record', '6', '--offline')).stdout).toContain(
      '5 records had mutants already',
    );
    const skipped = await folder.json('mutate', '--id', 'half', '--mirror', folder.root);
    expect(skipped.results).toMatchObject([
      { id: 'half', mutants: 6, skipped: expect.stringContaining('could not be had') },
    ]);
    expect(folder.read('mutants.jsonl')).toBe(stored);
  });

  test('the parts that there is no room for are counted', async () => {
    const { stdout } = await folder.ok('mutate', '--id', 'listed', '--per-record', '1', ...flags);
    expect(stdout).toContain('OK    listed: 1 of 1 mutant killed; 1 part of the fix was not tried');
  });
});

test.runIf(canRunTests).each([
  ['value', '"done" if find_spec("speedups") else "needs speedups"', 'assert f(1) == "done"'],
  ['message', '"failed\\nOSError: Network is unreachable"', 'assert f(1) == "done", f(1)'],
])('a mutant has no result if the %s of its failed assertion names what the machine lacks', async (_, other, check) => {
  const source = (condition) =>
    `from importlib.util import find_spec\ndef f(x):\n    if ${condition}:\n        return ${other}\n    return "done" if x else None\n`;
  const folder = datasetOf([
    {
      ...{ id: 'optional', module: 'optional', license: 'MIT' },
      source_before: source('x > 5').replace('"done" if x else', '"done" if not x else'),
      source_after: source('x > 1'),
      test_source: `from optional import f\ndef test_f():\n    ${check}\n`,
    },
  ]);
  await folder.ok('mutate', '--offline', '--no-install', '--python', plainPython().command);
  const { mutants } = JSON.parse(folder.read('mutants.jsonl'));
  const withLine = (line) => mutants.find(({ diff }) => diff.includes(`+    ${line}`));
  expect(withLine('if x >= 1:')).not.toHaveProperty('killedBy');
  expect(withLine('return "done" if not x').killedBy).toBe('test_optional.py::test_f');
});
