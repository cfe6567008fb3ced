import { expect, test } from 'vitest';
import { build, check, DatasheetError, figures } from '../../src/index.ts';
import { dataset, record } from '../support/folder.ts';

test('build, check and figures are the same calls as the commands', async () => {
  const folder = dataset([record(1)]);
  const cwd = folder.root;
  expect(await figures({ cwd })).toEqual(JSON.parse((await folder.ok('figures', '--json')).stdout));
  expect(await check({ cwd })).toMatchObject({
    ok: false,
    findings: [{ code: 'drift' }, { code: 'drift' }, { code: 'drift' }],
  });
  expect(await build({ cwd })).toMatchObject({
    ok: true,
    written: ['DATASHEET.md', 'ATTRIBUTION.md', 'datasheet.lock.json'],
  });
  expect(await check({ cwd })).toMatchObject({ ok: true, findings: [], changes: [], figures: { records: 1 } });
});

test('a job that cannot be done rejects with the file and the line', async () => {
  const error = await build({ cwd: dataset('\n{').root }).catch((caught) => caught);
  expect(error).toBeInstanceOf(DatasheetError);
  expect(error).toMatchObject({ code: 'bad-input', file: 'oracles.jsonl', line: 2 });
});
