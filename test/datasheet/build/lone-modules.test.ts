import { expect, test } from 'vitest';
import { dataset, Folder, record } from '../../support/folder.ts';
import { MIT, Upstream } from '../../support/upstream.ts';

const lone = (id, more = {}) => ({ id, module: id, source_before: 'a = 0', source_after: 'a = 1', ...more });

test('the datasheet of modules on their own claims no origin for them, and explains their fields', async () => {
  const folder = dataset([lone('a'), lone('b')]);
  await folder.ok();
  const page = folder.read('DATASHEET.md');
  expect(page).toContain('Every record holds a module before and after a fix, and no reference to a project');
  expect(page).toContain('The module with the defect');
  expect(page).not.toMatch(/Provenance|Upstream|mined/i);
});

test('beside records of projects, they are counted apart, and need no licence text', async () => {
  const upstream = new Upstream();
  const [cited] = upstream.project('acme/widget', { LICENSE: MIT });
  const folder = new Folder({
    'oracles.jsonl': [
      { ...cited, id: 'cited', license: 'MIT' },
      ...['a', 'b'].map((id) => lone(id, { license: 'ISC' })),
    ],
    'datasheet.yaml': 'outputs: { charts: true }\n',
  });
  expect((await folder.ok(...upstream.flags)).stdout).toContain('3 records, 1 of them from 1 project.');
  expect(folder.read('DATASHEET.md')).toMatch(/\*\*3 records, 1 of them from 1 project\*\*.*2 records hold a module/s);
  expect(folder.read('ATTRIBUTION.md')).toContain('1 comes from the project below.\nThe other 2 name no project');
  expect(folder.texts()).toHaveLength(1);
  await folder.ok('check');
});

test('a record that cites a commit still needs its project', async () => {
  const folder = dataset([record(1), lone('a', { license: 'MIT', commit: 'abcdef1' })]);
  expect(await folder.failure('build')).toMatchObject({
    line: 2,
    message: expect.stringContaining('names no project'),
  });
});

test('one with a refused licence is withheld, and can be restored', async () => {
  const folder = dataset([record(1), lone('a', { license: 'GPL-3.0-only' }), lone('b', { license: 'MIT' })]);
  const corpus = folder.read('oracles.jsonl');
  expect((await folder.json('build')).codes).toEqual(['license-not-allowed']);
  await folder.ok('withhold');
  expect(folder.read('oracles.jsonl').match(/(?<="id":")\w+/g)).toEqual(['r1', 'b']);
  folder.write({ 'datasheet.yaml': 'licenses: { texts: false, allow: any }\n' });
  await folder.ok('withhold', '--restore');
  expect(folder.read('oracles.jsonl')).toBe(corpus);
});

test.each([
  ['b', 'disjointSplits: module # no module in two splits'],
  ['a', 'disjointSplits: false # not true of this corpus: no module in two splits'],
])('init offers to keep modules out of two splits, with %s in the second', async (module, line) => {
  const folder = new Folder({ 'dev.jsonl': [lone('a')], 'test.jsonl': [lone('b', { module })] });
  await folder.ok('init');
  expect(folder.read('datasheet.yaml')).toContain(line);
  await folder.ok();
});
