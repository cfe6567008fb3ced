import { statSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { dataset, Folder, record } from '../../../support/folder.ts';
import { killAtEachStep } from '../../../support/kill.ts';
import { citing, licenseText, MIT, Upstream } from '../../../support/upstream.ts';

describe('ownership', () => {
  test('a datasheet that the user wrote is left alone, and --force keeps it', async () => {
    const folder = dataset([record(1)], '', { 'DATASHEET.md': 'Mine.\n', 'DATASHEET.md.orig': 'Older.\n' });
    expect(await folder.failure('build')).toMatchObject({ code: 'in-the-way', file: 'DATASHEET.md' });
    expect(folder.has('ATTRIBUTION.md')).toBe(false);
    await folder.ok('--force');
    expect([folder.read('DATASHEET.md.orig'), folder.read('DATASHEET.md.orig2')]).toEqual(['Older.\n', 'Mine.\n']);
    await folder.append(record(2)).ok('build');
  });

  test("so is the user's licence folder", async () => {
    const { folder, build, upstream } = citing({ LICENSE: MIT });
    folder.write({ 'licenses/MIT.txt': 'Mine.', 'licenses/index.json': '{}' });
    expect((await build()).findings).toMatchObject([{ code: 'in-the-way', file: 'licenses' }]);
    await folder.ok('--force', ...upstream.flags);
    expect(folder.read('licenses.orig/MIT.txt')).toBe('Mine.');
    expect(folder.texts()).toHaveLength(1);
  });

  test('an output that is switched off goes, unless it is the user’s', async () => {
    const folder = dataset([record(1)]);
    await folder.ok('build');
    folder
      .write({ 'DATASHEET.md': 'Mine.', 'licenses/MIT.txt': 'Mine.' })
      .replace('datasheet.yaml', /$/, 'outputs: { datasheet: false, attribution: false }');
    await folder.ok('build');
    expect(folder.list()).toEqual([
      'DATASHEET.md',
      'datasheet.lock.json',
      'datasheet.yaml',
      'licenses/MIT.txt',
      'oracles.jsonl',
    ]);
  });

  test("a file of the user's in an export's place or folder stays when the export is switched off", async () => {
    const folder = dataset([record(1)], 'outputs: { charts: true }');
    await folder.ok('build');
    const mine = { 'charts/licenses.svg': '<svg/>', 'charts/mine.svg': '<svg/>', 'attribution/page-1.md': 'Mine.' };
    await folder.write(mine).replace('datasheet.yaml', 'charts: true', 'charts: false').ok('build');
    expect(folder.list().filter((path) => path.includes('/'))).toEqual(Object.keys(mine).sort());
  });

  test('the licence folder may not hold the corpus', async () => {
    const { folder, upstream } = citing({ LICENSE: MIT }, {}, 'corpus: data/a.jsonl\nlicenses: { directory: data }');
    folder.write({ 'data/a.jsonl': folder.read('oracles.jsonl') });
    expect((await folder.failure('--force', ...upstream.flags)).message).toContain('data/a.jsonl');
  });
});

test('a second build touches no file', async () => {
  const { folder, build } = citing({ LICENSE: MIT });
  const inodes = () => folder.list().map((name) => statSync(folder.path(name)).ino);
  await build();
  const before = inodes();
  await folder.ok('--offline');
  expect(inodes()).toEqual(before);
});

describe('all or nothing', () => {
  async function aboutToChange() {
    const upstream = new Upstream();
    const [old] = upstream.project('a/old', { LICENSE: MIT });
    const [fresh] = upstream.project('b/new', { LICENSE: licenseText('MIT', '2024 B') });
    const folder = new Folder({ 'oracles.jsonl': [old] });
    await folder.ok(...upstream.flags);
    return { folder: folder.write({ 'oracles.jsonl': [fresh] }), flags: upstream.flags };
  }

  test('a write that fails takes back the ones before it', async () => {
    const { folder, flags } = await aboutToChange();
    const before = folder.delete('ATTRIBUTION.md').write({ 'ATTRIBUTION.md/file': 'x' }).contents();
    expect(await folder.failure(...flags)).toMatchObject({ code: 'in-the-way', file: 'ATTRIBUTION.md' });
    expect(folder.contents()).toEqual(before);
    expect(folder.has('licenses/b')).toBe(false);
  });

  test.each(['a first build', 'a later build'])(
    '%s, killed at any step, leaves whole files, and the next recovers',
    async (which) => {
      const { folder, flags } = await aboutToChange();
      const before = which === 'a first build' ? { 'oracles.jsonl': folder.read('oracles.jsonl') } : folder.contents();
      await folder.ok(...flags);
      const after = folder.contents();

      const kills = await killAtEachStep(
        () => new Folder(before),
        flags,
        async (killed) => {
          for (const [name, content] of Object.entries(killed.contents())) {
            if (!name.startsWith('.datasheet-')) expect([before[name], after[name]]).toContain(content);
          }
          await killed.ok(...flags);
          expect(killed.contents()).toEqual(after);
        },
      );
      expect(kills).toBeGreaterThan(4);
    },
  );
});
