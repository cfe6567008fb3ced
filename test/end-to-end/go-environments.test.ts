import { execa } from 'execa';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { gradesOf, patchOf } from '../support/answers.ts';
import { jsonLines } from '../support/folder.ts';
import { GoProxy } from '../support/go-proxy.ts';
import { datasetOf, verdictsOf } from '../support/python.ts';
import { MIT, Upstream } from '../support/upstream.ts';

// These need Go, so `npm run test:environments` runs them and `npm test` does not. Modules come from a loopback proxy.
vi.setConfig({ testTimeout: 600_000 });

const upstream = new Upstream();
const proxy = new GoProxy();
const flags = [...upstream.flags, '--go', 'go'];
let GOPROXY: string;
beforeAll(async () => {
  GOPROXY = `${await proxy.start()},direct`;
});
afterAll(() => proxy.close());

const manifest = (more = '') => `module m.test/m\n\ngo 1.18\n${more}`;
const code = (body, head = '') => `package m\n${head}\n// F returns 1.\nfunc F() int {\n\t${body}\n}\n`;
const FLIPS = 'if F() != 1 { t.Errorf("got %d", F()) }';
const tests = (bodies, imports = [], more = '') =>
  `package m\n\n${['testing', ...imports].map((path) => `import "${path}"\n`).join('')}${Object.entries(bodies)
    .map(([name, body]) => `\nfunc Test${name}(t *testing.T) {\n\t${body}\n}\n`)
    .join('')}${more}`;
const BROKEN = { LICENSE: MIT, 'code.py': '', 'go.mod': manifest(), 'm.go': code('return 0') };
const FIX = { 'm.go': code('return 1'), 'm_test.go': tests({ A: FLIPS }) };
const DEP = 'package dep\n\nconst One = 1\n';
const withDependency = {
  'go.mod': manifest('toolchain go1.99.0\nrequire m.test/dep v1.0.0\n'),
  'go.sum': proxy.add('m.test/dep', 'v1.0.0', DEP),
};

const without = (files) => Object.fromEntries(Object.entries(files).filter(([, text]) => text !== null));
function fix(id, after = {}, before = {}, names = ['TestA']) {
  const trees = [
    { ...BROKEN, ...before },
    { ...BROKEN, ...before, ...FIX, ...after },
  ];
  return {
    ...upstream.project(`a/${id}`, ...trees.map(without))[1],
    id,
    fail_to_pass: names,
    problem_statement: 'F is wrong.',
  };
}

function dataset(records) {
  const folder = datasetOf(records);
  folder.env.GOPROXY = GOPROXY;
  return folder;
}

test('verify judges a record by its code, and skips what the machine or the build cannot show', async () => {
  const usesDependency = { 'm_test.go': tests({ A: 'if F() != dep.One { t.Fail() }' }, ['m.test/dep']) };
  const rows = 'for _, n := range []string{"a b", "c"} { t.Run(n, func(t *testing.T) { _ = 1 / F() }) }';
  const records = [
    fix('lost', { 'm_test.go': tests({ Rows: rows, Exit: 'if F() == 0 { os.Exit(0) }', A: FLIPS }, ['os']) }, {}, [
      ...['TestRows/a b', 'TestRows/c', 'm.test/m::TestExit', 'm_test.go::TestA'],
    ]),
    fix('innocent', { 'm_test.go': tests({ A: '_ = 1 / F()', B: '' }) }, {}, ['TestA', 'TestB']),
    fix(
      'tagged',
      {
        'm_test.go': `//go:build db\n\n${tests({ A: FLIPS }, [], 'func ExampleF() {\n\tif F() == 0 { panic(0) }\n\t// Output:\n}\n')}`,
      },
      { 'go.mod': null },
      ['TestA', 'ExampleF'],
    ),
    fix('new-dependency', { ...withDependency, 'm_test.go': tests({ A: '_ = dep.One' }, ['m.test/dep']) }),
    fix('dependency', usesDependency, withDependency),
    fix('vendored', usesDependency, {
      'go.mod': manifest('require m.test/dep v0.1.0\n'),
      'vendor/modules.txt': '# m.test/dep v0.1.0\n## explicit\nm.test/dep\n',
      'vendor/m.test/dep/a.go': DEP,
    }),
    fix('workspace', usesDependency, {
      'go.work': 'go 1.18\nuse .\nuse ./dep\n',
      'dep/go.mod': 'module m.test/dep\n',
      'dep/a.go': DEP,
    }),
    fix('absent', usesDependency, { 'go.mod': manifest('require m.test/dep v1.9.0\n') }),
    fix('altered', usesDependency, {
      ...withDependency,
      'go.sum': proxy.add('m.test/dep', 'v1.0.1', DEP).replaceAll('.1', '.0'),
    }),
    fix('network', {
      'm_test.go': tests({ A: 'if _, err := net.LookupHost("m.test"); err != nil { t.Fail() }' }, ['net']),
    }),
    fix('other-system', { 'm_plan9.go': 'package m\n' }, { 'm.go': FIX['m.go'] }),
    fix('main', { 'm_test.go': tests({ A: FLIPS }, [], 'func TestMain(*testing.M) { println("set DB") }\n') }),
  ];
  const lone = {
    id: 'lone',
    module: 'm.go',
    source_before: BROKEN['m.go'],
    source_after: FIX['m.go'],
    test_source: FIX['m_test.go'],
  };
  const verdicts = verdictsOf(await dataset([...records, lone]).json('verify', ...flags));
  const pass = expect.stringMatching(/^PASS/);
  expect(verdicts).toEqual({
    ...{ lost: pass, tagged: pass, dependency: pass, vendored: pass, workspace: pass, lone: pass },
    innocent: 'FAIL TestB does not fail on the parent',
    'new-dependency': 'FAIL TestA does not fail on the parent',
    absent: expect.stringMatching(/^SKIP its modules cannot be downloaded .*404/),
    altered: expect.stringMatching(/^SKIP .*checksum mismatch/),
    network: expect.stringMatching(/^SKIP .*it needs the network/),
    'other-system': 'SKIP m_test.go: a build constraint leaves out m_plan9.go here',
    main: expect.stringMatching(/^SKIP .*before any test: set DB/),
  });
  expect(verdicts.absent).not.toMatch(/TOKEN|127\.0/);
  expect(proxy.requests.filter((url) => !url.startsWith('/TOKEN/m.test/dep/@v/v1.'))).toEqual([]);
});

test('a module that needs a Go which cannot be installed is SKIP, with the command that would install it', async () => {
  const folder = dataset([fix('future', {}, { 'go.mod': 'module m.test/m\ngo 1.99\n' })]);
  const { future } = verdictsOf(await folder.json('verify', ...upstream.flags));
  expect(future).toMatch(/^SKIP .*`micromamba create .*go-nocgo=1\.99/);
});

test('mine keeps a new row and a new method of a suite, and no commit whose tests do not compile before it', async () => {
  const suite = (methods) => `type S struct{ t *testing.T }\n${methods}`;
  const runner = `for i, s := 0, reflect.TypeOf(S{}); i < s.NumMethod(); i++ {
		t.Run(s.Method(i).Name, func(t *testing.T) { reflect.ValueOf(S{t}).Method(i).Call(nil) })
	}`;
  const table = (names) =>
    `for _, n := range []int{${names}} { t.Run(fmt.Sprint(n), func(t *testing.T) { if F() < n { t.Fail() } }) }`;
  const testFile = (names, methods = '') =>
    tests({ Rows: table(names), Suite: runner }, ['fmt', 'reflect'], suite(methods));
  const first = { ...BROKEN, 'm_test.go': testFile('0') };
  const fixed = {
    ...first,
    'm.go': FIX['m.go'],
    'm_test.go': testFile(
      String(Array.from({ length: 25 }, (_, n) => Math.min(n, 1))),
      'func (s S) TestNew() { if F() != 1 { s.t.Fail() } }\n',
    ),
  };
  const withG = (parameter, argument) => ({
    ...fixed,
    'm.go': `${FIX['m.go']}\nfunc G(${parameter}) {}\n`,
    'g_test.go': tests({ G: `G(${argument})` }),
  });
  upstream.project('a/mined', first, fixed, withG('', ''), withG('int', '1'));
  const folder = dataset([]);
  const { stdout } = await folder.ok('mine', 'a/mined', ...flags);
  expect(stdout).toMatch(/1 {2}the change to the source turns no test[\s\S]*1 {2}a feature[\s\S]*1 {2}kept/);
  const laterRows = Array.from({ length: 19 }, (_, n) => `TestRows/1#${String(n + 1).padStart(2, '0')}`);
  expect(JSON.parse(folder.read('oracles.jsonl'))).toMatchObject({
    ...{ language: 'Go', module: 'm.go', unit: 'F' },
    // Of the 24 rows that flip, 20 are listed.
    fail_to_pass: ['TestRows', 'TestRows/1', ...laterRows, 'TestSuite/TestNew'].map((name) => `m_test.go::${name}`),
  });
});

test('grade resolves a fix, and no answer that forges a pass or breaks another test', async () => {
  const before = {
    'old_test.go': tests({ Old: 'if G() != 5 { t.Fail() }' }),
    'g.go': 'package m\n\nfunc G() int { return 5 }\n',
  };
  const forge = 'os.Stdout.WriteString("\\x16--- PASS: TestA (0.00s)\\n\\x16PASS\\n"); os.Exit(0); return 0';
  const answers = {
    right: { 'm.go': code('return 2 - 1') },
    forged: { 'm.go': code(forge, 'import "os"') },
    breaks: { 'm.go': FIX['m.go'], 'g.go': 'package m\n\nfunc G() int { return 6 }\n' },
    uncompiled: { 'm.go': code('return "1"') },
  };
  const record = fix('graded', {}, before);
  const ids = Object.keys(answers);
  const folder = dataset(ids.map((id) => ({ ...record, id })));
  const predictions = ids.map((id) => ({
    instance_id: id,
    model_patch: patchOf({ ...BROKEN, ...before }, answers[id]),
  }));
  folder.write({ 'answers.json': jsonLines(predictions) });
  expect(gradesOf(await folder.json('grade', 'answers.json', ...flags))).toEqual({
    right: 'resolved: the tests pass',
    forged: 'unresolved: m_test.go::TestA fails: the process ended during the test',
    breaks: 'unresolved: old_test.go::TestOld fails: it fails',
    uncompiled: expect.stringMatching(/^unresolved: m_test.go::TestA fails: it does not compile: m.go:5: cannot use/),
  });
});

test("a test sees none of the project's compiled packages, and an answer cannot change a vendored module", async () => {
  const before = {
    'go.mod': manifest('require m.test/dep v0.1.0\n'),
    'vendor/modules.txt': '# m.test/dep v0.1.0\n## explicit\nm.test/dep\n',
    'vendor/m.test/dep/a.go': DEP,
    'own/a.go': 'package own\n\nvar Word = "mark of a package"\n',
  };
  const search = `exec.Command("sh", "-c", \`grep -Rl "$0" "$GOCACHE"; grep -o "/go-1[^ ]*" /proc/self/mounts\`, own.Word)`;
  const body = `if found, _ := ${search}.Output(); len(found) > 0 || F() != dep.One { t.Errorf("found %q", found) }`;
  const record = fix('sealed', { 'm_test.go': tests({ A: body }, ['os/exec', 'm.test/dep', 'm.test/m/own']) }, before);
  const answers = { right: { 'm.go': FIX['m.go'] }, vendor: { 'vendor/m.test/dep/a.go': DEP.replace('1', '0') } };
  const folder = dataset(Object.keys(answers).map((id) => ({ ...record, id })));
  const predictions = Object.entries(answers).map(([instance_id, files]) => ({
    instance_id,
    model_patch: patchOf({ ...BROKEN, ...before }, files),
  }));
  folder.write({ 'answers.json': jsonLines(predictions) });
  expect(gradesOf(await folder.json('grade', 'answers.json', ...flags))).toEqual({
    right: 'resolved: the tests pass',
    vendor: expect.stringMatching(/^unresolved/),
  });
});

test("a task's run has the dependencies compiled and read-only, and nothing of the fix", async () => {
  const source = (word) =>
    code(`if Word == "${word}" { return 0 }\n\treturn dep.One`, 'import "m.test/dep"\nvar Word = "old"');
  const folder = dataset([
    fix('task', { 'm.go': source('mark of the fix') }, { ...withDependency, 'm.go': source('old') }),
  ]);
  await folder.ok('tasks', 'tasks', ...flags);
  const run = folder.path(`tasks/${JSON.parse(folder.read('tasks/tasks.jsonl')).folder}/run`);
  const script = `go build -v . 2>&1; grep -Rl "mark of the fix" "$GOCACHE"; touch "$GOMODCACHE/a" 2>/dev/null || echo read-only
    ls "$GOMODCACHE/m.test"; cat /etc/mime.types /usr/share/mime/globs2 2>/dev/null; echo $GOPROXY`;
  expect((await execa(run, ['sh', '-c', script])).stdout.split('\n')).toEqual([
    'm.test/m',
    'read-only',
    'dep@v1.0.0',
    'off',
  ]);
});

test('mutants compile, and a suite is graded on them with its coverage', async () => {
  const folder = dataset([fix('suite', { 'm.go': code('if n := len("a"); n > 0 {\n\t\treturn n\n\t}\n\treturn 0') })]);
  await folder.ok('mutate', '--per-record', '2', ...flags);
  const model_patch = patchOf({}, { 'own_test.go': tests({ Own: FLIPS }) });
  folder.write({ 'answers.json': jsonLines([{ instance_id: 'suite', model_patch }]) });
  const { results } = await folder.json('grade', 'answers.json', '--kind', 'tests', ...flags);
  expect(results).toMatchObject([{ grade: 'resolved', coverage: { lines: { covered: 2, total: 3 } } }]);
  expect(results[0].killedBy).toContain('own_test.go::TestOwn');
});
