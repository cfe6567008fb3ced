import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { progressLine } from '../../../src/cli/progress.ts';
import { Folder, record } from '../../support/folder.ts';

const configOf = (folder) => parse(folder.read('datasheet.yaml'));

test('init finds the corpus, switches on what it keeps, and leads to a clean build', async () => {
  const task = (n, problem_statement) => ({
    instance_id: `t${n}`,
    repo: 'a/x',
    base_commit: 'abc1234',
    created_at: '2021-05-06',
    problem_statement,
  });
  const folder = new Folder({
    'tasks.jsonl': [task(1, '>>> f()'), task(2, 'Fails.')],
    'package.json': '{"a":1}',
    'stats.json': '{\n"a": 1\n}',
  }).commit();
  expect((await folder.ok('init')).stdout).toMatch(
    /2 records from 1 project in tasks\.jsonl[\s\S]*Next: run `datasheet`/,
  );
  expect(configOf(folder)).toMatchObject({
    corpus: 'tasks.jsonl',
    roles: { id: 'instance_id', project: 'repo', date: 'created_at' },
    licenses: { texts: true },
    promises: { unique: true, appendOnly: true, noAuthorMetadata: true, noDoctests: false },
  });
  folder.replace('datasheet.yaml', 'texts: true', 'texts: false');
  expect((await folder.ok('build', '--offline', '--strict')).stdout).toContain('## Motivation');
  expect(folder.read('DATASHEET.md')).not.toContain('who paid');
});

test.each([
  [['p/a/bugs.csv', 'p/b/bugs.csv'], 'p/*/bugs.csv'],
  [['data/test-0.csv', 'data/test-1.csv', 'data/dev.csv'], { dev: 'data/dev.csv', test: 'data/test-*.csv' }],
  [
    ['a.csv', 'more/a.csv'],
    ['a.csv', 'more/a.csv'],
  ],
])('%j', async (files, corpus) => {
  const folder = new Folder(Object.fromEntries(files.map((file) => [file, 'id,a\n1,2\n'])));
  await folder.ok('init');
  expect(configOf(folder)).toMatchObject({ corpus, promises: { unique: false } });
  await folder.ok('build');
});

test('where several files could be the corpus, it must be named', async () => {
  const folder = new Folder({ 'a.csv': 'id\n1\n', 'b.jsonl': [{ n: 1 }] });
  await new Folder({ 'corpus.jsonl': [{ n: 1 }], 'held-out.jsonl': [{ n: 1 }] }).failure('init');
  expect((await folder.failure('init')).message).toContain('a.csv and b.jsonl');
  await folder.ok('init', './b.jsonl');
  expect(configOf(folder).corpus).toBe('b.jsonl');
});

test('where two columns could be meant, the config has one and names the other', async () => {
  const folder = new Folder({ 'oracles.jsonl': [record(1, { created_at: '2020-01-01' })] });
  await folder.ok('init');
  expect(folder.read('datasheet.yaml')).toContain('  date: committed_at # or created_at\n');
  await folder.ok('build');
});

test("it never overwrites the maintainer's files", async () => {
  const files = { 'oracles.jsonl': '{}\n', 'datasheet.yaml': '# Mine\n', 'answers.md': 'Mine.\n' };
  const folder = new Folder(files);
  await folder.ok('init');
  expect(folder.contents()).toEqual(files);
});

test("every command's help has an example", async () => {
  const folder = new Folder();
  const commands = [
    ...(await folder.ok('--help')).stdout.split('Commands:')[1].matchAll(/^ {2}(?!help)([a-z]+)/gm),
  ].map(([, name]) => name);
  expect(commands.length).toBeGreaterThan(9);
  for (const name of commands) expect((await folder.ok(name, '--help')).stdout).toMatch(/Examples?:\n {2}\$ datasheet/);
});

test.each([true, false])('long work shows progress on a terminal only (%s)', (isTTY) => {
  const written = [];
  const { update } = progressLine({ isTTY, write: (text) => written.push(text) }, 0);
  update({ task: 'fetch', done: 1, total: 2 });
  update({ task: 'fetch', done: 2, total: 2 });
  expect(written).toEqual(isTTY ? [expect.stringContaining('1 of 2 projects'), '\r\u001B[K'] : []);
});
