import { expect, test } from 'vitest';
import { dataset, record } from '../../support/folder.ts';

const CONFIG = `corpus: { test: oracles.jsonl, dev: dev.jsonl }
sets:
  lite: { corpus: lite.csv, subset: true }
  more: { corpus: more.jsonl }
`;
const secret = { repo: 'zenith/secret' };

async function committed() {
  const folder = dataset([record(1), record(2), record('Gone', secret)], CONFIG, {
    'dev.jsonl': [record(3)],
    'lite.csv': 'id\nr1\nrGone\n',
    'more.jsonl': [record(4, { note: 'old' }), record('Extra', { repo: 'zenith/extra' })],
  });
  await folder.ok('build');
  return folder.commit();
}

test('a subset that swaps one id is listed', async () => {
  const folder = (await committed()).replace('lite.csv', 'r1', 'r2');
  expect((await folder.ok('diff', 'HEAD')).stdout).toContain(
    '### The set `lite`\n\nStill 2 records: 1 added and 1 removed.\n\nAdded: `r2`.\n\nRemoved: `r1`.\n',
  );
});

test('an edit in a set and a swap between splits are listed, and a new order is not', async () => {
  const folder = (await committed()).replace('more.jsonl', 'old', 'new').write({ 'lite.csv': 'id\nrGone\nr1\n' });
  folder.replace('oracles.jsonl', 'r2', 'r3').replace('dev.jsonl', 'r3', 'r2');
  expect(await folder.json('diff', 'HEAD')).toMatchObject({
    ids: { edited: ['r2', 'r3'] },
    sets: [{ name: 'more', records: { from: 2, to: 2, edited: 1 }, ids: { edited: ['r4'] } }],
  });
});

test('a set that was dropped has lost its records', async () => {
  const folder = (await committed()).replace('datasheet.yaml', / {2}lite.*\n/, '');
  expect((await folder.json('diff', 'HEAD')).sets).toMatchObject([{ name: 'lite', ids: { removed: ['r1', 'rGone'] } }]);
});

test('a takedown is counted in the sets, and not named', async () => {
  const folder = await committed();
  for (const project of ['zenith/secret', 'zenith/extra']) await folder.ok('remove', project);
  const comparison = await folder.json('diff', 'HEAD');
  expect(comparison.sets.map(({ records }) => records.removed)).toEqual([1, 1]);
  expect(JSON.stringify(comparison)).not.toMatch(/zenith|Gone|Extra/);
});
