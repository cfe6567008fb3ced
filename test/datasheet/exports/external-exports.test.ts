import { expect, test } from 'vitest';
import { exported } from '../../support/exported.ts';

const FILES = { 'a.jsonl': [{ id: 'a', n: 1, meta: { on: true } }], 'b.jsonl': [{ id: 'b', tags: ['x'] }] };

async function builtWithoutCorpus() {
  const folder = exported(FILES, 'external: true\ncorpus: { train: a.jsonl, test: b.jsonl }');
  await folder.ok('build');
  return folder.delete('a.jsonl').delete('b.jsonl');
}

test('the exports of an absent external corpus keep their types', async () => {
  expect(await (await builtWithoutCorpus()).json('check', '--strict')).toMatchObject({ exit: 0 });
});

test("a lock without the files' contents gives exports with the figure's types", async () => {
  const folder = await builtWithoutCorpus();
  const lock = JSON.parse(folder.read('datasheet.lock.json'));
  for (const file of lock.external.stored) delete file.contents;
  await folder.write({ 'datasheet.lock.json': JSON.stringify(lock) }).ok('build');
  const { field } = JSON.parse(folder.read('croissant.json')).recordSet[0];
  expect(field).toMatchObject([
    { name: 'id', dataType: 'sc:Text' },
    { name: 'n', dataType: 'sc:Float' },
  ]);
  await folder.ok('check');
});
