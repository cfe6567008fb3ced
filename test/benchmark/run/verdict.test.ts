import fc from 'fast-check';
import { expect, test } from 'vitest';
import { judgeComparison } from '../../../src/benchmark/run/verdict.ts';

const STATUSES = { p: 'passed', f: 'failed', s: 'skipped', n: 'not-run' };

/** Judges tests written as a name and the outcomes before and after the fix: `a:fp` fails, and then passes. */
function judged(text, more = {}, names = undefined) {
  const tests = text.split(' ').map((word, index) => {
    const [name, , before, after] = word;
    const outcome = (letter) => ({ status: STATUSES[letter], why: 'why' });
    return { id: `${name}${index}`, file: 't.py', names: [name], before: outcome(before), after: outcome(after) };
  });
  const listed = names ?? [...new Set(tests.flatMap((each) => each.names))];
  const { verdict, reason } = judgeComparison({ tests, missingFiles: [], ...more }, listed, {
    framework: 'pytest',
    seconds: 5,
  });
  return `${verdict} ${reason}`;
}

test.each([
  ['a:fp b:fp', /^PASS/],
  ['a:fp a:pp a:ss', /^PASS/],
  ['a:fp b:pp', /^FAIL b does not fail on the parent/],
  ['a:nn b:pp', /^FAIL b does not fail on the parent/],
  ['a:sp', /^FAIL a does not fail on the parent/],
  ['a:fp a:ff', /^FAIL a1 fails on the fix/],
  ['a:ff b:nn', /^SKIP b1 cannot run here/],
  ['a:fp b:np', /^SKIP b1 has no result on the parent/],
  ['a:pp a:np', /^SKIP a1 has no result on the parent/],
  ['a:fp b:fs', /^SKIP b1 is skipped/],
  ['a:pp a:ss', /^SKIP a1 is skipped/],
])('%s is %s', (tests, verdict) => expect(judged(tests)).toMatch(verdict));

test('a name that stands for no test, or a run that ends too late, is a SKIP', () => {
  expect(judged('a:fp', {}, ['a', 'b'])).toBe('SKIP pytest did not find b');
  expect(judged('a:fp', { problem: 'u.py cannot be loaded' }, ['a', 'b'])).toBe('SKIP u.py cannot be loaded');
  expect(judged('a:fp', { timedOut: 'after' })).toBe('SKIP the tests ran past 5 s on the fix');
  expect(judged('a:np', { timedOut: 'before' })).toBe('SKIP the tests ran past 5 s on the parent');
});

test('the verdict is PASS exactly if each name has a test that flips, and every test passes or is skipped on the fix', () => {
  const word = fc.stringMatching(/^[ab]:[ffpsn][ppppfsn]$/);
  fc.assert(
    fc.property(fc.array(word, { minLength: 1, maxLength: 4 }), (words) => {
      const holds = words.every((each) => words.includes(`${each[0]}:fp`) && /[ps]$/.test(each));
      expect(judged(words.join(' ')).startsWith('PASS')).toBe(holds);
    }),
    { numRuns: 2000 },
  );
});
