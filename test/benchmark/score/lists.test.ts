import { describe, expect, test } from 'vitest';
import { caveatLine } from '../../support/evidence.ts';
import { dataset } from '../../support/folder.ts';

const ticket = (id, repo, date, paths, more = {}) => ({ id: `${repo}-${id}`, repo, ticket: id, date, paths, ...more });
const RECORDS = [
  ticket('T-1', 'acme/a', '2024-01-10', ['Makefile', 'src/one.py']),
  ticket('T-2', 'acme/a', '2024-02-10', ['old.py']),
  ticket('T-2', 'acme/b', '2024-04-10', ['b.py']),
];
const CAVEATS = RECORDS.map((each) => caveatLine(each, ['shipped'])).with(1, {
  ...caveatLine(RECORDS[1], ['path-renamed', 'shipped']),
  paths: { 'old.py': 'renamed:new.py' },
});
const folderOf = (files, records = RECORDS) =>
  dataset(records, 'roles: { paths: paths }\n', { 'caveats.jsonl': CAVEATS, ...files });
const figures = ({ solved, records, precision, recall }) => [solved, records, precision, recall];
/** Scores answers, and gives the figures of the row `all`. */
const scoreOf = async (answers, ...flags) =>
  figures((await folderOf({ 'a.jsonl': answers }).json('score', 'a.jsonl', ...flags)).rows[0]);
const only = (id) => ['--where', `record.ticket == "${id}"`];

test('each row has the mean precision and recall of its questions', async () => {
  const folder = folderOf({
    'a.jsonl': [
      { id: 'T-1', paths: ['Makefile', 'x', 'y', 'z'] },
      { id: 'T-2', paths: ['old.py', 'b.py'] },
    ],
  });
  const { rows, by, asOf } = await folder.json('score', 'a.jsonl', '--by', 'project');
  expect([rows.map(figures), asOf]).toEqual([
    [
      [1, 2, 0.625, 0.75],
      [0, 1, 0.25, 0.5],
    ],
    null,
  ]);
  expect(by.map((group) => group.rows[0].records)).toEqual([2, 1]);
  expect((await folder.ok('score', 'a.jsonl')).stdout).toMatch(/which paths each ticket changed.*mean recall 50\.0%/s);
});

test.each([
  ['a.jsonl', [{ id: 'acme/a-T-1', paths: ['./Makefile', 'src\\one.py', 'src//one.py', ''] }]],
  ['a.json', '{ "T-1": { "paths": ["Makefile", "/src/one.py"] } }'],
  ['a.csv', 'Ticket,Paths\nT-1,Makefile; src/one.py\n'],
  ['a.csv', 'id,paths\nT-1,"Makefile,src/one.py"\nT-1,src/one.py|Makefile\n'],
  ['a.csv', "id,paths,seconds\nT-1,\"['Makefile', 'src/one.py']\",3\n"],
  ['a.csv', 'id,projects\nT-1,ACME/A https://github.com/acme/a.git\n'],
])('%s with %j is the right answer', async (file, content) => {
  const { rows } = await folderOf({ [file]: content }).json('score', file, ...only('T-1'));
  expect(figures(rows[0])).toEqual([1, 1, 1, 1]);
});

test.each([
  [['new.py'], [0, 1, 1, 0.5]],
  [
    ['old.py', 'new.py', 'b.py'],
    [1, 1, 1, 1],
  ],
  [
    ['NEW.py', 'b.py'],
    [0, 1, 0.5, 0.5],
  ],
  [[], [0, 1, 0, 0]],
])('a renamed file counts once, under either name: %j', async (paths, expected) => {
  expect(await scoreOf([{ id: 'T-2', paths }], ...only('T-2'))).toEqual(expected);
});

describe('a ticket that several projects share', () => {
  test("may be answered by its records' ids, and stays whole under `--where`", async () => {
    const answers = RECORDS.slice(1).map(({ id, repo }) => ({ id, projects: [repo] }));
    const flags = ['--where', 'record.repo == "acme/b"'];
    expect(await scoreOf(answers, ...flags)).toEqual([1, 1, 1, 1]);
    expect(await scoreOf(answers.slice(1), ...flags)).toEqual([0, 1, 1, 0.5]);
  });

  test("gives a project's group no interval", async () => {
    const records = [...RECORDS, ticket('T-3', 'acme/b', '2024-05-01', ['c.py'])];
    const { by } = await folderOf({ 'a.csv': 'id,paths\nT-3,c.py\n' }, records).json(
      'score',
      'a.csv',
      '--by',
      'project',
    );
    expect(by[1].rows[0]).toMatchObject({ records: 2, low: null });
  });

  test('is within `--since` only if all its records are', async () => {
    const folder = folderOf({ 'a.jsonl': [{ id: 'T-2', paths: [] }] });
    expect((await folder.json('score', 'a.jsonl', '--since', '2024-03')).rows[2].records).toBe(0);
  });

  test('is two tickets if it is a bare number with two titles', async () => {
    const titled = (...specs) => specs.map((spec, index) => ticket(7, `acme/${index}`, '2024-01-01', ['a'], { spec }));
    const files = { 'a.jsonl': [{ id: 7, paths: ['a'] }] };
    expect((await folderOf(files, titled('Slow', 'Slow')).json('score', 'a.jsonl')).rows[0].records).toBe(1);
    expect((await folderOf(files, titled('Slow', 'Ugly')).failure('score', 'a.jsonl')).message).toMatch(/^Several/);
  });
});

describe('`--as-of`', () => {
  test.each([
    ['2024-01-09', [], [0, 1, 0, 0]],
    ['2024-01-10', [], [1, 1, 1, 1]],
    ['2024-01', '', [1, 1, 1, 1]],
    ['2024-01', ['Makefile'], [0, 1, 0, 0]],
    ['2024-01', null, [0, 1, 0, 0]],
  ])('%s with the answer %j', async (date, paths, expected) => {
    const answers = [
      { id: 'T-1', paths },
      { id: 'T-2', paths: [] },
    ];
    expect(await scoreOf(answers, '--as-of', date, ...only('T-1'))).toEqual(expected);
  });

  test('expects what was left of a shared ticket, and the output names the question', async () => {
    const answers = [{ id: 'T-2', projects: ['acme/b'] }];
    expect(await scoreOf(answers, '--as-of', '2024-03', ...only('T-2'))).toEqual([1, 1, 1, 1]);
    const { stdout } = await folderOf({ 'a.jsonl': answers }).ok('score', 'a.jsonl', '--as-of', '2024-03');
    expect(stdout).toContain('which projects still had to change after 2024-03-31. 1 ticket had shipped');
  });

  test('does not take a reverted ticket for shipped, or guess without an audit', async () => {
    const withCaveats = (caveats) => folderOf({ 'a.jsonl': [{ id: 'T-1', paths: [] }], 'caveats.jsonl': caveats });
    const args = ['score', 'a.jsonl', '--as-of', '2024-01'];
    expect((await withCaveats([caveatLine(RECORDS[0], ['reverted'])]).json(...args)).rows[0].solved).toBe(0);
    expect((await withCaveats(CAVEATS.slice(1)).failure(...args)).message).toContain('Run `datasheet audit`');
  });
});

test('repeats are averaged, and another system is compared on exact answers', async () => {
  const answer = (...paths) => [{ id: 'T-1', paths }];
  const folder = folderOf({ 'a.jsonl': answer('Makefile', 'src/one.py'), 'b.jsonl': answer('Makefile') });
  const repeated = await folder.json('score', 'a.jsonl', 'b.jsonl', ...only('T-1'));
  expect([figures(repeated.rows[0]), repeated.repeats.ever]).toEqual([[0, 1, 1, 0.75], 1]);
  expect((await folder.json('score', 'a.jsonl', '--against', 'b.jsonl')).against).toMatchObject({ onlyThis: 1 });
});

test('a record without paths is left out, and one with an empty list expects none', async () => {
  const records = [ticket('T-1', 'a', '2024-01-01', []), ticket('T-2', 'a', '2024-01-01', null)];
  const { stdout } = await folderOf({ 'a.csv': 'id,paths\nT-1,\n' }, records).ok('score', 'a.csv');
  expect(stdout).toMatch(/all +1 +1 .*1 record names no paths, and is left out/s);
});

test('an outcome beside a list is scored, unless `--outcome` chooses the list', async () => {
  const answers = [{ id: 'acme/a-T-1', resolved: true, paths: ['Makefile'] }];
  expect(await scoreOf(answers)).toEqual([1, 3, undefined, undefined]);
  expect(await scoreOf(answers, '--outcome', 'paths')).toEqual([0, 2, 0.5, 0.25]);
});

test.each([
  [[{ id: 'T-1', paths: [], projects: [] }], [], 'lists both "paths" and "projects"'],
  [[{ id: 'T-1', paths: [{ file: 'a' }] }], [], 'not a list of names'],
  [
    [
      { id: 'T-1', paths: ['a'] },
      { id: 'T-1', paths: ['b'] },
    ],
    [],
    'has another list at a.jsonl:1',
  ],
  [[{ id: 'T-9', paths: [] }], [], 'no record "T-9"'],
  [[{ id: 'T-1', paths: [] }], ['solved.txt'], 'has outcomes, but a.jsonl has paths'],
  [[{ id: 'T-1', paths: [] }], ['--as-of', 'May'], '`--as-of`: "May" is not a date'],
  [[{ id: 'acme/a-T-1', resolved: true }], ['--as-of', '2024'], 'is for results that list'],
])('%j with %j is refused', async (answers, args, message) => {
  const folder = folderOf({ 'a.jsonl': answers, 'solved.txt': 'acme/a-T-1' });
  expect((await folder.failure('score', 'a.jsonl', ...args)).message).toContain(message);
});

test('a corpus without the role `paths` is refused', async () => {
  const folder = dataset(RECORDS, '', { 'a.jsonl': [{ id: 'acme/a-T-1', paths: [] }] });
  expect((await folder.failure('score', 'a.jsonl')).message).toContain('Set `roles.paths`');
});
