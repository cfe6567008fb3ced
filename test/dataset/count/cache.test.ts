import { existsSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { Scanner } from '../../../src/dataset/count/scanner/scanner.ts';
import { check } from '../../../src/index.ts';
import { dataset, jsonLines, NO_TEXTS } from '../../support/folder.ts';
import { bulk, measured, plainly } from '../../support/measured.ts';

const FOLDER = join(process.env.XDG_CACHE_HOME, 'corpus-datasheet/tallies');
const entries = () => (existsSync(FOLDER) ? readdirSync(FOLDER).map((name) => join(FOLDER, name)) : []);
const reads = vi.spyOn(Scanner.prototype, 'read');

beforeEach(() => {
  for (const cache of [FOLDER, join(FOLDER, '../staged')]) rmSync(cache, { recursive: true, force: true });
});
afterAll(() => reads.mockRestore());

/** How many lines a cached run scans. Its result must be the plain one. */
async function scanned(folder) {
  reads.mockClear();
  expect(await measured(folder, { cache: true })).toEqual(await plainly(folder));
  return reads.mock.results.reduce((sum, { value }) => sum + value, 0);
}

/** An edit that git's own quick look at the file would miss. */
function editQuietly(folder, file, from, to) {
  const { atime, mtime } = statSync(folder.path(file));
  folder.replace(file, from, to);
  utimesSync(folder.path(file), atime, mtime);
}

describe('the cache of tallies', () => {
  test('spares a second scan, even in a copy of the folder, and is outside the work tree', async () => {
    const folder = dataset(bulk(2000));
    expect([await scanned(folder), await scanned(folder), await scanned(dataset(bulk(2000)))]).toEqual([2000, 0, 0]);
    expect(folder.list()).toEqual(['datasheet.yaml', 'oracles.jsonl']);
  });

  test('scans only what was appended, and finds its duplicates and faults at their lines', async () => {
    const folder = dataset(bulk(2000));
    await scanned(folder);
    expect(await scanned(folder.append(...bulk(100, 2000)))).toBe(100);
    expect(await scanned(folder.append(...bulk(1, 7)))).toBe(1);
    expect((await folder.json('build')).findings[0].message).toContain('line 8 and line 2101');
    folder.write({ 'oracles.jsonl': `${folder.read('oracles.jsonl')}{"id": }\n` });
    expect(await folder.failure('build')).toMatchObject({ line: 2102 });
  });

  test('sees an edit that keeps the size and the modification time', async () => {
    const folder = dataset(bulk(2000));
    await folder.ok('build');
    editQuietly(folder, 'oracles.jsonl', /"f1500","?/, '"f1499","');
    expect((await folder.json('check')).codes).toContain('duplicate');
  });

  test.each([
    ['cut short', (text) => jsonLines(bulk(1500)).slice(0, text.length)],
    ['edited and appended to', (text) => text.replace('"r1900"', '"r1901"') + jsonLines(bulk(1, 2000))],
    ['saved with CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ])('scans a file again that was %s', async (_, change) => {
    const folder = dataset(bulk(2000));
    await scanned(folder);
    expect(await scanned(folder.write({ 'oracles.jsonl': change(folder.read('oracles.jsonl')) }))).toBeGreaterThan(
      1000,
    );
  });

  test('does not go on from a last line that had no end', async () => {
    const text = jsonLines(bulk(200)).trim();
    const folder = dataset(text);
    await scanned(folder);
    expect(await folder.write({ 'oracles.jsonl': text + jsonLines(bulk(1, 200)) }).failure('build')).toMatchObject({
      line: 200,
    });
  });

  test('keeps other formats only whole', async () => {
    const rows = (count) =>
      `id,repo\n${bulk(count)
        .map(({ id, repo }) => `${id},${repo}\n`)
        .join('')}`;
    const zipped = (first) => gzipSync(jsonLines(bulk(100, first)), { level: 0 });
    const folder = dataset([], 'corpus: [a.csv, b.jsonl.gz]', { 'a.csv': rows(5000), 'b.jsonl.gz': zipped(9000) });
    expect([await scanned(folder), entries().length, await scanned(folder)]).toEqual([5100, 2, 0]);
    folder.write({ 'a.csv': rows(5001), 'b.jsonl.gz': Buffer.concat([zipped(9000), zipped(9100)]) });
    expect(await scanned(folder)).toBe(5201);
  });

  test('follows each setting that a collector reads, and no other', async () => {
    const folder = dataset(bulk(200), '', { 'held.jsonl': [{ fingerprint: 'x' }] });
    const scannedWith = (config) => scanned(folder.write({ 'datasheet.yaml': NO_TEXTS + config }));
    await scanned(folder);
    expect(await scannedWith('dataset: { name: Other }\nremoved: [some-owner]')).toBe(0);
    expect(await scannedWith('roles: { project: granularity }')).toBe(200);
    expect(await scannedWith('custom: { all: { count: "true" } }')).toBe(200);
    expect(await scannedWith('custom: { all: { count: "false" } }')).toBe(200);
    expect(await scannedWith('promises: { heldOut: held.jsonl }')).toBe(200);
    expect(await scanned(folder.write({ 'held.jsonl': [{ fingerprint: 'f7' }] }))).toBe(200);
    expect(await scanned(folder.write({ 'datasheet.yaml': '' }))).toBe(200);
  });

  test.each([
    ['empty', () => Buffer.alloc(0)],
    ['cut short', (bytes) => bytes.subarray(0, -40)],
    ['changed in one bit', (bytes) => bytes.map((byte, at) => (at === bytes.length - 900 ? byte ^ 1 : byte))],
  ])('is only slower when an entry is %s', async (_, damage) => {
    const folder = dataset(bulk(200));
    await scanned(folder);
    for (const entry of entries()) writeFileSync(entry, damage(readFileSync(entry)));
    expect([await scanned(folder), await scanned(folder)]).toEqual([200, 0]);
  });

  test('is only slower when it cannot be written', async () => {
    const folder = dataset(bulk(200));
    await scanned(folder);
    rmSync(FOLDER, { recursive: true });
    writeFileSync(FOLDER, 'a file in the way');
    expect([await scanned(folder), await scanned(folder)]).toEqual([200, 200]);
  });

  test('is neither written nor read with --no-cache', async () => {
    const folder = dataset(bulk(200));
    await folder.ok('build', '--no-cache');
    await folder.commit().ok('check', '--staged', '--no-cache');
    expect(entries()).toEqual([]);
    await folder.ok('check');
    reads.mockClear();
    await folder.ok('--no-cache');
    expect(reads).toHaveBeenCalled();
  });

  test.each([
    ['remove', 'team3'],
    ['redact', 'ada@python.org'],
  ])('has nothing left of what `%s` took out', async (command, gone) => {
    const folder = dataset(bulk(200), 'custom: { ends: { distinct: record.source_before.substring(780) } }');
    const isCached = () => entries().some((entry) => readFileSync(entry).includes(gone));
    await folder.ok('build');
    expect(isCached()).toBe(true);
    await folder.ok(command, gone);
    expect(isCached()).toBe(false);
  });

  test('drops an entry that has not been used for a month', async () => {
    await scanned(dataset(bulk(200)));
    const [old] = entries();
    utimesSync(old, new Date(2020, 0), new Date(2020, 0));
    await scanned(dataset(bulk(200, 1)));
    expect(entries()).toHaveLength(1);
    expect(entries()).not.toContain(old);
  });
});

describe('a staged check', () => {
  async function staged(folder, options) {
    let wasRead = false;
    const onProgress = () => {
      wasRead = true;
    };
    const { ok, findings } = await check({ cwd: folder.root, staged: true, onProgress, ...options });
    return { ok, wasRead, codes: [...new Set(findings.map(({ code }) => code))] };
  }

  async function passed(config = '', files = {}) {
    const folder = dataset(bulk(200), config, { '.gitignore': 'held.jsonl', ...files });
    await folder.commit().ok('build');
    folder.git('add', '-A');
    expect(await staged(folder)).toEqual({ ok: true, wasRead: true, codes: ['license-header'] });
    return folder;
  }

  test('of blobs that have passed reads no record, whatever else is staged, and warns as before', async () => {
    const folder = await passed('promises: { appendOnly: true }');
    folder.commit().write({ 'notes.txt': 'more' }).git('add', '-A');
    expect(await staged(folder)).toEqual({ ok: true, wasRead: false, codes: ['license-header'] });
    expect(await staged(folder, { strict: true })).toMatchObject({ ok: false });
    expect(await staged(folder, { cache: false })).toMatchObject({ wasRead: true });
  });

  test.each([
    ['the corpus', { 'oracles.jsonl': bulk(201) }],
    ['an output', { 'ATTRIBUTION.md': 'edited' }],
    ['a file that was absent', { 'answers.md': '## Motivation\n\nBecause.\n' }],
    ['a new template', { 'templates/size.hbs': 'Big.' }],
  ])('sees a change to %s', async (_, files) => {
    const folder = await passed();
    folder.write(files).git('add', '-A');
    expect(await staged(folder)).toMatchObject({ ok: false, codes: expect.arrayContaining(['drift']) });
  });

  test('reads no record of a blob that it has tallied, until another content has taken its entry', async () => {
    const folder = await passed();
    const rebuilt = async (files) => {
      await folder.write(files).ok('build', '--no-cache');
      folder.git('add', '-A');
      let bytes = 0;
      const onProgress = ({ done }) => {
        bytes = done;
      };
      const { ok, figures } = await check({ cwd: folder.root, staged: true, onProgress });
      return [ok, figures.records, bytes > 0];
    };
    const answers = (text) => ({ 'answers.md': `## Motivation\n\n${text}\n` });
    expect(await rebuilt(answers('One.'))).toEqual([true, 200, false]);
    expect(await rebuilt({ 'oracles.jsonl': bulk(201) })).toEqual([true, 201, true]);
    expect(await rebuilt(answers('Another.'))).toEqual([true, 201, false]);
    expect(await rebuilt({ 'oracles.jsonl': bulk(200) })).toEqual([true, 200, true]);
  });

  test('sees a new file under a glob', async () => {
    const folder = await passed("corpus: '*.jsonl'");
    folder.write({ 'more.jsonl': bulk(1, 200) }).git('add', '-A');
    expect(await staged(folder)).toMatchObject({ ok: false });
  });

  test('sees that the same blobs now drop a committed record', async () => {
    const folder = await passed('promises: { appendOnly: true }');
    await folder
      .commit()
      .append(...bulk(1, 200))
      .ok('build');
    folder.commit().git('checkout', 'HEAD~', '--', '.');
    expect((await staged(folder)).codes).toContain('not-append-only');
  });

  test('sees a change to the held-out file, which git does not hold', async () => {
    const folder = await passed('promises: { heldOut: held.jsonl }', { 'held.jsonl': [{ fingerprint: 'xx' }] });
    expect(await staged(folder)).toMatchObject({ ok: true, wasRead: false });
    editQuietly(folder, 'held.jsonl', 'xx', 'f7');
    expect(await staged(folder)).toMatchObject({ ok: false, codes: ['held-out-overlap'] });
  });

  test('reads the blob, not a file in the work tree that only looks like it', async () => {
    const folder = await passed();
    editQuietly(folder, 'oracles.jsonl', '"r150"', '"r151"');
    expect(await staged(folder, { cache: false })).toMatchObject({ ok: true });
  });
});
