import { gzipSync } from 'node:zlib';
import { expect } from 'vitest';
import { dataset, jsonLines } from './folder.ts';
import { bulk } from './measured.ts';

const CONFIG = `corpus: { train: 'train/*', test: test.csv }
sets: { easy: { corpus: easy.jsonl, subset: true } }
promises: { unique: false }
custom: { kinds: { by: record.license, custom: { size: { stats: size(record.id) } } } }
outputs: { charts: true }`;

/** Creates a dataset of several files, in which the records r299, r599 and r5 each occur in two files. */
export const shards = () =>
  dataset([], CONFIG, {
    'train/0.jsonl': bulk(300),
    'train/1 and ü.json': JSON.stringify(bulk(301, 299)),
    'train/2.jsonl.gz': gzipSync(jsonLines(bulk(300, 599))),
    'test.csv': 'id,repo,license\nr5,a/b,MIT\nt1,a/b,MIT\n',
    'easy.jsonl': bulk(2),
  });

/** Returns the files that an ordinary build on one machine writes for `shards()`. */
export async function builtAlone() {
  const folder = shards();
  await folder.ok('build');
  expect(folder.read('datasheet.lock.json')).toContain('"duplicates": 3');
  return folder.contents();
}
