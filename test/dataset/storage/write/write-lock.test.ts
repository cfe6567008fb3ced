import { mkdirSync, readdirSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { acquireWriteLock } from '../../../../src/dataset/storage/write/write-lock.ts';
import { dataset, record } from '../../../support/folder.ts';
import { killAt } from '../../../support/kill.ts';

const claims = (folder) => readdirSync(folder.root).filter((name) => name.startsWith('.datasheet-lock'));

test('a restore and a withhold that start together lose no record', async () => {
  const folder = dataset(Array.from({ length: 30 }, (_, id) => record(id, { repo: `p${id % 3}/x` })));
  await folder.ok('withhold', '--project', 'p0');
  await Promise.all([folder.ok('withhold', '--restore', '--project', 'p0'), folder.ok('withhold', '--project', 'p1')]);
  expect(folder.read('oracles.jsonl').match(/p\d/g).join('')).toBe('p0p2'.repeat(10));
  expect(folder.read('.withheld/oracles.jsonl').match(/p\d/g).join('')).toBe('p1'.repeat(10));
  expect(claims(folder)).toEqual([]);
});

test('a writer waits for the lock and says so, and a reader does not', async () => {
  const folder = dataset([record(1)]);
  const lock = await acquireWriteLock(folder.root, {});
  const build = folder.ok('build');
  await folder.ok('figures');
  await expect(acquireWriteLock(folder.root, { maxWaitMs: 0 })).rejects.toThrow(`process ${process.pid}`);
  const notes = [];
  const onNote = (note) => {
    notes.push([note, folder.has('DATASHEET.md')]);
    lock.release();
  };
  (await acquireWriteLock(folder.root, { onNote })).release();
  await build;
  expect(notes).toEqual([[expect.stringContaining('Waiting'), false]]);
});

test('the lock of a killed command holds nobody up', async () => {
  const folder = dataset([record(1)]);
  expect([await killAt(folder, ['build'], 1), claims(folder).length]).toEqual([true, 1]);
  (await acquireWriteLock(folder.root, { maxWaitMs: 0 })).release();
  expect(claims(folder)).toEqual([]);
});

test("another machine's lock counts only while that machine keeps touching it", async () => {
  const folder = dataset([record(1)]);
  const claim = folder.path('.datasheet-lock-00000000-1-1-ab');
  mkdirSync(claim);
  await expect(acquireWriteLock(folder.root, { maxWaitMs: 0 })).rejects.toThrow('another machine');
  utimesSync(claim, 0, 0);
  await folder.ok('build');
  expect(claims(folder)).toEqual([]);
});
