import { chmodSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { dataset, Folder, record } from '../support/folder.ts';
import { withCommand } from '../support/hooked.ts';
import { FIXTURE, releasedDataset, releasedFiles } from './fixture.ts';

const RELEASED = releasedFiles('dataset');
const CORPUS = ['train.jsonl', 'test.csv'];

/** Latin-1 gives each byte a character of its own, so that a difference is exact and still readable. */
function expectBytes(folder, files, names = Object.keys(files)) {
  expect(names).not.toEqual([]);
  for (const name of names) expect(folder.bytes(name).toString('latin1'), name).toBe(files[name].toString('latin1'));
}

const textsOf = (files) => Object.keys(files).filter((name) => /^licenses\/.*\.txt$/.test(name));
const figuresOf = (folder) => folder.json('figures', '--offline');
const releasedFigures = (name) => JSON.parse(FIXTURE.read(`${name}-figures.json`));
const build = (folder, ...flags) => folder.json('build', '--offline', ...flags);
const PASSES = { exit: 0, findings: [] };

/** A record that the released licence index has the texts for. */
const newRecord = (fields) =>
  `${JSON.stringify({ ...JSON.parse(`${RELEASED['train.jsonl']}`.split('\n')[0]), ...fields })}\n`;
const withRecord = (folder, fields) => folder.write({ 'train.jsonl': folder.read('train.jsonl') + newRecord(fields) });

describe('a dataset that b75554e built', () => {
  test('builds offline with no finding and no changed figure, and then passes the check', async () => {
    const folder = releasedDataset();
    expect(await build(folder, '--strict')).toMatchObject({ ...PASSES, changes: [] });
    expect(folder.list()).toEqual(expect.arrayContaining(Object.keys(RELEASED)));
    expect(await folder.commit().json('check', '--staged', '--strict')).toMatchObject(PASSES);
  });

  test('has every figure that it had, with those of its splits, set, release, caveats and verdicts', async () => {
    const folder = releasedDataset();
    expect(await figuresOf(folder)).toMatchObject(releasedFigures('dataset'));
    await folder.ok('build', '--offline');
    expect(await figuresOf(folder)).toMatchObject(releasedFigures('dataset'));
  });

  test('keeps the bytes of each file that cannot be computed again', async () => {
    const folder = releasedDataset();
    await folder.ok('build', '--offline');
    const inputs = ['datasheet.yaml', 'answers.md', 'easy.jsonl', ...CORPUS];
    const history = ['errata.yaml', 'releases.json', 'caveats.jsonl', 'verdicts.jsonl'];
    const withheld = Object.keys(RELEASED).filter((name) => name.startsWith('.withheld/'));
    expectBytes(folder, RELEASED, [...inputs, ...history, ...withheld]);
  });

  test('has its lock read for the figures that moved, and its outputs rewritten without --force', async () => {
    const folder = withRecord(releasedDataset(), { id: 'new' });
    const { exit, changes } = await build(folder);
    expect([exit, changes]).toEqual([0, expect.arrayContaining([{ figure: 'records', from: 7, to: 8 }])]);
    expect(folder.read('DATASHEET.md')).toContain('8 records');
    expect(folder.read('README.md')).toContain('-->8<!--');
  });

  test('has its exports deleted once they are switched off, since the lock lists them', async () => {
    const folder = releasedDataset().replace('datasheet.yaml', /^outputs:.*\n/m, '');
    await folder.ok('build', '--offline');
    expect(['croissant.json', 'CITATION.cff', 'charts/years.svg'].filter((name) => folder.has(name))).toEqual([]);
  });

  test('keeps and credits each licence text, with no upstream to fetch it from', async () => {
    const folder = releasedDataset().delete('ATTRIBUTION.md');
    await folder.ok('build', '--offline');
    const texts = textsOf(RELEASED);
    expectBytes(folder, RELEASED, texts);
    expect(folder.read('licenses/acme/build/LICENSE-86f941ba.txt')).toContain('\r\n');
    for (const text of [...texts, '2020 The Widget project', '2021 The Build project'])
      expect(folder.read('ATTRIBUTION.md')).toContain(text);
  });

  test('prints each erratum with its date and count, and the figure that it quotes from the release', async () => {
    const folder = releasedDataset().delete('DATASHEET.md');
    await folder.ok('build', '--offline');
    const page = folder.read('DATASHEET.md');
    expect(page).toMatch(/2025-01-15.*One spec was wrong, and one record was a copy\..*2 records/);
    expect(page).toMatch(/2026-12-26.*Records were removed on request\..*1 record/);
    expect(page).toContain('A test may pass for another reason than the fix.');
    expect(page).toContain('The first release had 9 records.');
  });

  test('has its edits since the release excused by the digests in its errata', async () => {
    const folder = new Folder({ ...RELEASED, ...releasedFiles('corpus-at-release') }).delete('errata.yaml').commit();
    folder.write(RELEASED);
    expect(await build(folder)).toMatchObject(PASSES);
    expect((await build(folder.delete('errata.yaml'))).codes).toContain('not-append-only');
  });

  test('keeps its release when another is added', async () => {
    const folder = releasedDataset();
    await folder.ok('release', 'v2.0', '--offline');
    const { releases } = await figuresOf(folder);
    expect(releases).toMatchObject({ ...releasedFigures('dataset').releases, 'v2.0': { records: 7 } });
  });

  test('ties each caveat and verdict to its record by digest', async () => {
    const folder = releasedDataset();
    expect(await figuresOf(folder)).toMatchObject({
      caveats: { audited: 7, unaudited: 0, flagged: 3 },
      verdicts: { verified: 4, passed: 2, failed: 1, skipped: 1 },
    });
    expect(await figuresOf(folder.replace('train.jsonl', '(w1)', '(edited)'))).toMatchObject({
      caveats: { audited: 6, unaudited: 1, flagged: 2 },
      verdicts: { verified: 3, passed: 1, failed: 1, skipped: 1 },
    });
  });

  test('gets its withheld records back byte for byte, each in its place', async () => {
    const folder = releasedDataset().replace('datasheet.yaml', /^removed:.*/ms, '');
    // The rebuild then refuses the restored records, but the edit stays.
    await folder.run('withhold', '--restore', '--offline');
    expectBytes(folder, releasedFiles('corpus-before-withholding'));
    expect(CORPUS.filter((name) => folder.has(`.withheld/${name}`))).toEqual([]);
  });

  test('still bars the project under its hashed `removed` entry, and no other', async () => {
    const codesWith = async (repo) => (await build(withRecord(releasedDataset(), { id: 'new', repo }))).codes;
    expect(await codesWith('Private/Gizmo')).toContain('removed-project');
    expect(await codesWith('private/other')).toEqual(['license-unfetched', 'held-out-unchecked']);
  });

  test('keeps the held-out marks of its records, so that only a new record is unchecked', async () => {
    const folder = releasedDataset();
    expect(await build(folder)).toMatchObject(PASSES);
    expect((await build(withRecord(folder, { id: 'new' }))).findings).toMatchObject([
      { code: 'held-out-unchecked', message: expect.stringMatching(/\b1 record\b/) },
    ]);
    expect(await build(folder.write(releasedFiles('held-out')))).toMatchObject(PASSES);
  });
});

describe('the lock of an external corpus that b75554e built', () => {
  const EXTERNAL = releasedFiles('external');

  test('gives the figures, the documents and the texts without the corpus', async () => {
    const folder = new Folder(EXTERNAL).delete('DATASHEET.md').delete('ATTRIBUTION.md');
    folder.write({ 'answers.md': '## Motivation\n\nThe longest spec has {{custom.specLength.max}} characters.\n' });
    expect(await build(folder)).toMatchObject({ exit: 0, codes: ['corpus-not-seen'], changes: [] });
    expect(await figuresOf(folder)).toMatchObject(releasedFigures('external'));
    expect(folder.read('DATASHEET.md')).toContain('The longest spec has 23 characters.');
    expect(folder.read('ATTRIBUTION.md')).toMatch(/acme\/build.*ISC.*acme\/widget.*MIT/s);
    expectBytes(folder, EXTERNAL, textsOf(EXTERNAL));
    await folder.ok('check', '--strict');
  });

  test('still has the licence claims that a narrower allow-list refuses', async () => {
    const folder = new Folder(EXTERNAL).replace('datasheet.yaml', /$/, 'licenses: { allow: [MIT] }\n');
    expect((await build(folder)).codes).toContain('license-not-allowed');
  });

  test('agrees with the corpus once that is present', async () => {
    const folder = new Folder({ ...EXTERNAL, ...releasedFiles('external-corpus') });
    expect(await build(folder)).toMatchObject({ ...PASSES, changes: [] });
  });
});

describe.each([
  ['alone', undefined],
  ['in-shell-script', '#!/bin/sh\necho "own hook ran" >&2\n'],
  ['before-other-hook', '#!/usr/bin/env node\nconsole.error("own hook ran");\n'],
])('the hook that b75554e installed (%s)', (name, ownHook) => {
  const HOOK = '.git/hooks/pre-commit';

  function withOldHook() {
    const folder = Object.assign(dataset([record(1)]), { env: withCommand() });
    folder.git('init', '-q', '--template=');
    const hooks = folder.sub('.git/hooks', releasedFiles(`hooks/${name}`));
    for (const file of hooks.list()) chmodSync(hooks.path(file), 0o755);
    return folder;
  }

  function commit(folder) {
    folder.git('add', '-A');
    const { exit, all } = folder.tryGit('commit', '-m', 'A change');
    return { exit, isStale: all.includes('[drift]'), ownHookRan: all.includes('own hook ran') };
  }

  test("runs today's command", async () => {
    const folder = withOldHook();
    expect(commit(folder)).toMatchObject({ exit: 1, isStale: true });
    await folder.ok('build', '--offline');
    expect(commit(folder)).toEqual({ exit: 0, isStale: false, ownHookRan: ownHook !== undefined });
  });

  test('is left by install as a first install would write it', async () => {
    const [folder, fresh] = [withOldHook(), dataset([record(1)])];
    fresh.git('init', '-q', '--template=');
    if (ownHook) chmodSync(fresh.write({ [HOOK]: ownHook }).path(HOOK), 0o755);
    for (const each of [folder, fresh]) await each.ok('hook', 'install');
    expect(folder.sub('.git/hooks').contents()).toEqual(fresh.sub('.git/hooks').contents());
  });

  test('is taken out by uninstall, which leaves what was there before', async () => {
    const folder = withOldHook();
    await folder.ok('hook', 'uninstall');
    expect(folder.sub('.git/hooks').contents()).toEqual(ownHook ? { 'pre-commit': ownHook } : {});
  });
});
