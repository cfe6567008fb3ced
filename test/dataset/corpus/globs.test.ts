import { symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { folderMatcher } from '../../../src/dataset/corpus/glob.ts';
import { ERRATA_FILE } from '../../../src/dataset/storage/formats/errata.ts';
import { EVIDENCE_FILES } from '../../../src/dataset/storage/formats/evidence.ts';
import { RELEASES_FILE } from '../../../src/dataset/storage/formats/releases.ts';
import { NOTES_FILE } from '../../../src/dataset/storage/formats/withheld.ts';
import { ANSWERS_FILE } from '../../../src/datasheet/render/template/load.ts';
import { dataset, record } from '../../support/folder.ts';
import { citing, MIT } from '../../support/upstream.ts';

describe('a symbolic link to a folder', () => {
  function linked(config, links = { 'data/b': '../other' }) {
    const folder = dataset([], config, { 'data/a/1.jsonl': [record(1)], 'other/2.jsonl': [record(2)] });
    for (const [link, target] of Object.entries(links)) symlinkSync(target, folder.path(link));
    return folder.delete('oracles.jsonl');
  }

  test('is named in the work tree, the index and a commit', async () => {
    const folder = linked('corpus: data/*/*.jsonl').commit();
    expect((await folder.failure('build')).message).toContain('link data/b');
    expect((await folder.failure('check', '--staged')).message).toContain('link data/b');
    expect((await folder.delete('data/b').failure('diff', 'HEAD')).message).toContain('link data/b');
  });

  test.each([
    'corpus: data/**/*.jsonl',
    'corpus: "data/{a/1,b/2}.jsonl"',
    'corpus: data/a/1.jsonl\nsets: { more: { corpus: data/*/2.jsonl } }',
    'corpus: data/b/*.jsonl\npromises: { appendOnly: true }',
  ])('is named with %j', async (config) => {
    expect((await linked(config).failure('build')).message).toContain('link data/b');
  });

  test('that the pattern spells out is followed on the disk, and named in the index', async () => {
    const folder = linked('corpus: data/b/*.jsonl');
    await folder.ok('build');
    expect((await folder.commit().failure('check', '--staged')).message).toContain('link data/b');
  });

  test('to its own parent is named, and one that hides no record does no harm', async () => {
    const config = 'corpus: data/**/*.jsonl';
    expect((await linked(config, { 'data/a/up': '..' }).failure('build')).message).toContain('link data/a/up');
    const harmless = linked(config, {
      'data/self': 'self',
      'data/docs': '../docs',
      'data/2.jsonl': '../other/2.jsonl',
    });
    expect((await harmless.write({ 'docs/a.md': 'Text' }).json('figures')).records).toBe(2);
  });

  test.each([
    ['data/*.jsonl', 'data/b', false],
    ['data/*/x/*.jsonl', 'data/b', true],
    ['data/*/x/*.jsonl', 'data/b/y', false],
    ['data/**', 'data/b/c', true],
    ['{a,b}/*.{json,jsonl}', 'c', false],
    ['**/*.jsonl', '.venv/lib64', false],
  ])('%s may match below %s: %s', (glob, folder, expected) => {
    expect(folderMatcher(glob)(folder)).toBe(expected);
  });
});

describe('a glob never takes', () => {
  test('what `audit`, `release` and `build` write', async () => {
    const config = 'corpus: "**/*.{json,jsonl,txt}"\noutputs: { croissant: true }\n';
    const dataset = 'dataset: { name: W, creator: Lab, url: "https://example.org", license: MIT }\n';
    const { folder, upstream } = citing({ LICENSE: MIT }, {}, config + dataset);
    await folder.ok('build', ...upstream.flags);
    await folder.ok('audit', ...upstream.flags);
    await folder.ok('build', '--offline');
    await folder.ok('release', 'v1', '--offline');
    await folder.replace('datasheet.yaml', /$/, 'licenses: { directory: texts }').ok('build', '--offline');
    expect(Object.keys(JSON.parse(folder.read('datasheet.lock.json')).corpus)).toEqual(['oracles.jsonl']);
    expect((await folder.json('check', '--strict')).codes).toEqual([]);
  });

  test('the stored files, the withheld records or a scratch folder', async () => {
    const empty = [ANSWERS_FILE, ERRATA_FILE, NOTES_FILE, ...Object.values(EVIDENCE_FILES)].map((file) => [file, '']);
    const folder = dataset([record(1)], 'corpus: ["**", "{.*/*,.*/.*,o*}"]', {
      ...Object.fromEntries(empty),
      [RELEASES_FILE]: '{ "format": 1, "releases": {} }',
      '.withheld/oracles.jsonl': [record(2)],
      '.datasheet-1-abcdef/0': [record(3)],
      'data/caveats.jsonl': [record(4)],
    });
    await folder.ok('build');
    await folder.ok('check', '--strict');
    const { corpus } = JSON.parse(folder.read('datasheet.lock.json'));
    expect(Object.keys(corpus)).toEqual(['data/caveats.jsonl', 'oracles.jsonl']);
  });
});

test('a glob that takes the file of a separate set is refused', async () => {
  const folder = dataset([record(1)], 'corpus: "*.jsonl"\nsets: { more: { corpus: more.jsonl } }', {
    'more.jsonl': [record(2)],
  });
  expect((await folder.failure('build')).message).toContain('more.jsonl is in both');
});
