import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { chooseLanguage } from '../../../src/benchmark/languages/choose.ts';
import { LANGUAGES } from '../../../src/benchmark/languages/table.ts';
import type { Language } from '../../../src/benchmark/run/language.ts';
import type { SourceReader } from '../../../src/benchmark/run/source-reader.ts';
import { Folder } from '../../support/folder.ts';
import { MIT, Upstream } from '../../support/upstream.ts';
import { addCommits, recordsIn } from '../mine/projects.ts';

// In this made-up language, `NAME.toy` holds a value. Each line of `NAME.check.toy` is a test: its name, and that value.
const isTestFile = (path) => path.endsWith('.check.toy');
const checksIn = (text) => Array.from(text.matchAll(/^(\w+) (.*)/gm), ([, name, value]) => ({ name, value }));
const nameOf = (id) => id.split('#').at(-1);

const reader: SourceReader = {
  readFragment: (code) => ({ code, logic: code, strings: [], defined: [], used: [] }),
  documentationName: 'note',
  isTestFile,
  testPaths: () => isTestFile,
  definesTests: (text) => checksIn(text).length > 0,
  idOfTest: (name) => name,
  fileOfTest: (id) => (id.includes('#') ? id.split('#')[0] : undefined),
  namesOfTest: (id) => ({ name: nameOf(id), qualifiedName: nameOf(id) }),
  pathKinds: () => (path) => (isTestFile(path) ? 'test' : /\.(toy|game)$/.test(path) ? 'source' : 'other'),
  moduleName: (path) => path.replace('.toy', ''),
  compare: ({ before, after }) => ({ units: [{ name: '', isFunction: false, before: [before], after: [after] }] }),
  tests: (text) =>
    checksIn(text).map(({ name, value }) => ({ name, qualifiedName: name, code: value, referencedCode: '' })),
  reproduction: () => undefined,
  withoutExamples: (text) => text,
  lacksName: () => false,
};

async function runChecks({ root }, { files, names: wanted }) {
  const read = (path) => (existsSync(join(root, path)) ? readFileSync(join(root, path), 'utf8') : '');
  const tests = files.flatMap((file) =>
    checksIn(read(file)).flatMap(({ name, value }) => {
      const id = `${file}#${name}`;
      const names = wanted.filter((each) => each === id || each === name);
      const status =
        read(file.replace('.check', '')) + read(file.replace('check.toy', 'game')) === value ? 'passed' : 'failed';
      return names.length > 0 ? { id, file, names, status, why: `it is not ${value}` } : [];
    }),
  );
  return { tests, unloaded: new Map(), timedOut: false };
}

const toy: Language = {
  name: 'Toy',
  endings: ['toy', 'game'],
  dialects: { Game: ['game'] },
  flag: { name: 'toy', description: 'try only this version' },
  words: { framework: 'the checker', testIds: 'names of checks', noEnvironment: 'there is no checker' },
  filesOfModule: (module) => [`${module}.toy`, module],
  reader: async () => reader,
  runner: async () => ({
    async *environments(_, tryOut) {
      const description = { interpreter: 'Toy 1.0', packagesDate: null, packages: {}, undated: [] };
      yield await tryOut({ description, run: runChecks });
    },
    async close() {},
  }),
};

const real = [...LANGUAGES];
beforeAll(() => void LANGUAGES.push(toy));
afterAll(() => void LANGUAGES.splice(0, Infinity, ...real));

test("a language that is added to the table is chosen by a project's tests, and then by its files", async () => {
  const chosen = async (...files) => (await chooseLanguage(files)).name;
  expect(await chosen('a.toy', 'a.check.toy', 'a.py', 'b.py', 'c.py')).toBe('Toy');
  expect(await chosen('a.toy', 'b.toy', 'c.toy', 'a.py', 'test_a.py')).toBe('Python');
  expect(await chosen('a.toy', 'b.toy', 'a.py')).toBe('Toy');
  expect(await chosen('a.java')).toBe('Python');
});

test("each fix of a project is mined and verified in its own language, whichever has most of the project's tests", async () => {
  const upstream = new Upstream();
  const others = { 'a.py': '', 'test_a.py': '', 'test_b.py': '', 'test_c.py': '' };
  addCommits(upstream, 'a/both', [
    { message: 'Start', files: { LICENSE: MIT, 'answer.toy': '41', 'size.game': '1', ...others } },
    { message: 'Fix the answer', files: { 'answer.toy': '42', 'answer.check.toy': 'is_right 42\n' } },
    { message: 'Fix a', files: { 'a.py': 'x = 1\n', 'test_a.py': '# no test\n' } },
    { message: 'Fix the size', files: { 'size.game': '2', 'size.check.toy': 'is_large 2\n', 'test_b.py': '#' } },
  ]);
  const folder = new Folder();
  const flags = [...upstream.flags, '--no-sandbox'];

  const { stdout } = await folder.ok('mine', 'a/both', ...flags);
  expect(stdout).toContain('4 commits, 3 with changes to both Game, Python or Toy source and tests');
  const records = recordsIn(folder);
  expect(records.map(({ language }) => language)).toEqual(['Game', 'Toy']);
  folder.append({ ...records[1], id: 'bare', test_file: '', module: '', fail_to_pass: ['is_right'] });
  const { results } = await folder.json('verify', ...flags);
  expect(results.map(({ verdict }) => verdict)).toEqual(['PASS', 'PASS', 'PASS']);
});

test('a language that is alone in the table is mined, audited and verified', async () => {
  LANGUAGES.splice(0, Infinity, toy);
  const upstream = new Upstream();
  addCommits(upstream, 'a/toys', [
    { message: 'Start', files: { LICENSE: MIT, 'answer.toy': '41', 'size.toy': '1' } },
    { message: 'Fix the answer', files: { 'answer.toy': '42', 'answer.check.toy': 'is_right 42\n' } },
    { message: 'Fix the size', files: { 'size.toy': '2', 'size.check.toy': 'is_large 3\n' } },
  ]);
  addCommits(upstream, 'a/other', [{ message: 'Begin', files: { LICENSE: MIT, 'Main.java': '' } }]);
  const folder = new Folder();
  // This language starts no program.
  const flags = [...upstream.flags, '--no-sandbox'];

  const { stdout } = await folder.ok('mine', 'a/toys', 'a/other', ...flags);
  expect(stdout).toContain('a/toys: 3 commits, 2 with changes to both Toy source and tests');
  expect(stdout).toContain('its language, Java, is not read: `mine` finds fixes only in Toy or Game.');
  const [record, ...others] = recordsIn(folder);
  expect(others).toEqual([]);
  expect(record).toMatchObject({
    module: 'answer',
    source_after: '42',
    test_file: 'answer.check.toy',
    fail_to_pass: ['answer.check.toy#is_right'],
    validator: expect.stringContaining('Toy 1.0'),
  });
  expect(recordsIn(folder, 'caveats.jsonl')).toMatchObject([
    { flags: ['thin-statement', 'shipped'], paths: { 'answer.toy': 'present' } },
  ]);

  folder.append({ ...record, id: 'wrong', source_after: '43' }, { ...record, id: 'absent', fail_to_pass: ['is_gone'] });
  const { results } = await folder.json('verify', ...flags);
  expect(results.map(({ verdict, reason }) => `${verdict} ${reason}`)).toEqual([
    'PASS the tests flip between the broken code and the fix',
    "FAIL answer.check.toy#is_right fails on the parent with the record's own code: it is not 42",
    'SKIP the checker did not find is_gone',
  ]);
});

test('only its own folder and the table name Python', () => {
  const files = ['src/benchmark', 'src/cli']
    .flatMap((folder) =>
      readdirSync(folder, { recursive: true }).map((path) => `${folder}/${path.replaceAll('\\', '/')}`),
    )
    .filter((path) => path.endsWith('.ts') && !path.startsWith('src/benchmark/languages/python/'));
  const naming = files.filter((path) => /python|pytest|docstring'|(?<!driver)\.py\b/i.test(readFileSync(path, 'utf8')));
  expect(naming).toEqual(['src/benchmark/languages/table.ts']);
});
