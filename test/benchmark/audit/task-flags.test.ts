import { createTwoFilesPatch } from 'diff';
import { expect, test } from 'vitest';
import { codeInPatches } from '../../../src/benchmark/audit/fairness/changed-code.ts';
import { taskFlags } from '../../../src/benchmark/audit/fairness/task-flags.ts';
import { caveatsOf } from '../../support/caveats.ts';
import { Folder, NO_TEXTS } from '../../support/folder.ts';
import { Upstream } from '../../support/upstream.ts';

const REPORT = 'A negative size is printed, though it should be refused.';
const OLD = `def show(size):
    """Prints a size for people to read."""
    if size is None:
        raise ValueError("no size was given")
    return str(size)
`;
const OLD_TESTS = 'import sizes\n';
const adding = (lines) => OLD.replace('    return', `${lines}\n    return`);
const REFUSING = adding('    if size < 0:\n        raise ValueError(f"{size} is less " "than zero bytes")');
const EXPECTS = 'with raises(ValueError, match="less than zero"): sizes.show(-1)';
const testsWith = (line) => `${OLD_TESTS}def test_it():\n    ${line}\n`;
const diff = (path, before, after) => createTwoFilesPatch(`a/${path}`, `b/${path}`, before, after);
const patches = (fixed, line) => ({
  patch: diff('sizes.py', OLD, fixed),
  testPatch: diff('test_sizes.py', OLD_TESTS, testsWith(line)),
});
const WITH_UNIT = OLD.replace('(size):', '(size, unit=None):');
const WITH_ABS = OLD.replace('str(size)', 'str(abs(size)).rjust(8)');

test.each([
  ['a message', REPORT, REFUSING, EXPECTS, { 'unstated-detail': ['less than zero'] }],
  [
    'two words that are all a test expects',
    REPORT,
    REFUSING,
    'match("zero bytes")',
    { 'unstated-detail': ['zero bytes'] },
  ],
  ['a stated message', `${REPORT} Say "-1 is less than\nzero bytes".`, REFUSING, EXPECTS, {}],
  ['a message that no test reads', REPORT, REFUSING, 'raises(ValueError, sizes.show, -1)', {}],
  ['a message in a comment', REPORT, adding('    size += 1  # "less than zero"'), EXPECTS, {}],
  ['a keyword', REPORT, WITH_UNIT, 'sizes.show(1, unit="B")', { 'unstated-detail': ['unit'] }],
  ["a test's own variable", REPORT, WITH_UNIT, 'unit = sizes.show(1)', {}],
  ['a function', REPORT, `${OLD}def clamp(size): pass\n`, 'sizes.clamp(1)', { 'unstated-detail': ['clamp'] }],
  ['a setting', REPORT, adding('    get("max_size")'), 'put(max_size=1)', { 'unstated-detail': ['max_size'] }],
  ['a notation', REPORT, adding('    put("Size[%s]")'), 'assert x == "Size[1]"', { 'unstated-detail': ['Size['] }],
  [
    'the fix',
    `${REPORT} Try str( abs(size) ).rjust(8).`,
    WITH_ABS,
    'pass',
    { 'fix-in-statement': ['return str(abs(size)).rjust(8)'] },
  ],
  ['the old code', `${REPORT} It does return str(size).`, WITH_ABS, 'pass', {}],
  ['a bare subject', 'Fix show (#12)', WITH_ABS, 'pass', { 'thin-statement': ['Fix show (#12)'] }],
  ['a report without spaces', '負のサイズが表示されてしまう', WITH_ABS, 'pass', {}],
  [
    'an unchanged docstring',
    'Prints a size for people to read.',
    WITH_ABS,
    'pass',
    { 'thin-statement': ['Prints a size for people to read.'] },
  ],
  [
    'a new wording',
    REPORT,
    OLD.replace('"no size was given"', '"ask jane.roe@gmail.com for %r" % (size,)'),
    'pass',
    { 'message-only': ['raise ValueError("ask [email] for %r" % (size,))'] },
  ],
  ['another error', REPORT, OLD.replace('ValueError', 'TypeError'), 'pass', {}],
  ['another indentation', REPORT, OLD.replace('given")\n', 'set")\n    '), 'pass', {}],
])('%s', async (_, statement, fixed, line, expected) => {
  expect(taskFlags(statement, await codeInPatches({ role: patches(fixed, line) }))).toEqual(expected);
});

test('a patch is judged without its repository, and its evidence leaves with a withheld record', async () => {
  const { patch, testPatch } = patches(REFUSING, EXPECTS);
  const task = (id, repo, more) => ({ instance_id: id, repo, base_commit: 'a'.repeat(40), patch, ...more });
  const folder = new Folder({
    'datasheet.yaml': NO_TEXTS,
    'oracles.jsonl': [
      task('a', 'a/x', { test_patch: testPatch, problem_statement: REPORT }),
      task('b', 'b/y', { test_patch: '', problem_statement: REPORT }),
      task('c', 'b/y', { test_patch: testPatch, problem_statement: '' }),
    ],
  });
  await folder.ok('audit', '--mirror', new Folder().root);
  expect(caveatsOf(folder).map(({ flags, evidence }) => [flags, evidence])).toEqual([
    [['unreachable', 'unstated-detail'], { 'unstated-detail': ['less than zero'] }],
    [['unreachable'], {}],
    [['unreachable'], undefined],
  ]);
  expect(folder.read('DATASHEET.md')).toMatch(/`unstated-detail` .*\| +1 \|/);
  expect(folder.read('DATASHEET.md')).toContain('looked for in only 2 of the 3 audited records');
  expect((await folder.json('figures', '--where', '"unstated-detail" in flags')).records).toBe(1);
  await folder.ok('withhold', '--project', 'a/x', '--offline');
  expect(folder.read('caveats.jsonl')).not.toContain('less than zero');
});

test('a commit is judged from the history, and the page claims only the checks that were made', async () => {
  const upstream = new Upstream();
  const [, record] = upstream.project(
    'a/x',
    { 'sizes.py': OLD, 'test_sizes.py': OLD_TESTS },
    { 'sizes.py': REFUSING, 'test_sizes.py': testsWith(EXPECTS) },
  );
  const folder = new Folder({
    'datasheet.yaml': `${NO_TEXTS}roles: { commits: commits }`,
    'oracles.jsonl': [
      { ...record, id: 'a', spec: 'Fix it', problem_statement: REPORT },
      { ...record, id: 'b', spec: 'Fix it', commits: [record.commit] },
    ],
  });
  await folder.ok('audit', ...upstream.flags);
  const caveats = caveatsOf(folder);
  expect(caveats.map(({ flags }) => flags)).toEqual([['unstated-detail', 'shipped'], ['shipped']]);

  const earlier = caveats.map(({ evidence, statementDigest, ...rest }) => ({ ...rest, flags: [], format: 1 }));
  folder.write({ 'caveats.jsonl': earlier });
  await folder.ok('build', '--offline');
  expect(folder.read('DATASHEET.md')).toContain('do not show that a task is fair');
  expect(folder.read('DATASHEET.md')).not.toContain('unstated-detail');
  await folder.ok('audit', ...upstream.flags);
  expect(caveatsOf(folder)).toEqual(caveats);

  folder.write({ 'datasheet.yaml': `${NO_TEXTS}roles: { commits: commits, spec: id }` });
  expect((await folder.json('figures')).caveats).toMatchObject({ unaudited: 1, statementsChecked: 0 });
});
