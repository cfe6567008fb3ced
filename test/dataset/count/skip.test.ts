import { expect, test } from 'vitest';
import { openDataset } from '../../../src/dataset/open.ts';
import { withoutRemovedRecords } from '../../../src/datasheet/build/takedown.ts';
import { countCorpus } from '../../../src/datasheet/figures/compute/count-corpus.ts';
import { dataset, jsonLines, record } from '../../support/folder.ts';

const CONFIG = `corpus: "*.jsonl"
removed: [shy]
custom: { large: { count: record.size > 1 } }
`;
const kept = (id) => record(id, { size: id, repo_url: 'https://github.com/a/b' });
/** The custom figure would fail on this record. */
const removed = (fields) => ({ ...kept(9), size: 'big', ...fields });

test.each([
  ['by its name', jsonLines([kept(3), removed({ repo: 'shy/one' }), kept(4)])],
  ['by its URL alone', jsonLines([kept(3), kept(4), removed({ repo_url: 'https://github.com/shy/one' })])],
  ['on a line that the scanner rejects', `${jsonLines([kept(3), kept(4)])}{"repo": "a/b", "repo": "shy/one"}\n`],
])('a record is skipped %s, in the one file that has it', async (_, text) => {
  const { root } = dataset([kept(1), kept(2)], CONFIG, { 'more.jsonl': text });
  const counted = async (countOptions) =>
    countCorpus(withoutRemovedRecords(await openDataset({ cwd: root, countOptions })));
  const plain = await counted({ isPlain: true });
  expect(await counted({})).toEqual(plain);
  expect(plain.figures).toMatchObject({ records: 4, projects: 1, custom: { large: { records: 3 } } });
});
