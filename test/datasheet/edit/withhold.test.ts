import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dataset, Folder, jsonLines, record } from '../../support/folder.ts';
import { killAtEachStep } from '../../support/kill.ts';
import { licenseText, MIT, Upstream } from '../../support/upstream.ts';

const gpl = (id, repo = 'copy/left') => record(id, { repo, license: 'GPL-3.0-only' });
const ids = (text) => text.match(/r\d+/g) ?? [];

test('withhold takes what is refused for good, and says why for each project', async () => {
  const upstream = new Upstream();
  const [good, bare] = upstream.project('a/x', { LICENSE: MIT }, {});
  const [wrong] = upstream.project('b/y', { LICENSE: licenseText('ISC') });
  const away = { ...good, id: 'r8', repo: 'not/mirrored' };
  const folder = new Folder({ 'oracles.jsonl': [bare, good, wrong, away, { ...good, ...gpl(9) }] });
  const before = folder.contents();

  const { stdout } = await folder.ok('withhold', '--dry-run', ...upstream.flags);
  expect(stdout).toMatch(
    /a\/x: 1 record\n +license-missing.*\n +b\/y: 1 record\n +license-mismatch.*\n +copy\/left: 1 record\n +license-not-allowed/,
  );
  expect(folder.contents()).toEqual(before);

  expect(await folder.json('withhold', ...upstream.flags)).toMatchObject({ exit: 1, codes: ['license-unreachable'] });
  expect(folder.read('oracles.jsonl')).toBe(jsonLines([good, away]));
  await folder.ok('withhold', '--project', 'NOT/mirrored', ...upstream.flags);
  expect(ids(folder.read('.withheld/oracles.jsonl'))).toEqual(['r2', 'r3', 'r8', 'r9']);
  await folder.ok('check');
  expect(folder.commit().git('ls-files')).not.toContain('.withheld');
});

test('other lines keep their bytes, and a restore gives back the file', async () => {
  const kept = ['{ "id":"r1",  "repo":"a/\\u0078", "license":"MIT" }\r\n', '\r\n', `${JSON.stringify(record(3))}\n`];
  const original = `\uFEFF${kept[0]}${JSON.stringify(gpl(2))}\r\n${kept[1]}${kept[2]}${JSON.stringify(gpl(4))}`;
  const folder = dataset(original);
  await folder.ok('withhold');
  expect(folder.read('oracles.jsonl')).toBe(`\uFEFF${kept.join('')}`);
  expect(await folder.json('withhold', '--restore')).toMatchObject({ exit: 1, restored: [{ id: 'r2' }, { id: 'r4' }] });
  expect(folder.read('oracles.jsonl')).toBe(original);
  expect(folder.has('.withheld/oracles.jsonl')).toBe(false);
});

test('any series of withholds and restores keeps the order', async () => {
  const projects = fc.constantFrom('a/x', 'b/y', 'c/z');
  await fc.assert(
    fc.asyncProperty(
      fc.array(projects, { minLength: 3, maxLength: 8 }),
      fc.array(fc.tuple(projects, fc.boolean()), { maxLength: 4 }),
      async (repos, steps) => {
        const records = repos.map((repo, id) => record(id, { repo }));
        const folder = dataset(records, 'outputs: { datasheet: false, attribution: false }');
        const away = new Set();
        for (const [repo, isRestore] of steps) {
          await folder.run('withhold', '--project', repo, ...(isRestore ? ['--restore'] : []));
          away[isRestore ? 'delete' : 'add'](repo);
          expect(folder.read('oracles.jsonl')).toBe(jsonLines(records.filter((each) => !away.has(each.repo))));
        }
        await folder.append(record(99)).ok('withhold', '--restore');
        expect(folder.read('oracles.jsonl')).toBe(jsonLines([...records, record(99)]));
      },
    ),
    { numRuns: 25 },
  );
});

test('each corpus file has its own withheld twin', async () => {
  const folder = new Folder().sub('set', {
    'datasheet.yaml': 'corpus: [../outside.jsonl, parts/*.jsonl]\nlicenses: { texts: false }',
    '../outside.jsonl': [gpl(1)],
    'parts/a.jsonl': [record(2), gpl(3)],
    'parts/b.jsonl': [record(4)],
  });
  await folder.ok('withhold');
  expect(folder.list('.withheld').filter((name) => name.endsWith('.jsonl'))).toEqual([
    '.withheld/__/outside.jsonl',
    '.withheld/parts/a.jsonl',
  ]);
});

test('a project that no record has is an error', async () => {
  expect((await dataset([record(1)]).failure('withhold', '--project', 'acme/widge')).message).toContain('acme/widge');
});

test.each(['withhold', 'restore'])(
  'a %s that is killed at any step loses no record, and repeats none',
  async (which) => {
    const records = [record(1), gpl(2), record(3), gpl(4)];
    const start = dataset(records, 'outputs: { datasheet: false, attribution: false }');
    if (which === 'restore') await start.ok('withhold');
    const args = which === 'restore' ? ['withhold', '--restore'] : ['withhold'];

    const kills = await killAtEachStep(
      () => new Folder(start.contents()),
      args,
      async (folder) => {
        const everywhere = folder
          .list()
          .filter((name) => name.endsWith('oracles.jsonl'))
          .flatMap((name) => ids(folder.read(name)));
        expect([...new Set(everywhere)].sort()).toEqual(['r1', 'r2', 'r3', 'r4']);
        await folder.run(...args);
        await folder.run('withhold', '--restore');
        expect(folder.read('oracles.jsonl')).toBe(jsonLines(records));
      },
    );
    expect(kills).toBeGreaterThan(2);
  },
);

test('a dry run says how many records it could not judge', async () => {
  const folder = new Folder({ 'oracles.jsonl': new Upstream().project('a/x', { LICENSE: MIT }) });
  expect(await folder.json('withhold', '--dry-run', '--offline')).toMatchObject({ withheld: [], unjudged: 1 });
});
