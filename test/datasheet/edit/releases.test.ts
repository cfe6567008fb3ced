import { describe, expect, test } from 'vitest';
import { dataset, Folder, NO_TEXTS, record } from '../../support/folder.ts';
import { MIT, Upstream } from '../../support/upstream.ts';

test("a release keeps today's figures for an erratum to quote, and is never overwritten", async () => {
  const folder = dataset([record(1), record(2)]);
  await folder.ok('release', 'v1.0');
  await folder.append(record(3)).ok('erratum', 'It had {{releases.[v1.0].records}} of {{records}}.');
  expect(folder.read('DATASHEET.md')).toContain('It had 2 of 3.');
  expect((await folder.failure('release', 'v1.0')).message).toContain('new name');
  expect(await folder.replace('releases.json', /$/, '<<<<<<< HEAD\n').failure('release', 'v2')).toMatchObject({
    file: 'releases.json',
  });
});

test('diff says what changed since a tag, as Markdown', async () => {
  const folder = dataset([record(1), record(2, { repo: 'b/y' }), record(3)]).commit();
  folder.git('tag', 'v1');
  expect((await folder.ok('diff', 'v1')).stdout).toContain('No record and no figure has changed.');
  folder.write({
    'oracles.jsonl': [record(1, { note: 'x' }), record(3), record(4, { repo: 'c/<z>', license: 'ISC' }), record(5)],
  });
  const { stdout } = await folder.ok('diff', 'v1');
  expect(stdout).toContain('## Changes since `v1`\n\nFrom 3 to 4 records: 2 added, 1 edited and 1 removed.');
  expect(stdout.replace(/ +/g, ' ')).toContain(
    '| acme/widget | 2 | 3 |\n| b/y (gone) | 1 | 0 |\n| c/\\<z> (new) | 0 | 1 |',
  );
  expect(stdout).toMatch(/### Licences[\s\S]*ISC \(new\)[\s\S]*### Figures[\s\S]*`concentration\.top1\.records`/);
  expect((await folder.failure('diff', 'v9')).message).toContain('"v9"');
});

test('diff shows of a list only what left and came', async () => {
  const folder = dataset(
    [1, 2, 3].map((n) => record(n)),
    'custom: { ids: { values: record.id } }',
  ).commit();
  folder.write({ 'oracles.jsonl': [1, 2, 4, 5].map((n) => record(n)) });
  expect((await folder.json('diff', 'HEAD')).changes).toContainEqual({
    figure: 'custom.ids',
    from: '… r3',
    to: '… r4 and r5',
  });
});

test("a takedown clears the project's other names from releases and from diff", async () => {
  const folder = dataset(
    [record(1, { title: 'Widget' }), record(2, { repo: 'b/y', title: 'Hushed' })],
    'custom: { rows: { by: record.title }, list: { values: record.title } }',
  );
  await folder.ok('release', 'v1');
  folder.commit().git('tag', 'before');
  await folder.ok('remove', 'b/y');
  expect(JSON.parse(folder.read('releases.json')).releases.v1.custom).toEqual({
    rows: { '(removed)': { records: 1 }, Widget: { records: 1 } },
    list: ['(removed)', 'Widget'],
  });
  const { stdout } = await folder.ok('diff', 'before');
  expect(stdout).toContain('1 project was removed on request');
  expect(stdout).not.toContain('Hushed');
});

describe('an external corpus', () => {
  async function published() {
    const upstream = new Upstream();
    const [a, b] = upstream
      .project('a/x', { LICENSE: MIT }, { LICENSE: MIT })
      .map((each, n) => ({ ...each, n: n / 3, date: `202${n}-01-01` }));
    const config =
      'external: true\ncorpus: { test: data/t*.jsonl, dev: data/d.jsonl }\ncustom: { n: { stats: record.n } }\npromises: { appendOnly: true }\n';
    const folder = new Folder({
      'data/t1.jsonl': [a],
      'data/t2.jsonl': [b],
      'data/d.jsonl': [{ ...a, id: 'd' }],
      'datasheet.yaml': config,
      '.gitignore': 'data',
    });
    await folder.commit().ok(...upstream.flags);
    const clone = new Folder();
    clone.git('clone', '-q', folder.commit().root, '.');
    return { folder, clone, a };
  }

  test('that is absent gives the same figures and outputs, and says that it was not seen', async () => {
    const { folder, clone } = await published();
    expect(await clone.json('figures')).toEqual(await folder.json('figures'));
    expect(await clone.json('check', '--strict')).toMatchObject({ exit: 0, codes: ['corpus-not-seen'] });
    for (const each of [folder, clone])
      await each.write({ 'answers.md': 'Mean {{custom.n.mean}} of {{splits.dev.records}}.' }).ok('--offline');
    expect(clone.contents()).toEqual(folder.delete('data').contents());
  });

  test('that is absent is still judged, and a change that needs the records says so', async () => {
    const { clone } = await published();
    expect((await clone.replace('datasheet.yaml', /$/, 'licenses: { allow: [ISC] }').json('build')).codes).toContain(
      'license-not-allowed',
    );
    expect((await clone.replace('datasheet.yaml', 'record.n', 'record.m').failure('check')).message).toMatch(
      /`custom` needs the records/,
    );
    expect((await clone.failure('explain', 'records')).message).toContain('needs the records');
    await new Folder({ 'datasheet.yaml': `${NO_TEXTS}external: true` }).failure('build');
  });

  test('that is absent leaves a takedown unfinished, and says so', async () => {
    const { clone } = await published();
    const { stdout, stderr } = await clone.run('remove', 'a/x');
    expect(stdout + stderr).toContain('The takedown is not finished');
  });

  test('that is present is checked, also by --staged, and must be whole', async () => {
    const { folder, a } = await published();
    expect((await folder.json('check', '--staged')).findings).toEqual([]);
    expect(
      (await folder.write({ 'data/t3.jsonl': [{ ...a, id: 'new' }] }).json('check', '--staged')).changes[0],
    ).toEqual({ figure: 'records', from: 3, to: 4 });
    expect((await folder.delete('data/t2.jsonl').failure('build')).message).toContain('lacks data/t2.jsonl');
  });
});
