import { expect, test } from 'vitest';
import { dataset } from '../../support/folder.ts';

const BUGS = [
  { project: 'acme/widget', bug_id: 101 },
  { project: 'acme/widget', bug_id: 7 },
  { project: 'other/gadget', bug_id: 103 },
  { project: 'other/gadget', bug_id: 7 },
].map((bug) => ({ ...bug, commit: 'a'.repeat(40), license: 'MIT', fail_to_pass: ['t.py::test_a'] }));
const withSubset = (ids) =>
  dataset(BUGS, 'sets: { some: { corpus: some.csv, subset: true } }', { 'some.csv': `bug_id\n${ids}` });

test('a subset may list a bug number that only one project has, and follows a takedown', async () => {
  const folder = withSubset('101\n103\n');
  expect((await folder.json('figures')).sets.some).toMatchObject({ records: 2, projects: 2 });
  await folder.ok('build');
  expect((await folder.commit().json('remove', 'other')).codes).toEqual([]);
  expect(folder.read('some.csv')).toBe('bug_id\n101\n');
});

test('a subset may not list a bug number that several projects have', async () => {
  expect((await withSubset('101\n7\n').json('build')).findings).toMatchObject([{ code: 'not-in-corpus', line: 3 }]);
});

test('`verify --id` takes a bug number that only one project has', async () => {
  const verify = ['verify', '--no-sandbox', '--mirror', '.', '--id'];
  expect((await dataset(BUGS).json(...verify, '101')).results).toMatchObject([
    { id: 'acme/widget/101', verdict: 'SKIP' },
  ]);
  expect((await dataset(BUGS).failure(...verify, '7')).message).toContain('No record has the id "7"');
});
