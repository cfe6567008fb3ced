import { describe, expect, test } from 'vitest';
import { reproduction } from '../../../src/benchmark/languages/python/source/reproduction/reproduction.ts';
import { symptom } from '../../../src/benchmark/mine/statement/symptom.ts';
import { Folder } from '../../support/folder.ts';
import { installsNothing } from '../../support/installs-nothing.ts';
import { canRunTests, plainPython } from '../../support/python.ts';
import { MIT, Upstream } from '../../support/upstream.ts';
import { addCommits, recordsIn } from './projects.ts';

test.each([
  ['Fix a crash on empty input by checking the length (#12)', 'Fix a crash on empty input.'],
  ['Empty input crashes it.\n\nFix: return early.\n\n```\nif not text: return\n```', 'Empty input crashes it.'],
  ['The sum is too low. Use `fsum` instead. It is exact.', 'The sum is too low.'],
  ['The sum is too low; use `fsum` instead', 'The sum is too low.'],
  ['The sum is too low. Nothing calls _carry_over.', 'The sum is too low.'],
  ['It can be triggered by passing a set.', 'It can be triggered by passing a set.'],
  ['The sum is wrong:\n\n>>> total([1])\n0', 'The sum is wrong:\n\n>>> total([1])\n0'],
  ['The sum is wrong.\n\n```diff\n-a\n+b\n```', 'The sum is wrong.'],
  [
    'The sum is wrong.\n\n## Proposed fix\n\nIt needs a carry.\n\n## Version\n\nSeen on 1.2 only.',
    'The sum is wrong.\n\n## Version\n\nSeen on 1.2 only.',
  ],
  ['Fix {func}`total <pkg.total>` for sets. ([#3](https://x.org/3) [#4](https://x.org/4))', 'Fix `total` for sets.'],
  [':func:`~total` skips ``None`` (1a2b3c4d). Fixes #3, see https://x.org/3.', '`total` skips `None`.'],
  [
    'Sets are summed wrongly\n\n* Add a regression test\n* [pre-commit.ci] auto fixes\n* Update changelog',
    'Sets are summed wrongly',
  ],
  ['The field rejects `http://a@b/`, as @ada saw.', 'The field rejects `http://a@b/`, as [redacted] saw.'],
  ['Add tests', ''],
])('the symptom in %j', (text, expected) =>
  expect(symptom([text], (each) => each.includes('_carry_over'))).toBe(expected),
);

test.each([
  ['wanted = 2', 'wanted == half(4)', ['2', '4'], 'half(4)\n# Expected: wanted\n# Actual: 4'],
  ['out = []; fill(out)', 'out == FULL', ['[]', '[1]'], 'out\n# Expected: FULL\n# Actual: []'],
])('after `%s`, the expected side of `%s` is found', (setup, comparison, compared, shown) => {
  const after = `def test_a():\n    ${setup.replace('; ', '\n    ')}\n    assert ${comparison}\n`;
  const failed = { id: 't.py::test_a', line: after.split('\n').length - 1, parameters: {}, variables: {}, compared };
  expect(reproduction({ before: '', after }, [failed])).toContain(shown);
});

const BROKEN = `class Box:
    pass

def half(n):
    return n

def parse(text):
    return {"b", "a", Box()} if text else {}[text]
`;
const FIXED = `class Box:
    pass

def half(n):
    if n < 0:
        raise ValueError("negative sizes have no half")
    return n // 2

def parse(text):
    return text

def third(n):
    return n // 3
`;
const TESTS = `import random
import unittest
import pytest
from pkg import half, parse
import pkg

@pytest.mark.parametrize("n, expected", [(0, 0), (4, 2), (9, 4)])
def test_hidden_table(n, expected):
    unrelated = 5
    assert expected == half(n)

def test_hidden_error():
    assert half(0) == 0
    with pytest.raises(ValueError, match="negative"):
        half(-1)
    assert pkg.third(3) == 1

def test_hidden_loop(tmp_path):
    for text in [""]:
        assert parse(text) != tmp_path

def test_hidden_chance():
    n = random.random() + 2
    assert half(n) == 1

class TestHidden(unittest.TestCase):
    def setUp(self):
        self.text = "ada@lovelace.org"

    def test_hidden_method(self):
        self.assertEqual(parse(self.text), self.text)
`;
const CHANGES = '- Halves are too large. :issue:`7` Thanks :user:`ada` for the report.\n- An older entry.\n';

async function mined(files, ...args) {
  const upstream = new Upstream();
  addCommits(upstream, 'a/lib', [
    { message: 'Start', files: { LICENSE: MIT, 'pkg/__init__.py': BROKEN, 'CHANGES.rst': '- An older entry.\n' } },
    {
      message:
        'Mend sizes by dividing them\n\nIt went like this:\n\n>>> half(8)\n8\n\nHere `return n // 2` is wanted, and `raise ValueError(` too.\n\nFix: divide.\n\nReported-by: Bo <bo@mail.org>',
      files: { 'pkg/__init__.py': FIXED, 'CHANGES.rst': CHANGES, 'tests/test_secret.py': TESTS },
    },
  ]);
  const folder = new Folder({ 'datasheet.yaml': 'promises: { noAuthorMetadata: true, noDoctests: true }', ...files });
  folder.env = { PATH: process.env.PATH, HOME: process.env.HOME, ...installsNothing() };
  await folder.ok('mine', 'a/lib', '--no-install', '--python', plainPython().command, ...upstream.flags, ...args);
  return { folder, record: recordsIn(folder)[0] };
}

describe.runIf(canRunTests)('a mined statement', () => {
  test('has the symptom and what each kind of test saw, and nothing of the machine or the hidden tests', async () => {
    const { folder, record } = await mined({});
    expect(record.problem_statement).toMatchInlineSnapshot(`
      "Halves are too large.

      It went like this:

      >>> half(8)
      8

      This is what happens with the current code:

      \`\`\`
      from pkg import half

      n = 4
      expected = 2
      half(n)
      # Expected: expected, which is 2
      # Actual: 4

      # It also fails with:
      #   n = 9, expected = 4  (actual: 9)
      \`\`\`

      \`\`\`
      from pkg import half
      import pkg

      half(-1)
      # Expected: raises ValueError, with a message that matches "negative"
      # Actual: no such error
      pkg.third(3)
      # Expected: 1
      \`\`\`

      \`\`\`
      from pkg import parse

      tmp_path = PosixPath('<folder>')  # from the project's test set-up
      for text in [""]:
          parse(text) != tmp_path
          # Expected: a true value
          # Actual, when text = '': raises KeyError: ''
      \`\`\`

      \`\`\`
      import random
      from pkg import half

      n = random.random() + 2
      half(n)
      # Expected: 1
      # Actual: <differs from run to run>
      \`\`\`

      \`\`\`
      from pkg import parse
      self.text = "user1@example.com"

      parse(self.text)
      # Expected: self.text
      # Actual: {'a', 'b', <pkg.Box object>}
      \`\`\`"
    `);
    expect(record.spec).not.toContain('>>>');
    expect(folder.read('DATASHEET.md')).toContain('A report of the defect');
    await folder.ok('check');
  });

  test("has a ticket's words in place of the commit's, with --tested", async () => {
    const tickets = [
      { number: 7, title: 'half() returns its argument', body: 'I get 8 for 8.\r\n\r\nThe fix is to divide.' },
    ];
    const { record } = await mined({ 'issues.jsonl': tickets }, '--tickets', 'issues.jsonl', '--tested');
    expect(record.problem_statement).toMatch(
      /^half\(\) returns its argument\n\nI get 8 for 8\.\n\nThis is what happens/,
    );
    expect(record.fail_to_pass).toHaveLength(6);
  });
});

test('numbered tickets are not shared between projects', async () => {
  const folder = new Folder({ 'issues.csv': 'id,title\n7,Halves\n' });
  const { stderr } = await folder.run('mine', 'a/one', 'a/two', '--tickets', 'issues.csv', '--tested', '--offline');
  expect(stderr).toContain('Name the one project');
});
