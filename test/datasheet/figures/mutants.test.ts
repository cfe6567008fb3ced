import { expect, test } from 'vitest';
import { caveatLine, mutantsLine } from '../../support/evidence.ts';
import { dataset, record } from '../../support/folder.ts';

const [part, most, half, untested, unmutated] = ['part', 'most', 'half', 'untested', 'unmutated'].map((id) =>
  record(id, { id, repo: `${id}/lib` }),
);
const mutated = () =>
  dataset([part, most, half, untested, unmutated]).write({
    'mutants.jsonl': [
      mutantsLine(part, ['undone', null], ['undone', 't'], ['operator', 't']),
      mutantsLine(most, ['undone', 't'], ['constant', null], ['return', null]),
      mutantsLine(half, ['undone', 't'], ['constant', null], ['constant']),
      mutantsLine(untested, ['undone']),
    ],
  });
const idsIn = (folder) => folder.read('mutants.jsonl').match(/(?<="id":")\w+/g);

test('without an audit, the page has the score and the flag, and calls no record audited', async () => {
  const folder = mutated();
  await folder.ok('build', '--offline');
  expect(await folder.json('figures')).toMatchObject({
    mutants: { mutated: 3, weak: 2, run: 8, killed: 4, survived: 4, score: 0.5 },
    caveats: null,
  });
  expect(folder.read('DATASHEET.md')).toMatch(
    /tests of 3 of the records.*\n.*4 of 8 mutants.*\*\*50%\*\*.*\n2 records have the flag.*\n.*sample.*equivalent.*\nNot every part/,
  );
  const weak = await folder.json('explain', 'records', '--where', '"weak-tests" in flags');
  expect(weak.records.map(({ id }) => id)).toEqual(['part', 'most']);
});

test('without an audit, `score` has a row that leaves out the records with weak tests', async () => {
  const folder = mutated().write({ solved: 'part\nhalf' });
  const { rows } = await folder.json('score', 'solved');
  expect(rows).toMatchObject([
    { name: 'all', solved: 2, records: 5 },
    { name: 'clean', solved: 1, records: 3 },
  ]);
  expect((await folder.ok('score', 'solved')).stdout).toMatch(
    /only flag is `weak-tests`, which `mutate` looked for in 3 records.*1 of the 3 records not flagged for weak tests/s,
  );
});

test('an audited record with weak tests is not clean', async () => {
  const folder = mutated().write({ 'caveats.jsonl': [caveatLine(part, []), caveatLine(half, [])] });
  await folder.ok('build', '--offline');
  expect((await folder.json('figures')).caveats).toMatchObject({ audited: 2, flagged: 1, clean: 1 });
  expect(folder.read('DATASHEET.md')).toMatch(/\| `weak-tests` .*\| +1 \|/);
  expect((await folder.ok('explain', 'caveats.byFlag.weak-tests')).stdout).toContain('+x = part_0');
});

test('`explain` shows the survivors, and no other mutant', async () => {
  const { stdout } = await mutated().ok('explain', 'mutants.survived');
  expect(stdout.match(/(?<=\+x = ).*/g)).toEqual(['part_0', 'most_1', 'most_2', 'half_1']);
});

test('mutants lapse with their record, and a release keeps their figures', async () => {
  const folder = mutated();
  await folder.ok('release', 'v1', '--offline');
  folder.write({ 'oracles.jsonl': [{ ...part, note: 'edited' }, most, half] });
  const { mutants, releases } = await folder.json('figures');
  expect([mutants.run, releases.v1.mutants.run, releases.v1.mutants.score]).toEqual([5, 8, 0.5]);
});

test('`withhold` and `remove` delete the mutants, even lapsed ones', async () => {
  const folder = mutated().write({ 'oracles.jsonl': [{ ...part, note: 'edited' }, most, half, untested] });
  await folder.ok('withhold', '--project', 'part', '--offline');
  await folder.ok('remove', 'most', '--offline');
  expect(idsIn(folder)).toEqual(['half', 'untested']);
});
