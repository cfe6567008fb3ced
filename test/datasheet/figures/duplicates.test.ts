import fc from 'fast-check';
import { expect, test } from 'vitest';
import { packKeys } from '../../../src/dataset/records/key-batch.ts';
import { duplicateCollector } from '../../../src/datasheet/figures/duplicates/collector.ts';
import { dataset, record } from '../../support/folder.ts';

function tallied(...parts) {
  const states = parts.map((records) => {
    const state = duplicateCollector.start();
    for (const { line, ...role } of records) duplicateCollector.add(state, { role }, { file: 'f', line });
    return state;
  });
  const { count, repeats } = duplicateCollector.finish(states.reduce(duplicateCollector.merge));
  return { count, pairs: Array.from(repeats(), ({ first, position }) => [first.line, position.line]) };
}

test('two keys with one hash are not duplicates', () => {
  const keys = Array.from({ length: 300_000 }, (_, number) => `key-${(number * 2654435761).toString(36)}`);
  const { hashes } = packKeys(keys);
  expect(new Set(hashes).size).toBeLessThan(keys.length);
  expect(tallied([...keys, keys[9]].map((id, index) => ({ id, line: index + 1 })))).toEqual({
    count: 1,
    pairs: [[10, 300_001]],
  });
});

test('the count and the lines do not depend on how threads took turns', () => {
  const key = fc.option(fc.constantFrom('a', 'b', 'c', 'd', 'e'), { nil: undefined });
  const records = fc.array(fc.record({ id: key, fingerprint: key, isOurs: fc.boolean() }), { maxLength: 12 });
  fc.assert(
    fc.property(records, (given) => {
      const all = given.map((each, index) => ({ ...each, line: index + 1 }));
      const whole = tallied(all);
      expect(whole.pairs).toHaveLength(whole.count ?? 0);
      expect(
        tallied(
          all.filter(({ isOurs }) => isOurs),
          all.filter(({ isOurs }) => !isOurs).reverse(),
        ),
      ).toEqual(whole);
    }),
  );
});

test('long keys are told apart by their ends, and are shown without an address', async () => {
  const long = (end) => ({ id: `${'p'.repeat(50)} ada.lovelace@python.org ${'q'.repeat(300)}${end}` });
  const { findings } = await dataset([record(1, long(1)), record(2, long(2)), record(3, long(1))]).json('build');
  expect(findings).toMatchObject([{ line: 3, message: expect.stringContaining('[email] qqq') }]);
});

test('a corpus that was appended to itself lists a thousand duplicates, and counts them all', async () => {
  const records = Array.from({ length: 5000 }, (_, id) => record(id));
  const folder = dataset([...records, ...records]);
  const { findings } = await folder.json('build');
  expect(findings).toHaveLength(1001);
  expect(findings.at(-1)).toMatchObject({ line: 6000 });
  expect((await folder.run('build')).stderr).toMatch(/^oracles.jsonl: .*5,000 records repeat/);
  expect((await folder.json('explain', 'duplicates')).records).toHaveLength(5000);
});
