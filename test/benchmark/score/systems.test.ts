import { describe, expect, test } from 'vitest';
import { differenceInterval, mayBeChance } from '../../../src/benchmark/score/interval.ts';
import { valueDigest } from '../../../src/dataset/records/record-digest.ts';
import { caveatLine } from '../../support/evidence.ts';
import { dataset, record } from '../../support/folder.ts';

const RECORDS = [1, 2, 3, 4, 5, 6].map((id) => record(id, { repo: id % 2 ? 'acme/widget' : 'other/gadget' }));
const report = (lists) => JSON.stringify({ resolved_ids: [], ...lists });
const near = (value) => expect.closeTo(value, 9);

describe('repeats', () => {
  const RUNS = { a: 'r1\nr2\nr3\nr4', b: 'r1\nr2\nr3', c: 'r1\nr2', d: 'r1' };

  test('solve a record if more than half of them do, and give the unbiased pass@k', async () => {
    const { rows, repeats } = await dataset(RECORDS, '', RUNS).json('score', 'a', 'b', 'c', 'd');
    expect(rows[0]).toMatchObject({ solved: 2, records: 6, repeats });
    const passAtK = { 1: near(10 / 24), 2: near((2 + 5 / 6 + 1 / 2) / 6), 3: near(3.75 / 6), 4: near(4 / 6) };
    expect(repeats).toEqual({ runs: 4, always: 1, ever: 4, unstable: 3, meanRate: near(10 / 24), passAtK });
  });

  test('are counted in each row and group, and the sentence words the last row', async () => {
    const caveats = RECORDS.map((each, index) => caveatLine(each, index === 0 ? ['path-gone'] : []));
    const folder = dataset(RECORDS, '', { ...RUNS, 'caveats.jsonl': caveats });
    const args = ['score', 'a', 'b', 'c', '--by', 'project', '--where', 'role.id != "r4"'];
    const result = await folder.json(...args);
    const figures = ({ rows }) => rows.map(({ solved, repeats: { always, ever } }) => `${always}<=${solved}<=${ever}`);
    expect([result, ...result.by].map(figures)).toEqual([
      ['2<=3<=3', '1<=2<=2'],
      ['1<=2<=2', '0<=1<=1'],
      ['1<=1<=1', '1<=1<=1'],
    ]);
    expect(result.repeats).toEqual(result.rows[0].repeats);
    const { stdout } = await folder.ok(...args);
    expect(stdout).toContain('1 record is unstable');
    expect(stdout).toMatch(/solved 2 of the 4 unflagged records .* in more than half of 3 runs: 50\.0%/);
  });

  test('leave out a record that one of them skipped', async () => {
    const folder = dataset(RECORDS, '', { ...RUNS, e: report({ resolved_ids: ['r1'], skipped_ids: ['r2'] }) });
    const result = await folder.json('score', 'a', 'b', 'e');
    expect(result).toMatchObject({ skipped: 1, withoutResult: 4, repeats: { always: 1, ever: 3 } });
    expect(result.rows[0]).toMatchObject({ solved: 2, records: 5 });
  });

  test('of no record have no rates', async () => {
    const result = await dataset(RECORDS, '', RUNS).json('score', 'a', 'b', '--against', 'c', '--where', 'false');
    expect(result).toMatchObject({ repeats: { meanRate: null, passAtK: { 2: null } }, against: { difference: null } });
  });

  test('may not be one file twice', async () => {
    const failure = await dataset(RECORDS, '', RUNS).failure('score', 'a', 'b', './a');
    expect(failure).toMatchObject({ file: './a', message: expect.stringContaining('given twice') });
  });

  const gradedBy = (model, digest = valueDigest(RECORDS[0])) =>
    report({ resolved_ids: ['r1'], format: 1, results: [{ id: 'r1', digest, model }] });

  test.each([
    [gradedBy('small'), gradedBy('large'), 'name the models "large" and "small"'],
    ['r1', 'r1', 'a and b have the same bytes'],
    ['r1', 'r2', 'share no id'],
  ])('that seem to be none get a note', async (a, b, note) => {
    const folder = dataset(RECORDS, '', { a, b });
    expect((await folder.ok('score', 'a', 'b')).stderr).toContain(note);
    expect((await folder.ok('score', 'a', '--against', 'b')).stderr).toBe('');
  });

  test('may not mix the grades of fixes and of tests', async () => {
    const folder = dataset(RECORDS, '', {
      a: gradedBy('m'),
      b: gradedBy('m').replace('{', '{"kind":"tests",'),
      c: 'r1',
    });
    expect((await folder.failure('score', 'a', 'b')).message).toContain(
      'grades of tests, but a has the grades of fixes',
    );
    await folder.ok('score', 'b', '--against', 'c');
  });

  test.each([[[]], [['--against']]])('are each checked against the corpus, as is the other system', async (flag) => {
    const folder = dataset(RECORDS, '', { a: gradedBy('m'), stale: gradedBy('m', 'old'), unknown: 'r77' });
    for (const file of ['stale', 'unknown'])
      expect((await folder.failure('score', 'a', ...flag, file)).file).toBe(file);
  });
});

describe('`--against`', () => {
  test("pairs the records, by the majority of each system's runs", async () => {
    const folder = dataset(RECORDS, '', { a: 'r1\nr2\nr3', b: 'r1\nr4\nr5', c: 'r1\nr4', d: 'r6' });
    const args = ['score', 'a', '--against', 'b', 'c', 'd'];
    const { against, repeats } = await folder.json(...args);
    expect(against).toEqual({ records: 6, both: 1, onlyThis: 2, onlyOther: 1, difference: 1 / 6, low: -1, high: 1 });
    expect(repeats).toBeUndefined();
    expect((await folder.ok(...args)).stdout).toMatch(
      /solved 2, in more than half of 3 runs.* \+16\.7 .*includes zero\./,
    );
  });

  test('leaves what the other system skipped out of the comparison only', async () => {
    const folder = dataset(RECORDS, '', { a: 'r1\nr2', b: report({ resolved_ids: ['r1'], skipped_ids: ['r2'] }) });
    const { rows, against } = await folder.json('score', 'a', '--against', 'b');
    expect([rows[0].records, against]).toMatchObject([6, { records: 5, both: 1, onlyThis: 0, difference: 0 }]);
    expect((await folder.ok('score', 'a', '--against', 'b')).stdout).toContain('Of the 5 that were graded for both');
  });

  test('compares the splits that both systems have results for', async () => {
    const files = { 'dev.jsonl': RECORDS.slice(0, 2), 'test.jsonl': RECORDS.slice(2), a: 'r1\nr3', b: 'r3', c: 'r1' };
    const folder = dataset([], 'corpus: { dev: dev.jsonl, test: test.jsonl }', files);
    expect((await folder.json('score', 'a', '--against', 'b')).against).toMatchObject({ records: 4, onlyThis: 0 });
    expect((await folder.failure('score', 'b', '--against', 'c')).message).toContain('nothing to compare');
  });

  const inModules = (count, modules) => Array.from({ length: count }, (_, id) => ({ id, module: `m${id % modules}` }));
  const firstIds = (count) => [...Array(count).keys()].join('\n');

  test.each([
    [40, 8, 30, /clustered by module: \+\d.* excludes zero\.\n/],
    [40, 1, 30, /no interval, since there is only one module\.\n/],
    [41, 2, 4, /excludes zero\. Even so, 2 solved only by this system against 0 .* may be chance/],
  ])('says what the interval shows, for %i records in %i modules', async (count, modules, solved, sentence) => {
    const folder = dataset(inModules(count, modules), '', { a: firstIds(solved), b: firstIds(2) });
    expect((await folder.ok('score', 'a', '--against', 'b')).stdout).toMatch(sentence);
  });

  test('clusters by module as it would by project', async () => {
    const records = inModules(20, 4);
    const rowsOf = async (some) =>
      (await dataset(some, '', { a: '0\n4\n8\n1', b: '2\n1' }).json('score', 'a', '--against', 'b')).rows;
    const byModule = await rowsOf(records);
    expect(byModule).toEqual(await rowsOf(records.map(({ id, module }) => ({ id, repo: module }))));
    expect(byModule).not.toEqual(await rowsOf(records.map(({ id }) => ({ id }))));
  });
});

describe('the interval of a difference', () => {
  const intervalOf = (...pairs) => differenceInterval(pairs.map(([lead, records]) => ({ lead, records })));

  // From statsmodels: ols("difference ~ 1").fit(cov_type="cluster", cov_kwds={"groups": …}, use_t=True).conf_int().
  // biome-ignore format: one case to a line
  test.each([
    [[[4, 20], [-2, 10], [6, 40], [0, 7]], -0.09206150, 0.29985371],
    [[[3, 10], [3, 12], [2, 9], [5, 20], [2, 8], [5, 15]], 0.22492450, 0.31561604],
  ])('of %j is that of statsmodels', (pairs, low, high) => {
    expect(intervalOf(...pairs)).toEqual({ low: expect.closeTo(low, 6), high: expect.closeTo(high, 6) });
  });

  test('has a width where the clusters agree, and excludes zero just where a sign test would', () => {
    expect(intervalOf([0, 3], [0, 7]).high).toBeCloseTo(0.8419, 4);
    expect([5, 6].map((count) => intervalOf(...Array(count).fill([3, 3])).low > 0)).toEqual([false, true]);
  });

  test("is doubted by McNemar's exact test", () => {
    const pairs = [
      [0, 0],
      [5, 0],
      [0, 6],
      [14, 6],
      [15, 5],
    ];
    expect(pairs.map(([a, b]) => mayBeChance(a, b))).toEqual([true, true, false, true, false]);
  });
});
