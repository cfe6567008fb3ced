import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { canRunTests, datasetOf } from '../support/python.ts';

function example() {
  const folder = datasetOf([]).delete('oracles.jsonl');
  cpSync('examples/seeded-bugs', folder.root, { recursive: true });
  return folder;
}

const rowsOf = (folder, file) => folder.read(file).trim().split('\n').map(JSON.parse);

test("the example's datasheet is current, and each of its records has a verdict and mutants", async () => {
  const folder = example();
  await folder.ok('check', '--strict');
  const { records, verdicts } = JSON.parse(folder.read('datasheet.lock.json')).figures;
  expect(verdicts).toMatchObject({ verified: records, failed: 0 });
  const digestsIn = (file) => rowsOf(folder, file).map(({ digest }) => digest);
  expect(digestsIn('mutants.jsonl')).toEqual(digestsIn('verdicts.jsonl'));
});

test.skipIf(!canRunTests)("the example's stored verdicts are what its tests give", async () => {
  const folder = example();
  const brief = ({ id, verdict, reason }) => `${id} ${verdict} ${reason}`;
  const { results } = await folder.json('verify', '--offline');
  expect(results.map(brief).sort()).toEqual(rowsOf(folder, 'verdicts.jsonl').map(brief).sort());
});

test.skipIf(!canRunTests)("the example's stored mutants are what mutate gives, with tests and without", async () => {
  const folder = example();
  const ids = ['durations-2', 'token-bucket-1'];
  const stored = rowsOf(folder, 'mutants.jsonl').filter(({ id }) => ids.includes(id));
  await folder.delete('mutants.jsonl').ok('mutate', ...ids.flatMap((id) => ['--id', id]), '--offline');
  expect(stored).toHaveLength(2);
  expect(rowsOf(folder, 'mutants.jsonl')).toEqual(stored);
});

test.skipIf(!canRunTests)('a split of the example is handed out, graded and scored', async () => {
  const folder = example();
  await folder.ok('tasks', 'work', '--where', 'split == "dev"', '--offline');
  const tasks = rowsOf(folder, 'work/tasks.jsonl');
  expect(tasks.map(({ instance_id }) => instance_id)).toEqual(['durations-1', 'recent-cache-1', 'recent-cache-2']);
  const repo = `work/${tasks[0].folder}/repo`;
  expect(folder.sub(repo).list()).toEqual(['durations.py']);

  folder.replace(`${repo}/durations.py`, 're.match', 're.fullmatch');
  await folder.ok('grade', 'work', '--out', 'work/report.json', '--offline');
  const { stdout } = await folder.ok('score', 'work/report.json');
  // The split's fourth record has no tests, so no fix for it was handed out.
  expect(stdout).toMatch(/^all +1 +3 .* 1$/m);
});

test.skipIf(!canRunTests)('a suite is graded for a record of the example that has no tests', async () => {
  const folder = example();
  const model_patch = `--- /dev/null
+++ b/test_refusal.py
@@ -0,0 +1,5 @@
+from token_bucket import TokenBucket
+
+def test_a_refusal_earns_nothing():
+    bucket = TokenBucket(2, per_second=1)
+    assert bucket.take(0, 2) and not bucket.take(1, 2) and not bucket.take(1, 2)
`;
  folder.write({ 'answers.jsonl': [{ instance_id: 'token-bucket-2', model_patch }] });
  const { stdout } = await folder.ok('grade', 'answers.jsonl', '--kind', 'tests', '--offline');
  expect(stdout).toMatch(/^resolved +token-bucket-2 \(kills [1-9]/);
});
