import { expect, test } from 'vitest';
import { javascriptSource } from '../../../../../src/benchmark/languages/javascript/reader.ts';
import { testsToRun } from '../../../../../src/benchmark/mine/fixes/tests-to-run.ts';
import { historyOf } from '../../../mine/commits.ts';

const { tests, definesTests, withoutTests, lacksName } = javascriptSource;

const FILE = `import { f } from '../f';
const ROWS = [
  [1, 2],
];
function check(input) {
  it('takes ' + input, () => f(input));
}
describe.concurrent('f', () => {
  // It adds.
  it.only("it\\'s\\tfixed", async () => {
    expect(/a/.test(f(1))).toBe(true);
  });

  test.each(ROWS)('maps %i to $b', (a, b) => f(a));
  for (const word of ['a']) it(\`reads \${word}\`, () => f(word));
  check(1);
});
test('parent', (t) => {
  t.ok(f(0));
  t.test('child', { skip: false }, (st) => st.end());
});
`;

test('tests are listed with their suites, and a mark for what is made at run time', () => {
  expect(tests(FILE).map(({ qualifiedName }) => qualifiedName.replaceAll('\0', '*'))).toEqual([
    '* > takes *',
    "f > it's fixed",
    'f > maps * to *',
    'f > reads *',
    'parent',
    'parent > child',
  ]);
});

const CASES = ['f > takes 1', "f > it's fixed", 'f > maps 1 to 2', 'f > reads a', 'parent', 'parent > child'];

test.each([
  ['a row of a table', '[1, 2],', '[1, 2],\n[3, 4],', ['f > maps 1 to 2']],
  ['the list of a loop', "['a']", "['a', 'b']", ['f > reads a']],
  ['a call of a helper', 'check(1);', 'check(1);\ncheck(2);', ['f > takes 1']],
  ['a test inside another', 'st.end()', 'st.pass()', ['parent > child']],
  ['the checks around such a test', 'f(0)', 'f(9)', ['parent']],
  ['an import, a comment and a margin', /\{ f \}(.*)It adds(.*) t.ok/s, '{ f, g }$1It sums$2   t.ok', []],
])('a change to %s', async (_, from, to, wanted) => {
  const history = historyOf({ files: { 'a.test.js': FILE } }, { files: { 'a.test.js': FILE.replace(from, to) } });
  const commit = await history.head();
  const change = { commit, parent: { id: commit.parents[0] }, testFiles: ['a.test.js'] };
  const found = await testsToRun(history, javascriptSource, change, 'changed');
  expect(CASES.filter((name) => found?.isWanted(`a.test.js::${name}`))).toEqual(wanted);
});

test('two tests with one title are one', () => {
  expect(tests("it('a', () => f(1));\nit('a', () => f(2));")).toMatchObject([
    { code: expect.stringMatching(/f\(1\).*f\(2\)/s) },
  ]);
});

test('a removed test leaves no trace, and leaves valid code', () => {
  const rest = withoutTests(FILE, ["f > it's fixed", 'f > reads \0', 'parent', 'parent > child']);
  expect(rest.slice(rest.indexOf('describe'))).toBe(`describe.concurrent('f', () => {

  test.each(ROWS)('maps %i to $b', (a, b) => f(a));
  for (const word of ['a']) undefined;
  check(1);
});
`);
});

test('a method or a function that is called `test` defines no test', () => {
  expect(definesTests("/a/.test('a');\nfunction test(a) { return () => a; }\n// it('a', () => {})")).toBe(false);
  expect(definesTests(FILE)).toBe(true);
});

test.each([
  ['TypeError: (0 , __vi_import_0__.added) is not a function', true],
  ["SyntaxError: The requested module './f.js' does not provide an export named 'inner'", true],
  ["TSError: a.ts(1,2): error TS2339: Property 'added' does not exist on type 'F'.", true],
  ['TypeError: value.trim is not a function', false],
  ['TypeError: other is not a function', false],
  ["TypeError: Cannot read properties of undefined (reading 'added')", false],
])('%s', (why, isNewName) => {
  const before = 'function inner(value) { return value.trim(); }';
  expect(lacksName(why, { before, after: `export ${before}\nexport const added = () => 1;` })).toBe(isNewName);
});
