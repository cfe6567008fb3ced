import { describe, expect, test } from 'vitest';
import { dataset, madeOnce, record } from '../../support/folder.ts';

const SECRET = record(9, { id: 'secret__place-9', repo: 'secret/place' });
const CONFIG = `promises: { heldOut: held.jsonl, noAuthorMetadata: true }
sets: { easy: { corpus: easy.jsonl, subset: true } }
`;
const EXPORTS = `dataset: { name: Bugs, license: MIT, url: https://example.org, creator: Ada Example }
outputs: { huggingface: true, croissant: true, charts: true }
`;

const published = madeOnce(async (config = CONFIG) => {
  const folder = dataset([record(1), record(2, { repo: 'shy-owner/a' }), record(3, { repo: 'other/b' })], config, {
    '.gitignore': 'held.jsonl\n',
    'held.jsonl': [SECRET],
    'easy.jsonl': [{ id: 'r1' }],
  });
  await folder.ok('build');
  return folder.commit();
});

/** Takes an owner down and stages everything. Returns the codes that block the commit. */
async function blockers(folder) {
  const { all } = await folder.ok('remove', 'shy-owner');
  folder.git('add', '-A');
  const { exit, findings } = await folder.json('check', '--staged');
  expect(all + JSON.stringify(findings)).not.toMatch(/secret/i);
  const codes = findings.filter(({ severity }) => severity === 'error').map(({ code }) => code);
  expect(exit).toBe(codes.length > 0 ? 1 : 0);
  return codes;
}

const naming = (folder, name) => folder.list().filter((path) => folder.read(path).includes(name));

describe.each([
  ['a held-out record', 'held-out-overlap', (folder) => folder.append(SECRET)],
  ["an author's field", 'author-metadata', (folder) => folder.append(record(4, { author_name: 'Ada Example' }))],
  ['the held-out file', 'held-out-published', (folder) => folder.delete('.gitignore')],
  [
    'a held-out id in a subset',
    'not-in-corpus',
    (folder) => folder.write({ 'easy.jsonl': [{ id: 'r1' }, { id: SECRET.id }] }),
  ],
  [
    'a list of projects in the config',
    'held-out-published',
    (folder) => folder.replace('datasheet.yaml', /^/, 'mine: { heldOut: 0.2, projects: [acme/widget] }\n'),
  ],
])('%s', (_, code, add) => {
  test('blocks the commit of a takedown that would publish it', async () => {
    expect(await blockers(add(await published()))).toEqual([code]);
  });

  test('does not block a takedown if it was committed before', async () => {
    expect(await blockers(add(await published()).commit())).toEqual([]);
  });
});

test("a takedown's outputs leave out a held-out record, and the promise that it breaks", async () => {
  const folder = (await published(CONFIG + EXPORTS)).append(SECRET);
  expect(folder.read('DATASHEET.md')).toContain('A held-out set');
  await blockers(folder);
  expect(naming(folder, 'secret')).toEqual(['held.jsonl', 'oracles.jsonl']);
  expect(naming(folder, 'shy-owner').filter((path) => !path.startsWith('.withheld/'))).toEqual([]);
  expect(folder.read('DATASHEET.md')).not.toContain('A held-out set');

  folder.replace('oracles.jsonl', /.*secret.*\n/, '').git('add', '-A');
  await folder.ok('check', '--staged');
});

test('a stale output that names a held-out project blocks the commit', async () => {
  const folder = await published();
  await blockers(folder);
  folder.replace('ATTRIBUTION.md', /other\/b/g, 'secret/place').git('add', '-A');
  expect(await folder.json('check', '--staged')).toMatchObject({
    exit: 1,
    findings: [
      { file: 'ATTRIBUTION.md', code: 'held-out-published' },
      { file: 'ATTRIBUTION.md', code: 'drift' },
    ],
  });
});

test.each(['', '{"repo": "secret/'])('a held-out file that holds %j blocks no takedown', async (text) => {
  const folder = (await published()).write({ 'held.jsonl': text });
  expect(await blockers(folder)).toEqual([]);
  expect(folder.read('ATTRIBUTION.md')).not.toContain('shy-owner');
});

test('a takedown from a set alone is a takedown too', async () => {
  const folder = dataset([record(1)], 'sets: { extra: { corpus: extra.jsonl } }\n', {
    'extra.jsonl': [record(2, { repo: 'shy-owner/a' }), record(3)],
  });
  await folder.ok('build');
  expect(await blockers(folder.append(record(4, { license: 'GPL-3.0-only' })).commit())).toEqual([]);
});

test("an earlier takedown's record blocks another takedown only if this commit brings it back", async () => {
  const folder = await published();
  await folder.ok('remove', 'other');
  expect(await blockers(folder.commit().append(record(3, { repo: 'other/b' })))).toEqual(['removed-project']);
  folder.git('reset', '-q', '--hard');
  expect(await blockers(folder.append(record(3, { repo: 'other/b' })).commit())).toEqual([]);
});

test('a takedown that leaves its own record behind is blocked, however the record spells the project', async () => {
  const folder = await published();
  folder.replace('oracles.jsonl', 'shy-owner/a', 'shy\\u002downer/a').commit();
  const corpus = folder.read('oracles.jsonl');
  await blockers(folder);
  folder.write({ 'oracles.jsonl': corpus }).git('add', '-A');
  expect(await folder.json('check', '--staged')).toMatchObject({
    exit: 1,
    codes: expect.arrayContaining(['removed-project']),
  });
});
