import { appendFileSync, closeSync, openSync, renameSync, symlinkSync, writeSync } from 'node:fs';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { figures } from '../../../../src/index.ts';
import { BIN, dataset, Folder, jsonLines, madeOnce, record } from '../../../support/folder.ts';
import { beforeEachRename, statesDuring } from '../../../support/interrupt.ts';

const WITHHOLD = ['withhold', '--project', 'b'];
const JOURNAL = '.datasheet-edit/journal.json';
const records = [record(1, { by: 'jane@corp.io' }), record(2, { repo: 'b/y' }), record(3), record(4, { repo: 'b/y' })];
const ids = (folder, file = 'oracles.jsonl') => (folder.has(file) ? (folder.read(file).match(/r\d+/g) ?? []) : []);

const published = madeOnce(async (all = records) => {
  const folder = dataset(all);
  await folder.ok('build');
  return folder.commit();
});

/** The folder as a kill leaves it when `withhold` has replaced every file but the corpus. */
const halfDone = madeOnce(async () => {
  const states = await statesDuring(await published(), WITHHOLD);
  return states.findLast((state) => ids(state).length === 4);
});

describe('a killed edit', () => {
  test.each([
    [WITHHOLD.join(' '), []],
    ['withhold --restore', WITHHOLD],
    ['redact jane@corp.io', WITHHOLD],
    ['remove b --public', []],
    ['erratum Typo.', []],
  ])('`%s`, run again, ends as if it had run once', async (command, earlier) => {
    const folder = await published();
    if (earlier.length > 0) await folder.ok(...earlier);
    const states = (await statesDuring(folder, command.split(' '))).filter((state) => state.has(JOURNAL));
    expect(states.length).toBeGreaterThan(2);
    for (const state of states) {
      await state.ok(...command.split(' '));
      expect(state.contents()).toEqual(folder.contents());
    }
  });

  test('stops the readers, and is whole or undone after a build', async () => {
    const folder = await published();
    const before = folder.contents();
    const states = await statesDuring(folder, WITHHOLD);
    expect(states.filter((state) => state.has(JOURNAL)).length).toBeGreaterThan(2);
    for (const state of states) {
      const hasBegun = state.has(JOURNAL);
      if (hasBegun) {
        expect((await state.failure('check')).message).toContain('`datasheet build`');
        await expect(figures({ cwd: state.root })).rejects.toMatchObject({ code: 'in-the-way' });
      }
      await state.ok('build');
      expect(state.contents()).toEqual(hasBegun ? folder.contents() : before);
    }
  });

  test('keeps a line that was appended after the kill', async () => {
    const folder = (await halfDone()).append(record(5));
    expect((await folder.ok('build')).stderr).toContain('finished');
    expect([ids(folder), ids(folder, '.withheld/oracles.jsonl')]).toEqual([
      ['r1', 'r3', 'r5'],
      ['r2', 'r4'],
    ]);
  });

  test('is undone if the user has since changed the corpus', async () => {
    const folder = (await halfDone()).replace('oracles.jsonl', 'r1', 'r7');
    expect((await folder.ok('build')).stderr).toContain('undone');
    expect([ids(folder), folder.has('errata.yaml'), folder.has('.withheld')]).toEqual([
      ['r7', 'r2', 'r3', 'r4'],
      false,
      false,
    ]);
  });

  test("keeps the user's version if it can be neither finished nor undone cleanly", async () => {
    const folder = (await halfDone()).replace('oracles.jsonl', 'r1', 'r7').replace('errata.yaml', 'Records', 'Some');
    expect((await folder.ok('build')).stderr).toContain('oracles.jsonl.orig');
    expect([ids(folder), ids(folder, 'oracles.jsonl.orig')]).toEqual([
      ['r1', 'r3'],
      ['r7', 'r2', 'r3', 'r4'],
    ]);
  });

  test('is never taken from a commit', async () => {
    const folder = await halfDone();
    folder.git('add', '--force', '.datasheet-edit');
    expect(await folder.failure('build')).toMatchObject({ code: 'bad-input', file: JOURNAL });
    expect(ids(folder)).toHaveLength(4);
  });
});

test('an edit that hits the limit on file size leaves no erratum', async () => {
  const folder = await published([...records, record(5, { code: 'x '.repeat(200_000) })]);
  const before = folder.contents();
  const limited = ['-c', 'ulimit -f 100; exec node "$@"', 'sh', BIN, ...WITHHOLD];
  expect((await execa('sh', limited, { cwd: folder.root, reject: false })).failed).toBe(true);
  await folder.ok('build');
  expect(folder.contents()).toEqual(before);
});

describe('another program', () => {
  test('loses no line, whenever it appends one', async () => {
    const folder = await published();
    const added = [];
    await beforeEachRename(folder, WITHHOLD, (to) => {
      if (to.endsWith('journal.json') && added.length > 5) return;
      added.push(record(10 + added.length));
      appendFileSync(folder.path('oracles.jsonl'), jsonLines(added.slice(-1)));
    });
    expect(added.length).toBeGreaterThan(5);
    expect(ids(folder).sort()).toEqual(['r1', 'r3', ...added.map(({ id }) => id)].sort());
  });

  test('that rewrites the corpus stops the edit, which is undone', async () => {
    const folder = await published();
    const { exit, all } = await beforeEachRename(folder, WITHHOLD, (to) => {
      if (to !== folder.path('errata.yaml') || folder.has('.withheld')) return;
      folder.write({ 'oracles.jsonl': records.toReversed() });
    });
    expect([exit, all]).toEqual([2, expect.stringContaining('Another program changed')]);
    expect([ids(folder), folder.git('status', '--short', '--ignored')]).toEqual([
      ['r4', 'r3', 'r2', 'r1'],
      ' M oracles.jsonl',
    ]);
  });

  test.runIf(process.platform === 'linux')('that holds the corpus open stops the edit', async () => {
    const folder = await published();
    const descriptor = openSync(folder.path('oracles.jsonl'), 'a');
    const failure = await folder.failure(...WITHHOLD);
    writeSync(descriptor, jsonLines([record(5)]));
    closeSync(descriptor);
    expect(failure).toMatchObject({ file: 'oracles.jsonl', message: expect.stringContaining(`${process.pid}`) });
    expect([ids(folder).length, folder.has('errata.yaml')]).toEqual([5, false]);
  });
});

describe('after a corpus file is renamed', () => {
  async function renamed(to) {
    const files = {
      'data/a.jsonl': [record(9)],
      'data/b.jsonl': [...records, record(5, { repo: 'b/y', by: 'al@b.io' })],
    };
    const folder = dataset([], 'corpus: data/*\n', files);
    await folder.ok(...WITHHOLD);
    renameSync(folder.path('data/b.jsonl'), folder.path(to));
    return { folder, original: jsonLines(files['data/b.jsonl']) };
  }

  test('its withheld records are redacted, and restored to their places', async () => {
    const { folder, original } = await renamed('data/z.ndjson');
    await folder.ok('redact', 'al@b.io');
    await folder.ok('withhold', '--restore');
    expect(folder.read('data/z.ndjson')).toBe(original.replace('al@b.io', '[redacted]'));
    expect(folder.list('.withheld')).toEqual(['.withheld/.gitignore', '.withheld/.notes.json']);
  });

  test('out of the dataset, they are still redacted, and a restore says what to do', async () => {
    const { folder } = await renamed('gone.jsonl');
    await folder.ok('redact', 'al@b.io');
    expect(folder.read('.withheld/data/b.jsonl')).not.toContain('al@b.io');
    expect((await folder.failure('withhold', '--restore')).message).toContain('move .withheld/data/b.jsonl');
    renameSync(folder.path('.withheld/data/b.jsonl'), folder.path('.withheld/data/a.jsonl'));
    await folder.ok('withhold', '--restore');
    expect(ids(folder, 'data/a.jsonl')).toEqual(['r9', 'r2', 'r4', 'r5']);
  });
});

test('withheld records follow two files that swap names', async () => {
  const files = { 'a.jsonl': records.slice(0, 2), 'b.jsonl': [record(3), record(4, { repo: 'c/z' })] };
  const folder = dataset([], 'corpus: [a.jsonl, b.jsonl]\n', files);
  await folder.ok('withhold', '--project', 'b', '--project', 'c');
  folder.write({ 'a.jsonl': folder.read('b.jsonl'), 'b.jsonl': folder.read('a.jsonl') });
  await folder.ok('withhold', '--restore', '--project', 'b');
  await folder.ok('withhold', '--restore');
  expect([ids(folder, 'a.jsonl').join(), ids(folder, 'b.jsonl').join()]).toEqual(['r3,r4', 'r1,r2']);
});

test('a half-done edit does not recreate a file that was moved away', async () => {
  const folder = (await halfDone()).replace('errata.yaml', 'Records', 'Some');
  renameSync(folder.path('oracles.jsonl'), folder.path('moved.jsonl'));
  expect(await folder.failure('build')).toMatchObject({ code: 'in-the-way', file: 'oracles.jsonl' });
  renameSync(folder.path('moved.jsonl'), folder.path('oracles.jsonl'));
  await folder.ok('build');
  expect(ids(folder)).toEqual(['r1', 'r3']);
});

test('a dataset may be reached through a link to its folder', async () => {
  const folder = dataset(records, 'promises: { appendOnly: true }\n').commit();
  const outside = new Folder();
  symlinkSync(folder.root, outside.path('link'));
  await outside.ok('-C', 'link', ...WITHHOLD);
  expect(ids(folder)).toEqual(['r1', 'r3']);
});
