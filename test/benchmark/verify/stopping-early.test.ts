// A language may stop at a test of `stopAt`, or run on. These tests give both kinds the same made-up outcomes.

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runOtherTests } from '../../../src/benchmark/grade/other-tests.ts';
import { KillingTests } from '../../../src/benchmark/mutate/killing-tests.ts';
import { mutantRunner } from '../../../src/benchmark/mutate/run-mutant.ts';

const IDS = ['a', 'b', 'c', 'd'];
const OUTCOMES = {
  passes: { status: 'passed' },
  fails: { status: 'failed' },
  skips: { status: 'skipped' },
  failsAsExpected: { status: 'failed', isExpected: true },
  lacksProgram: { status: 'not-run' },
};
const selection = { files: ['t'], names: IDS };
const testOf = (id, outcome) => ({ id, file: 't', names: [id], why: '', ...outcome });

/** Faulty code is the name of each test's outcome. On the fix, the `flaky` tests fail under one seed. */
function preparedWith(flaky, stops) {
  const ran = { tests: 0 };
  async function run(code, { names, stopAt = [] }, seed) {
    let stoppedEarly = false;
    const tests = IDS.filter((id) => names.includes(id)).map((id) => {
      if (code === 'fix') return testOf(id, flaky.includes(id) && seed === 3 ? OUTCOMES.fails : OUTCOMES.passes);
      if (stoppedEarly) return testOf(id, { status: 'not-run' });
      ran.tests++;
      const name = code[IDS.indexOf(id)];
      stoppedEarly = stops && stopAt.includes(id) && ['fails', 'lacksProgram'].includes(name);
      return testOf(id, OUTCOMES[name]);
    });
    return { tests, unloaded: new Map(), stoppedEarly, seconds: 1 };
  }
  return { run, ran };
}

async function mutantsWith(mutants, flaky, stops) {
  const prepared = preparedWith(flaky, stops);
  const onFix = await prepared.run('fix', selection);
  const killers = new KillingTests({ fix: { reference: { tree: 'fix' } } }, { prepared, selection });
  const run = mutantRunner({ prepared, fixed: 'fix', selection, tests: onFix.tests, onFix, killers });
  const tried = [];
  for (const tree of mutants) tried.push({ tree, paths: [], outcome: await run({ tree, paths: [] }) });
  await killers.settle(tried, run);
  const outcomes = tried.map(({ outcome }) => ({ status: outcome.status, killer: killers.killerIn(outcome)?.id }));
  return { outcomes, ran: prepared.ran.tests };
}

async function answerWith(answer, flaky, stops) {
  const trees = { fix: { reference: { tree: 'fix' } }, selection: { files: [], names: [] }, passToPass: selection };
  return runOtherTests(trees, { prepared: preparedWith(flaky, stops), required: [] }, answer, 1);
}

const faulty = (...names) => fc.array(fc.constantFrom('passes', 'passes', ...names), { minLength: 4, maxLength: 4 });

test('a mutant is killed by a steady test that fails on it, whether or not a run stops', () =>
  fc.assert(
    fc.asyncProperty(fc.array(faulty(...Object.keys(OUTCOMES))), fc.subarray(IDS), async (mutants, flaky) => {
      const [stopped, whole] = await Promise.all([true, false].map((stops) => mutantsWith(mutants, flaky, stops)));
      expect(stopped.outcomes).toEqual(whole.outcomes);
      for (const [index, { killer }] of stopped.outcomes.entries()) {
        const steady = IDS.filter((id, at) => mutants[index][at] === 'fails' && !flaky.includes(id));
        expect(steady.length > 0 ? steady : [undefined]).toContain(killer);
      }
    }),
  ));

test('a mutant stops at its first failure', async () => {
  const mutant = ['passes', 'fails', 'passes', 'passes'];
  expect(await mutantsWith([mutant, mutant], [], true)).toMatchObject({ ran: 2 + 2 });
});

test('an answer breaks a test, or passes the same ones, whether or not a run stops', () =>
  fc.assert(
    fc.asyncProperty(faulty(...Object.keys(OUTCOMES)), fc.subarray(IDS), async (answer, flaky) => {
      const [stopped, whole] = await Promise.all([true, false].map((stops) => answerWith(answer, flaky, stops)));
      expect(stopped.broken).toEqual(whole.broken);
      if (!whole.broken) expect(stopped.summary).toEqual(whole.summary);
    }),
  ));
