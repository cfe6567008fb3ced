import { describe, expect, test } from 'vitest';
import { FIXED, gradingOf, MODULE } from '../../support/answers.ts';
import { canRunTests } from '../../support/python.ts';

const NO_OTHERS = { record: { PASS_TO_PASS: [] } };
const WRONG = { [MODULE]: 'def f():\n    return 0  # later\n' };

describe.runIf(canRunTests)('grade', () => {
  test('reports as the harness does, keeps the output, and is scored', async () => {
    const { folder, predictions, flags } = gradingOf({ a: { [MODULE]: FIXED }, b: WRONG, c: null, d: null }, NO_OTHERS);
    const [a, b, c] = predictions;
    folder.write({ 'answers.jsonl': [{ ...a, model_patch: '' }, { ...a, usage: { tokens: 7 } }, b, c] });
    const { stdout } = await folder.ok('grade', 'answers.jsonl', '--out', 'runs/report.json', ...flags);
    expect(stdout).toMatch(/^resolved +a\nunresolved +b: tests\/test_m.py::test_new fails: assert 0 == 1\nempty +c\n/);

    const report = JSON.parse(folder.read('runs/report.json'));
    expect(report).toMatchObject({
      ...{ schema_version: 2, total_instances: 4, submitted_instances: 3, completed_instances: 2 },
      ...{ resolved_ids: ['a'], unresolved_ids: ['b'], empty_patch_ids: ['c'], incomplete_ids: ['d'], skipped_ids: [] },
    });
    expect(report.results[0]).toMatchObject({ usage: { tokens: 7 }, interpreter: expect.stringMatching(/^Python 3/) });
    expect(folder.read(`${report.results[1].output}/answer.log`)).toContain('assert 0 == 1');
    expect((await folder.json('score', 'runs/report.json')).rows).toMatchObject([{ solved: 1, records: 4 }]);
  });

  test('goes on from the grades that it has, and makes again one that a kill cut short or whose answer changed', async () => {
    const { folder, predictions, grade } = gradingOf({ a: WRONG, b: WRONG, c: WRONG }, NO_OTHERS);
    const first = await grade();
    const [a, b] = first.results.map(({ output }) => output);
    folder.write({ [`${a}/answer.log`]: 'kept', [`${b}/answer.log`]: 'stale', [`${b}/result.json`]: '{"gra' });
    const fixed = predictions[2].model_patch.replace('return 0  #', 'return 1  #');
    folder.write({ 'answers.jsonl': predictions.with(2, { ...predictions[2], model_patch: fixed }) });
    const second = await grade();
    expect([folder.read(`${a}/answer.log`), folder.read(`${b}/answer.log`)]).toEqual([
      'kept',
      expect.stringContaining('assert'),
    ]);
    expect(second).toMatchObject({
      resolved_ids: ['c'],
      unresolved_ids: ['a', 'b'],
      records_digest: first.records_digest,
    });
    expect(second.answers_digest).not.toBe(first.answers_digest);

    await folder.run('remove', 'a/x');
    expect(folder.list().filter((path) => path.startsWith('.grading'))).toEqual([]);
  });

  test('a fault in the answers, or a file in the way of the report, stops it before anything runs', async () => {
    const { folder, predictions, flags } = gradingOf({ a: { [MODULE]: FIXED } });
    const [a] = predictions;
    for (const [second, message] of [
      ['{"instance_id":', /JSON/],
      [JSON.stringify({ ...a, instance_id: 'z' }), /No record has the id "z"/],
      [JSON.stringify({ ...a, model_patch: 'other' }), /another patch at answers.jsonl:1/],
    ]) {
      folder.write({ 'answers.jsonl': `${JSON.stringify(a)}\n${second}\n` });
      expect(await folder.failure('grade', 'answers.jsonl', ...flags)).toMatchObject({
        line: 2,
        message: expect.stringMatching(message),
      });
    }
    folder.write({ 'answers.jsonl': predictions });
    expect(await folder.failure('grade', 'answers.jsonl', '--out', 'oracles.jsonl', ...flags)).toMatchObject({
      code: 'in-the-way',
    });
    expect(folder.list()).toEqual(['answers.jsonl', 'datasheet.yaml', 'oracles.jsonl']);
  });
});
