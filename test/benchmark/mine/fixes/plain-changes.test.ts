// What the text of a commit shows plainly must be what parsing it finds.

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { differsOutsideComments } from '../../../../src/benchmark/languages/syntax/slash-comments.ts';
import { LANGUAGES } from '../../../../src/benchmark/languages/table.ts';
import { changelogEntries } from '../../../../src/benchmark/mine/changelog.ts';
import { hasTestToRun, testsToRun } from '../../../../src/benchmark/mine/fixes/tests-to-run.ts';
import { History } from '../../../../src/dataset/upstream/history.ts';
import { commitGraph } from '../../../support/commit-graph.ts';

/** For each test file, the ways to write a part of it from a name, a value and a comment. */
const FORMS = {
  'test_a.py': [
    (name, value, note) => `def test_${name}():\n    assert f(${value})  # ${note}\n`,
    (name, value) => `@mark(${value})\ndef test_${name}(\n    rows,\n):\n    assert ROWS\nROWS = [1]\n`,
    (name, value) => `@fixture\ndef test_${name}():\n    return ${value}\n`,
    (name, value) => `class TestA:\n    def test_${name}(self):\n        assert f(${value})\n`,
    (name, value) => `class TestB(TestA):\n    n = 1\n    def test_${name}(self):\n        assert f(${value})\n`,
    (name, value) => `def test_${name}():\n    with f() as (a, b):\n        g(a)\n\n        g(${value})\n`,
    (name, value) => `def helper():\n    def test_${name}():\n        assert f(${value})\n`,
    (name, value) => `TEXT = """\ndef test_${name}():\n    assert f(${value})\n"""\n`,
  ],
  'a_test.go': [
    (name, value, note) => `func Test_${name}(t *testing.T) {\n\tf(${value}) // ${note}\n}\n`,
    (name, value, note) => `func (s *S) Test_${name}() {\n\t/* ${note} */\n\tf(${value})\n}\n`,
    (name, value) => `func Test_${name}(t *testing.T) {}\nvar rows = []int{\n\t${value},\n}\n`,
    (name, value) => `/*\nfunc Test_${name}(t *testing.T) {\n\tf(${value})\n}\n*/\n`,
    (name, value) => `const text = \`\nfunc Test_${name}(t *testing.T) {\n\tf(${value})\n}\n\`\n`,
  ],
  'a.test.js': [
    (name, value, note) => `it('${name}', () => {\n  f(${value}); // ${note}\n});\n`,
    (name, value, note) => `it("${name}", () => {\n  /* ${note} */\n  f(${value});\n})\n`,
    (name, value) => `test('outer', (t) => {\n  t.test('${name}', () => {\n    f(${value});\n  });\n});\n`,
    (name, value) => `describe('${name}', () => {\n  it('inner', () => f(${value}));\n});\n`,
    (name, value) => `/*\nit('${name}', () => {\n  f(${value});\n});\n*/\n`,
    (name, value) => `const text = \`\nit('${name}', () => {\n  f(${value});\n});\n\`;\n`,
  ],
};

/** Makes a commit for each text of a file, and lists each with its parent. */
function versionsOf(path, texts) {
  const { gitDir, ids } = commitGraph(
    Object.fromEntries(texts.map((text, at) => [`v${at}`, { files: { [path]: text } }])),
  );
  const commits = Object.values(ids).map((id) => ({ id }));
  return {
    history: new History(gitDir),
    pairs: commits.slice(1).map((commit, at) => ({ commit, parent: commits[at] })),
  };
}

test.each(Object.keys(FORMS))('a commit to %s has a test to run just when parsing finds one', async (path) => {
  const forms = FORMS[path];
  const reader = await LANGUAGES.find(({ endings }) => endings.includes(path.split('.').at(-1))).reader();
  const parts = [0, 1, 2].map(() => [0, 0, 0, 0]);
  // Each commit changes the form, the name, the value or the comment of one part, or all four.
  const texts = fc
    .sample(fc.tuple(fc.nat(2), fc.nat(3), fc.nat(1000)), { seed: 1, numRuns: 250 })
    .map(([at, which, to]) => {
      parts[at][which] = to;
      if (to % 5 === 0) parts[at] = [to >> 1, to >> 2, to >> 3, 0];
      return parts
        .map(([form, name, value, note]) => forms[form % forms.length]('abcd'[name % 4], value % 3, `it's ${note}`))
        .join('\n');
    });
  const { history, pairs } = versionsOf(path, texts);
  const answers = new Set();
  for (const [at, pair] of pairs.entries()) {
    const file = { before: texts[at], after: texts[at + 1] };
    if (file.before === file.after) continue;
    for (const mode of ['added', 'changed']) {
      const change = { ...pair, testFiles: [path] };
      const hasTest = (await testsToRun(history, reader, change, mode)) !== undefined;
      expect(await hasTestToRun(history, reader, change, mode), JSON.stringify({ mode, ...file })).toBe(hasTest);
      answers.add(`${mode} ${hasTest} ${reader.hasPlainNewTest([file], mode === 'changed')}`);
    }
  }
  // Both modes have met a plain test, one that had to be parsed, and none.
  expect(answers.size).toBe(6);
});

test.each([
  ['a value', true, 'f(1) // a\n', 'f(2) // a\n'],
  ['a value below a comment', true, '/* a */\n// a\nf(1)\n', '/* a */\n// b\nf(2)\n'],
  ['a comment after an address', false, 'f("a://b") // a\ng()\n', 'f("a://b") // b\ng()\n'],
  ['a block comment', false, '/*\n a\n*/\nf()\n', '/*\n b\n*/\nf()\n'],
  ['a block comment that starts with a slash', false, '/*/\n a\n*/\nf()\n', '/*/\n b\n*/\nf()\n'],
  ['a new block comment', false, 'f(a)\n', 'f(/* b */a)\n'],
  ['a version number', false, 'const version = "1.2"\nf()\n', 'const version = "1.3"\nf()\n'],
])('Go or JavaScript plainly differs by %s: %s', (_, differs, before, after) => {
  expect(differsOutsideComments({ before, after })).toBe(differs);
});

test('a long changelog has its new entries read wherever they are', async () => {
  const release = (number, more = '') => `## 1.${number}\n\n### Fixed\n\n- A crash\n${more}- Bug ${number}\n\n`;
  const releases = Array.from({ length: 300 }, (_, number) => release(number));
  const edited = [0, 150, 299].map((number) => releases.with(number, release(number, '- A crash\n')));
  for (const text of edited) {
    const { history, pairs } = versionsOf('CHANGELOG.md', [releases.join(''), text.join('')]);
    const entries = await changelogEntries(history, pairs[0].parent.id, pairs[0].commit.id);
    expect(entries).toEqual([{ section: 'Fixed', text: 'A crash' }]);
  }
});
