import { gzipSync } from 'node:zlib';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, test } from 'vitest';
import { clusteredInterval } from '../../../src/benchmark/score/interval.ts';
import { caveatLine } from '../../support/evidence.ts';
import { dataset, record } from '../../support/folder.ts';

const RECORDS = [1, 2, 3, 4, 5, 6].map((id) =>
  record(id, { repo: id % 2 ? 'acme/widget' : 'other/gadget', committed_at: `${2018 + id}-06-01T00:00:00Z` }),
);
const counts = ({ rows }) => rows.map(({ name, solved, records }) => `${name} ${solved}/${records}`);
const table = [
  { instance_id: 'r1', resolved: true },
  { instance_id: 'r4', resolved: true },
  { instance_id: 'r2', resolved: false },
];
const parquet = parquetWriteBuffer({
  columnData: Object.keys(table[0]).map((name) => ({ name, data: table.map((row) => row[name]) })),
});

describe('the results', () => {
  test.each([
    ['solved.txt', 'r1\nr4\n', 4],
    ['solved', '\uFEFFr1 \r\n\r\nr4\r\nr1', 4],
    ['solved.csv', '"instance_id"\n"r1"\n"r4"\n', 4],
    ['bare.csv', 'r1\nr4\n', 4],
    ['solved.json', '["r1", "r4"]', 4],
    ['solved.txt.gz', gzipSync('r1\nr4\n'), 4],
    ['ids.jsonl', [{ id: 'r1' }, { id: 'r4' }], 4],
    ['run.jsonl', table, 3],
    ['crashed.jsonl', [{ instance_id: 'r3' }, ...table], 3],
    ['run.json', JSON.stringify(table, null, 2), 3],
    ['run.parquet', Buffer.from(parquet), 3],
    ['run.csv', 'id;status;Resolved\nr1;success;TRUE\nr4;success;1\nr2;success;no\nr3;error;\n', 3],
    ['titled.csv', 'Run 7\n\nid,resolved\nr1,true\nr4,true\n', 4],
    ['run.txt', 'id\tstatus\nr1\tPASS\nr4\tpassed\nr2\tFAIL\n', 3],
    ['map.json', '{ "r1": true, "r4": 1, "r2": false }', 3],
    ['keyed.json', JSON.stringify(Object.fromEntries(table.map(({ instance_id, ...row }) => [instance_id, row]))), 3],
    ['report.json', JSON.stringify({ resolved_ids: ['r1', 'r4'], error_ids: ['r2'], incomplete_ids: ['r3'] }), 3],
    ['results.json', JSON.stringify({ no_generation: ['r3'], resolved: ['r1', 'r4'] }), 4],
  ])('may be %s', async (name, content, withoutResult) => {
    const result = await dataset(RECORDS, '', { [name]: content }).json('score', name);
    expect([counts(result), result.withoutResult]).toEqual([['all 2/6'], withoutResult]);
  });

  test.each([
    ['a.csv', 'id,resolved\nr1,maybe\n', 2, '"resolved" is "maybe"'],
    ['a.csv', 'id,passed\nr1,0.5\n', 2, '"passed" is "0.5"'],
    ['a.csv', 'id,passed\nr1,-1\n', 2, '"passed" is "-1"'],
    ['a.csv', 'id,resolved\nr1,true\nr1,false\n', 3, 'opposite outcome at a.csv:2'],
    ['a.csv', 'id,solved,resolved\nr1,true,false\n', 2, '"solved" or "resolved" says whether'],
    ['a.csv', 'task,resolved\nr1,true\n', 2, 'has no id'],
    ['a.jsonl', [{ id: 'r1', model: 'm', model_patch: '' }], 1, 'It is not certain'],
    ['a.csv', 'id,failed\nr1,1\n', 2, 'It is not certain'],
    ['a.txt', 'id,resolved\nr1,1,2\n', 2, 'has 3 cells'],
    ['a.txt', 'r1\nr77\n', 2, 'no record "r77"'],
    ['a.csv', 'id,resolved\nr77,false\n', 2, 'no record "r77"'],
  ])('%s with %j is refused', async (file, content, line, message) => {
    const failure = await dataset(RECORDS, '', { [file]: content }).failure('score', file);
    expect(failure).toMatchObject({ file, line, message: expect.stringContaining(message) });
  });

  test.each([
    ['a.txt', ''],
    ['a.txt', ' \r\n\n'],
    ['a.csv', 'id,resolved\n'],
    ['a.csv', 'id,resolved\nr1,\n'],
    ['a.json', '[]'],
    ['a.json', '{}'],
    ['a.json', '{ "resolved_ids": [], "unresolved_ids": [] }'],
  ])('%s with %j has no result, and is refused', async (file, content) => {
    const failure = await dataset(RECORDS, '', { [file]: content }).failure('score', file);
    expect(failure).toMatchObject({ file, message: expect.stringContaining('has no result') });
  });

  test('may say that nothing was solved, but may not be absent', async () => {
    const folder = dataset(RECORDS, '', { 'none.json': '{ "resolved_ids": [], "unresolved_ids": ["r1"] }' });
    expect((await folder.json('score', 'none.json')).rows[0]).toMatchObject({ solved: 0, rate: 0, low: 0 });
    expect((await folder.failure('score', 'typo.txt')).code).toBe('bad-usage');
  });
});

describe('a column of uncertain meaning', () => {
  test.each([
    ['a.csv', 'id,status,tests_passed\nr1,success,true\nr2,success,false\nr3,success,false\n', 'tests_passed'],
    ['a.csv', 'id,exit_code\nr1,0\nr2,1\nr3,137\n', 'exit_code=0'],
    ['a.csv', 'id,status\nr1,success\nr2,failed\n', 'status'],
    ['a.csv', 'id,passed,failed\nr1,1,0\nr2,1,1\n', 'failed=0'],
    ['a.csv', 'id,lint\nr1,PASS\nr2,FAIL\n', 'lint'],
    ['a.csv', 'id,status,result\nr1,PASS,PASS\nr2,PASS,FAIL\n', 'result'],
    ['a.csv', 'id,score\nr1,1.0\nr2,0.5\n', 'score=1'],
    ['a.json', '{ "r1": 0, "r2": 1, "r3": 1 }', 'value=0'],
    ['a.json', '{ "r1": { "success": true }, "r2": { "success": false } }', 'success'],
  ])('%s with %j is refused until `--outcome %s` chooses', async (file, content, choice) => {
    const folder = dataset(RECORDS, '', { [file]: content });
    const { message } = await folder.failure('score', file);
    expect(message).toContain(`"${choice.split('=')[0]}"`);
    expect(message).toContain('--outcome');
    expect(counts(await folder.json('score', file, '--outcome', choice))).toEqual(['all 1/6']);
  });

  test.each([
    ['exit_code', 'which value of "exit_code"'],
    ['exitcode=0', 'Did you mean "exit_code"?'],
  ])('`--outcome %s` is refused', async (choice, message) => {
    const folder = dataset(RECORDS, '', { 'a.csv': 'id,exit_code\nr1,0\n' });
    expect((await folder.failure('score', 'a.csv', '--outcome', choice)).message).toContain(message);
  });

  test('does not hide one whose meaning is certain', async () => {
    const rows = [
      { task_id: 'r1', result: 'passed', passed: true },
      { task_id: 'r2', result: 'failed: 1 != 2', passed: false },
    ];
    expect(counts(await dataset(RECORDS, '', { 'a.jsonl': rows }).json('score', 'a.jsonl'))).toEqual(['all 1/6']);
  });
});

describe('a corpus with splits', () => {
  const withSplits = (results) =>
    dataset([], 'corpus: { train: train.jsonl, dev: dev.jsonl, test: test.jsonl }', {
      'train.jsonl': RECORDS.slice(0, 3),
      'dev.jsonl': RECORDS.slice(3, 4),
      'test.jsonl': RECORDS.slice(4),
      'run.csv': `id,resolved\n${results}`,
    });

  test('is scored on the split that the results are for, and the sentence names it', async () => {
    const folder = withSplits('r5,true\n');
    const result = await folder.json('score', 'run.csv');
    expect([counts(result), result.withoutResult]).toEqual([['all 1/2'], 1]);
    expect((await folder.ok('score', 'run.csv')).stdout).toMatch(
      /On this dataset .* 1 of the 2 records in the test split/,
    );
  });

  test('keeps a split in which nothing was solved', async () => {
    const result = await withSplits('r5,true\nr4,false\n').json('score', 'run.csv', '--by', 'split');
    expect([counts(result), result.by.map(({ value }) => value)]).toEqual([['all 1/3'], ['dev', 'test']]);
    expect(result.splits.leftOut).toEqual(['train']);
  });
});

describe('a corpus whose config names no splits', () => {
  const [train, held] = [RECORDS.slice(0, 4), RECORDS.slice(4)];
  const labelled = (records, label) => records.map((each) => ({ ...each, ...label }));
  const folderOf = (files) => dataset([], `corpus: [${Object.keys(files)}]`, { ...files, 'solved.txt': 'r5\nr6\n' });

  test.each([
    ["the files' names", { 'bugs_train.jsonl': train, 'bugs_test.jsonl': held }],
    ["the folders' names", { 'train/a.jsonl': train, 'test/a.jsonl': held }],
    ['one name that is only a split', { 'data.jsonl': train, 'test.jsonl': held }],
    ['a field', { 'all.jsonl': [...labelled(train, { split: 'train' }), ...labelled(held, { split: 'test' })] }],
    [
      'a field in any case',
      { 'eval.jsonl': [...labelled(train, { Split: 'Train' }), ...labelled(held, { Split: 'TEST ' })] },
    ],
  ])('is divided by %s', async (_, files) => {
    const folder = folderOf(files);
    const result = await folder.json('score', 'solved.txt', '--by', 'split');
    expect([counts(result), result.splits]).toEqual([['all 2/2'], { scored: ['test'], leftOut: ['train'] }]);
    expect(result.by.map(({ value }) => value)).toEqual(['test']);
    expect((await folder.ok('score', 'solved.txt')).stdout).toMatch(
      /On this dataset .* 2 of the 2 records in the test split/,
    );
  });

  test.each([
    ['a file for each project', { 'django.jsonl': train, 'flask.jsonl': held }],
    ["a project with a split's word in its name", { 'pytest-dev.jsonl': train, 'flask.jsonl': held }],
    ['the shards of one split', { 'test-0.jsonl': train, 'test-1.jsonl': held }],
    ['a field with one value', { 'all.jsonl': labelled(RECORDS, { split: 'test' }) }],
  ])('stays whole with %s', async (_, files) => {
    const result = await folderOf(files).json('score', 'solved.txt');
    expect([counts(result), result.splits]).toEqual([['all 2/6'], undefined]);
  });

  test('names the records that lack the field, where it leaves them out', async () => {
    const result = await folderOf({ 'all.jsonl': [...train, ...labelled(held, { split: 'test' })] }).json(
      'score',
      'solved.txt',
    );
    expect([counts(result), result.splits.leftOut]).toEqual([['all 2/2'], ['(none)']]);
  });
});

test('the rows are for all records, the unflagged ones, and each since the date', async () => {
  const flags = [[], ['shipped'], ['path-gone'], [], ['large-change']];
  const folder = dataset(RECORDS, "dataset: { name: Bugs, version: '2.0' }", {
    'caveats.jsonl': flags.map((each, index) => caveatLine(RECORDS[index], each)),
    'solved.txt': 'r1\nr3\nr4\nr6\n',
  });
  const before = folder.contents();
  const args = ['score', 'solved.txt', '--since', '2021-06-01'];
  expect(counts(await folder.json(...args))).toEqual(['all 4/6', 'clean 2/3', 'since 3/4', 'cleanSince 1/1']);
  const { stdout } = await folder.ok(...args);
  expect(stdout).toContain('2 records have no result, and count as unsolved.');
  expect(stdout).toContain('1 record is not audited');
  expect(stdout).toMatch(
    /On Bugs \(version 2\.0, .*solved 1 of the 1 unflagged record dated 2021-06-01 or later: 100\.0%\.\n$/,
  );
  expect(folder.contents()).toEqual(before);
});

test('`--where` narrows every row, and `--by` repeats them', async () => {
  const folder = dataset(RECORDS, '', { 'solved.txt': 'r1\nr3\nr4\n' });
  const result = await folder.json('score', 'solved.txt', '--where', 'role.id != "r1"', '--by', 'project');
  expect(counts(result)).toEqual(['all 2/5']);
  expect(result.by.map((group) => [group.value, ...counts(group), group.rows[0].low])).toEqual([
    ['acme/widget', 'all 1/2', null],
    ['other/gadget', 'all 1/3', null],
  ]);
  expect((await folder.failure('score', 'solved.txt', '--by', 'projct')).message).toContain('Did you mean "project"?');
});

test('an id that several projects have is refused, unless one is chosen', async () => {
  const folder = dataset(RECORDS.map((each) => ({ ...each, id: 1 })).slice(0, 2), '', { 'solved.txt': '1' });
  expect((await folder.failure('score', 'solved.txt')).message).toContain('Several projects');
  expect(counts(await folder.json('score', 'solved.txt', '--where', 'role.project == "acme/widget"'))).toEqual([
    'all 1/1',
  ]);
});

test('a result is matched by project and number where each project counts its bugs from 1', async () => {
  const bugs = ['acme/widget', 'other/gadget'].flatMap((project) => [1, 2].map((bugid) => ({ project, bugid })));
  const folder = dataset(bugs, '', { 'run.csv': 'project,bugid,resolved\nacme/widget,1,true\nother/gadget,1,false\n' });
  const result = await folder.json('score', 'run.csv');
  expect([counts(result), result.withoutResult]).toEqual([['all 1/4'], 2]);
});

describe('a bug number without its project', () => {
  const bugs = (...numbers) => numbers.map((bug_id, index) => ({ project: index < 2 ? 'A' : 'B', bug_id }));

  test.each([
    ['run.csv', 'bug_id,resolved\n101,true\n103,false\n', 1],
    ['solved.txt', '101\n', 2],
  ])('in %s matches the one project that has it', async (file, text, withoutResult) => {
    const result = await dataset(bugs(101, 102, 103), '', { [file]: text }).json('score', file);
    expect([counts(result), result.withoutResult]).toEqual([['all 1/3'], withoutResult]);
  });

  test('is refused where several projects have it, unless one is chosen', async () => {
    const folder = dataset(bugs(1, 2, 1), '', { 'solved.txt': '1\n' });
    expect((await folder.failure('score', 'solved.txt')).message).toMatch(/^Several projects .* as in "A\/1"/);
    expect(counts(await folder.json('score', 'solved.txt', '--where', 'role.project == "A"'))).toEqual(['all 1/2']);
  });

  test('is refused beside the whole id', async () => {
    const folder = dataset(bugs(1, 2, 1), '', { 'solved.txt': 'A/1\n1\n' });
    expect(await folder.failure('score', 'solved.txt')).toMatchObject({ code: 'bad-input', line: 2 });
  });

  test('is left out if an erratum lists its record', async () => {
    const folder = dataset(bugs(101, 102, 103), '', { 'solved.txt': '101\n103\n' });
    await folder.ok('build');
    folder.commit().write({ 'oracles.jsonl': bugs(101, 102) });
    await folder.ok('erratum', 'A test was flaky.');
    expect((await folder.ok('score', 'solved.txt')).stdout).toContain(
      '1 result is for a record that an erratum removed',
    );
  });
});

describe('an id that the corpus lacks', () => {
  const published = async () => {
    const folder = dataset(RECORDS, "dataset: { version: '1.0' }", { 'solved.txt': 'r1\nr2\n' });
    await folder.ok('release', '1.0');
    return folder.commit();
  };

  test('is left out if an erratum lists it, and the sentence then names no version', async () => {
    const folder = (await published()).write({ 'oracles.jsonl': RECORDS.slice(1) });
    await folder.ok('erratum', 'A test was flaky.');
    expect(counts(await folder.json('score', 'solved.txt'))).toEqual(['all 1/5']);
    const { stdout } = await folder.ok('score', 'solved.txt');
    expect(stdout).toContain('1 result is for a record that an erratum removed');
    expect(stdout).not.toContain('version 1.0');
  });

  test('is counted and not named while a takedown stands', async () => {
    const folder = await published();
    await folder.ok('remove', 'acme');
    const { all, exit } = await folder.run('score', 'solved.txt');
    expect([exit, all.includes('1 id is not in the corpus'), all.includes('r1')]).toEqual([0, true, false]);
    expect(await folder.json('score', 'solved.txt', '--strict')).toMatchObject({ exit: 1, codes: ['unknown-ids'] });
  });
});

describe('the interval', () => {
  const intervalOf = (...pairs) => clusteredInterval(pairs.map(([solved, records]) => ({ solved, records })));

  // From R's survey 4.1.1: confint(svyciprop(~solved, svydesign(~project, weights = ~1, data), method = "beta")).
  // biome-ignore format: one case to a line
  test.each([
    [[[1, 10], [8, 10], [5, 20], [30, 40]], 0.07661866, 0.95755723],
    [[[0, 50], [0, 30], [6, 20], [1, 100], [0, 7]], 0.00003404, 0.27398915],
    [[[0, 7], [1, 8], [2, 9], [3, 7], [4, 8], [5, 9], [6, 7], [0, 8], [1, 9], [2, 7], [3, 8], [4, 9]], 0.17822303, 0.49755080],
  ])('of %j is that of R', (pairs, low, high) => {
    expect(intervalOf(...pairs).low).toBeCloseTo(low, 6);
    expect(intervalOf(...pairs).high).toBeCloseTo(high, 6);
    expect(intervalOf(...pairs.toReversed())).toEqual(intervalOf(...pairs));
  });

  test('has a width even if the projects have equal rates', () => {
    const { low, high } = intervalOf([5, 10], [5, 10], [5, 10]);
    expect([low < 0.31, high > 0.69]).toEqual([true, true]);
    expect(intervalOf([9, 9], [5, 5], [7, 7])).toEqual({ low: expect.toSatisfy((each) => each < 0.9), high: 1 });
  });
});
