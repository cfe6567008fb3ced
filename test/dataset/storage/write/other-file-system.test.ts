import { mkdtempSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { dataset, Folder, jsonLines, record } from '../../../support/folder.ts';
import { killAtEachStep } from '../../../support/kill.ts';

const OTHER_MOUNT = '/dev/shm';
const records = [record(1, { by: 'ada@example.org' }), record(2, { repo: 'b/y' }), record(3)];

/** A dataset in which `name` is a link to the same path on another file system. */
function linked(name, corpus = name) {
  const outside = new Folder({ [corpus]: records }, mkdtempSync(`${OTHER_MOUNT}/datasheet-test-`));
  onTestFinished(() => rmSync(outside.root, { recursive: true }));
  const folder = dataset([], `corpus: ${corpus}`).delete('oracles.jsonl');
  expect(statSync(outside.root).dev).not.toBe(statSync(folder.root).dev);
  symlinkSync(outside.path(name), folder.path(name));
  return Object.assign(folder, { outside });
}

describe.runIf(process.platform === 'linux')('a corpus on another file system', () => {
  test.each([
    ['a link to its file', 'oracles.jsonl', 'oracles.jsonl'],
    ['a link to its folder', 'data', 'data/all.jsonl'],
  ])('is edited through %s, and nothing is left beside it', async (_, name, corpus) => {
    const folder = linked(name, corpus);
    await folder.ok('withhold', '--project', 'b');
    expect(folder.outside.contents()).toEqual({ [corpus]: jsonLines([records[0], records[2]]) });
    await folder.ok('withhold', '--restore');
    await folder.ok('redact', 'ada@example.org');
    expect(folder.outside.contents()).toEqual({
      [corpus]: jsonLines(records).replace('ada@example.org', '[redacted]'),
    });
  });

  test('loses nothing if an edit is killed and run again', async () => {
    const withhold = ['withhold', '--project', 'b'];
    const inspect = async (folder) => {
      await folder.ok(...withhold);
      expect(folder.outside.contents()).toEqual({ 'oracles.jsonl': jsonLines([records[0], records[2]]) });
      expect(folder.read('.withheld/oracles.jsonl')).toBe(jsonLines([records[1]]));
    };
    expect(await killAtEachStep(() => linked('oracles.jsonl'), withhold, inspect)).toBeGreaterThan(3);
  });
});
