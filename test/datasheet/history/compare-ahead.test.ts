// `threads: 1` makes a thread compare even small files with HEAD.
import { expect, test } from 'vitest';
import { headSource } from '../../../src/dataset/git/head.ts';
import { openDataset } from '../../../src/dataset/open.ts';
import { runBuild } from '../../../src/datasheet/build/build.ts';
import { compareAhead, comparedAhead } from '../../../src/datasheet/history/compare-ahead.ts';
import { dataset, record } from '../../support/folder.ts';

const committed = () =>
  dataset([record(1)], 'corpus: "*.jsonl"\npromises: { appendOnly: true }\n', {
    'a b.jsonl': [record(2)],
    'c.jsonl': [record(3)],
  }).commit();

test('each answer is about its own file and blob', async () => {
  const folder = committed()
    .append(record(4))
    .write({ 'b.jsonl': [record(5)], 'c.jsonl': [record(6)] });
  const { source } = await openDataset({ cwd: folder.root, countOptions: { threads: 1 }, onListed: compareAhead });
  const head = await headSource(folder.root);
  const answer = async (path, blobPath = path) => comparedAhead(source, path, (await head.blob(blobPath)).id);
  expect([await answer('oracles.jsonl'), await answer('c.jsonl'), await answer('a b.jsonl')]).toEqual([
    true,
    false,
    true,
  ]);
  expect([await answer('b.jsonl', 'c.jsonl'), await answer('c.jsonl', 'a b.jsonl')]).toEqual([undefined, undefined]);
});

test.each([
  ['an append', [record(3), record(4)], []],
  ['an edit that keeps the size', [record(4)], ['not-append-only']],
  ['a deletion', [], ['not-append-only']],
])('%s has the same findings with the thread as without', async (_, records, codes) => {
  const [threaded, plain] = await Promise.all(
    [{ threads: 1 }, { threads: 0, isPlain: true }].map(async (countOptions) => {
      const cwd = committed().write({ 'c.jsonl': records }).root;
      return (await runBuild({ cwd, offline: true, countOptions })).findings.map(({ code }) => code);
    }),
  );
  expect([threaded, plain]).toEqual([codes, codes]);
});
