import { expect, test } from 'vitest';
import { withoutListedProjects } from '../../../src/datasheet/edit/unlist-projects.ts';
import { dataset, record } from '../../support/folder.ts';

test.each([
  ['mine: { projects: [gone/a, b/x, "GONE/b"] } # why', 'mine: { projects: [b/x] } # why'],
  ['mine: { projects: [gone/a] }', 'mine: { projects: [] }'],
  [
    'mine:\n  projects: [\n    b/x, # one\n    gone/a # two\n  ]',
    'mine:\n  projects: [\n    b/x, # one\n     # two\n  ]',
  ],
  [
    'mine:\r\n  projects:\r\n    - git@github.com:gone/a.git # old\r\n    - gone-2/a\r\n    - gone/b',
    'mine:\r\n  projects:\r\n    - gone-2/a\r\n',
  ],
  ['mine: { projects: [&name gone/a] }', 'mine: { projects: [&name gone/a] }'],
])('an owner is deleted from %j', (before, after) => {
  expect(withoutListedProjects(before, 'gone')).toBe(after);
});

const RECORDS = [record(1), record(2, { repo: 'gone/a' })];

test('a takedown leaves no name in a list of projects in the config', async () => {
  const folder = dataset(RECORDS, 'mine:\n  projects:\n    - gone/a\n');
  expect(await folder.json('remove', 'gone/a')).toMatchObject({ exit: 0, mentions: [] });
  expect(folder.read('datasheet.yaml')).not.toContain('gone');
});

test('a takedown deletes its lines from a file of projects, and points out the private files that name it', async () => {
  const folder = dataset(RECORDS, 'mine: { projects: p.txt }\npromises: { heldOut: held.jsonl }\n', {
    'p.txt': '\uFEFFgone/a # old\r\nacme/widget # café\r\nhttps://github.com/gone/b\r\n',
    'held.jsonl': [record(3, { repo: 'gone/b' })],
    '.mining/state.json': '"gone/b"',
  });
  expect((await folder.ok('remove', 'gone')).all).toContain('held.jsonl:1 and .mining/state.json:1');
  expect(folder.read('p.txt')).toBe('acme/widget # café\r\n');
});
