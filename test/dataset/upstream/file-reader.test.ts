import { expect, test } from 'vitest';
import { History } from '../../../src/dataset/upstream/history.ts';
import { commitGraph } from '../../support/commit-graph.ts';

const large = (word) => `${word} blob 3\n`.repeat(40_000);
const { gitDir, ids } = commitGraph({
  root: { files: { large: large('a'), empty: '', 'two words': '1', old: large('b') } },
  edit: { files: { large: large('c'), 'two words': null } },
  move: { files: { old: null, new: large('b') } },
});

test('requests that are made together get their own files, before and after the log has given their ids', async () => {
  const history = new History(gitDir);
  const files = [
    [ids.root, 'large', large('a')],
    [ids.edit, 'two words', undefined],
    [ids.edit, 'empty', ''],
    [ids.edit, 'empty\nlarge', undefined],
    [ids.edit, 'large', large('c')],
    [ids.root, 'two words', '1'],
    [ids.move, 'old', undefined],
  ];
  const read = () => Promise.all(files.map(async ([commit, path]) => (await history.file(commit, path))?.toString()));
  const texts = files.map(([, , text]) => text);
  expect(await read()).toEqual(texts);
  await history.log();
  expect([await read(), await read()]).toEqual([texts, texts]);
});

test('commits have the same changes after the log has been read, and a rename is still found', async () => {
  const [fresh, logged] = [new History(gitDir), new History(gitDir)];
  await logged.log();
  const commits = await Promise.all(Object.values(ids).map((id) => fresh.commit(id)));
  const changes = await logged.changes(commits);
  expect([...changes]).toEqual([...(await fresh.changes(commits))]);
  expect(changes.get(ids.move).files).toMatchObject([{ from: 'old', to: 'new' }]);
});
