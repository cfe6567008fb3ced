import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, expect, test } from 'vitest';
import { readPredictions } from '../../../src/benchmark/grade/read-predictions.ts';
import { workTree } from '../../../src/dataset/git/work-tree.ts';

const root = mkdtempSync(join(tmpdir(), 'predictions-'));
afterAll(() => rmSync(root, { recursive: true }));

function read(name, contents) {
  writeFileSync(join(root, name), contents);
  return readPredictions(workTree(root), name);
}

const PATCH = '\n--- a/é.py\r\n+++ b/é.py\r\n@@ -1 +1 @@\r\n-a\r\n+b \r\n';
const A = { instance_id: 'a', model_name_or_path: 'm', model_patch: PATCH, usage: { cost: 0.5 } };
const B = { instance_id: 'b', model_patch: null };
const lines = (...predictions) => predictions.map((one) => `${JSON.stringify(one)}\n`).join('');
const pretty = (value) => JSON.stringify(value, null, 2);

test.each([
  ['lines.jsonl', lines(A, B), [1, 2]],
  ['lines.json', `\uFEFF${lines(A, B).replaceAll('\n', '\r\n\r\n')}`, [1, 3]],
  ['lines.gz', gzipSync(lines(A, B)), [1, 2]],
  ['array.jsonl', pretty([A, B]), [2, 10]],
  ['keyed.txt', pretty({ a: A, b: B }), [2, 10]],
  ['keyed.jsonl.gz', gzipSync(JSON.stringify({ a: { ...A, instance_id: undefined }, b: { model_patch: '' } })), [1, 1]],
  ['from-jq', `${pretty(A)}\n${pretty(B)}\n`, [1, 9]],
])('%s is read by its contents, and a patch keeps its bytes', async (file, contents, [first, second]) => {
  expect(await read(file, contents)).toMatchObject([
    { id: 'a', patch: PATCH, model: 'm', usage: { cost: 0.5 }, position: { file, line: first } },
    { id: 'b', patch: '', model: undefined, usage: undefined, position: { file, line: second } },
  ]);
});

test.each([lines(A), pretty(A), pretty([A]), pretty({ a: A })])('a file may hold one prediction: %#', async (text) => {
  expect(await read('one.json', text)).toMatchObject([{ id: 'a', patch: PATCH }]);
});

test('repeats and comments stay, and blank text is no patch', async () => {
  const patches = [' \n', '# No change', PATCH];
  const found = await read('run.jsonl', lines(...patches.map((model_patch) => ({ instance_id: 7, model_patch }))));
  expect(found.map(({ id, patch }) => [id, patch])).toEqual([
    ['7', ''],
    ['7', '# No change'],
    ['7', PATCH],
  ]);
  const keyed = await read(
    'run.json',
    '{ "b": { "model_patch": "x" }, "1": { "model_patch": "y" }, "b": { "model_patch": "z" } }',
  );
  expect(keyed.map(({ id, patch }) => id + patch)).toEqual(['bx', '1y', 'bz']);
});

test('the path may be absolute', async () => {
  await read('far.jsonl', lines(A));
  expect(await readPredictions(workTree(join(root, 'dataset')), join(root, 'far.jsonl'))).toMatchObject([{ id: 'a' }]);
});

test.each([
  [`${lines(A)}{"instance_id": "b", "model_pa`, 2, /JSON/],
  [`{"instance_id": "b", "model_pa\n${lines(A)}`, 1, /JSON/],
  [lines(A, { model_patch: 'x' }), 2, /has no id/],
  [lines({ model_patch: 'x' }), 1, /has no id/],
  [lines(A, { instance_id: ' ', model_patch: 'x' }), 2, /has no id/],
  [lines(A, { instance_id: 'b', patch: 'x' }), 2, /"b" has no `model_patch`/],
  [lines(A, { instance_id: 'b', model_patch: ['x'] }), 2, /not text/],
  [pretty({ a: A, c: B }), 10, /under the key "c" is for "b"/],
  [pretty({ a: A, b: 'diff' }), 10, /object/],
  ['', 1, /no prediction/],
  ['[]', 1, /no prediction/],
  ['{}', 1, /no prediction/],
])('bad input is refused at its line: %#', async (text, line, message) => {
  await expect(read('bad.jsonl', text)).rejects.toMatchObject({
    code: 'bad-input',
    file: 'bad.jsonl',
    line,
    message: expect.stringMatching(message),
  });
});
