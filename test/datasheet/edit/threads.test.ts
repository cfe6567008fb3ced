// An edit hashes large files on other threads. `threads: 1` makes it do so with small ones.
import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Edit } from '../../../src/dataset/storage/write/edit.ts';
import { versionOf } from '../../../src/dataset/storage/write/file-version.ts';
import { sha256 } from '../../../src/dataset/text/digest.ts';
import { remove } from '../../../src/datasheet/edit/remove.ts';
import { runEdit } from '../../../src/datasheet/edit/run-edit.ts';
import { withhold } from '../../../src/datasheet/edit/withhold.ts';
import { dataset, Folder, jsonLines, record } from '../../support/folder.ts';

const FILE = 'oracles.jsonl';

test.each([
  ['withhold', (options) => withhold({ ...options, project: ['b'] })],
  ['remove', (options) => remove('b', { ...options, public: true })],
])('%s writes the same bytes with threads as without', async (_, command) => {
  // Some lines fill most of the writer's batch, and one is longer than it.
  const records = [0, 700_000, 700_000, 10, 1_100_000, 0, 700_000].map((size, id) =>
    record(id, { repo: id % 2 ? 'b/y' : 'a/x', code: 'x '.repeat(size / 2) }),
  );
  const [threaded, plain] = [dataset(records).commit(), dataset(records).commit()];
  await command({ cwd: threaded.root, countOptions: { threads: 1 } });
  await command({ cwd: plain.root, countOptions: { threads: 0, isPlain: true } });
  const digests = (folder) => folder.list().map((path) => [path, sha256(folder.read(path))]);
  expect(digests(threaded)).toEqual(digests(plain));
  for (const [path, repo] of [
    [FILE, 'a/x'],
    [`.withheld/${FILE}`, 'b/y'],
  ])
    expect(sha256(threaded.read(path))).toBe(sha256(jsonLines(records.filter((each) => each.repo === repo))));
});

/** Replaces the line `a` of a file with `z`. Another program acts once the file is hashed, and once it is read. */
async function editWhile({ before = () => {}, after = () => {} }) {
  const folder = new Folder({ [FILE]: 'a\nb\n' });
  const edited = runEdit({ cwd: folder.root, countOptions: { threads: 1 } }, ['test'], async (edit) => {
    await edit.watchDuring(Promise.resolve(), [FILE]).then(() => before(folder));
    edit.watch(FILE);
    edit.write(FILE, String(await edit.source.read(FILE)).replace('a', 'z'));
    after(folder);
    await edit.commit();
    return JSON.parse(folder.read('.datasheet-edit/journal.json')).steps;
  });
  return { outcome: await edited.catch(({ code }) => code), text: folder.read(FILE) };
}

test('the journal has both hashes, by which a killed edit is recovered', async () => {
  const { outcome, text } = await editWhile({});
  const { key } = outcome[0].before;
  const folder = new Folder({ old: 'a\nb\n', new: 'z\nb\n' });
  const [before, after] = ['old', 'new'].map((name) => versionOf(folder.path(name), key));
  expect({ outcome, text }).toMatchObject({ outcome: [{ before, after }], text: 'z\nb\n' });
});

test.each(['before', 'after'])(
  '%s the copy, an appended line is kept and another change stops the edit',
  async (when) => {
    expect((await editWhile({ [when]: (folder) => appendFileSync(folder.path(FILE), 'c\n') })).text).toBe('z\nb\nc\n');
    expect(await editWhile({ [when]: (folder) => folder.replace(FILE, 'b', 'c') })).toEqual({
      outcome: 'in-the-way',
      text: 'a\nc\n',
    });
  },
);

test('a line that is appended after the hash, but before the search ends, is part of what the edit reads', async () => {
  const folder = new Folder({ [FILE]: 'a\n' });
  const edit = new Edit(folder.root, undefined, { command: 'test' }, async (path, key) => versionOf(path, key));
  const search = Promise.resolve().then(() => appendFileSync(folder.path(FILE), 'b\n'));
  await edit.watchDuring(search, [FILE]);
  edit.watch(FILE);
  expect(String(await edit.source.read(FILE))).toBe('a\nb\n');
});
