// Writes what a failing statement did, as comments under it.

import { posix } from 'node:path';
import type { FailedCase } from '../../run/source-reader.ts';
import type { FailingTest } from './failing-test.ts';
import type { Check, TestSyntax } from './test-syntax.ts';
import { cleanValue } from './values.ts';

const MAX_OTHER_CASES = 8;
/** How many characters are shown before the first in which two long values differ. */
const CONTEXT = 40;

/** `check` is the assertion that failed, if one did. `where` says when the failure came, if not at the line above. */
export function outcomeLines(
  { syntax, text }: FailingTest,
  cases: FailedCase[],
  check: Check | undefined,
  where = '',
): string[] {
  const [first, ...others] = new Set(cases.map((failed) => outcomeOf(failed, check, syntax, text)));
  return [
    `// Actual${where}: ${first}`,
    ...others.slice(0, MAX_OTHER_CASES).map((each) => `// In another case: ${each}`),
  ];
}

function outcomeOf(failed: FailedCase, check: Check | undefined, syntax: TestSyntax, testText: string): string {
  const clean = (value: string): string => cleanValue(value, testText, (text) => withoutTest(text, failed.id));
  if (failed.error) return `${syntax.raises} ${clean(failed.error).replace(/^panic: /, '')}`;
  const values = fromDifference(failed.compared).map(clean);
  const [actual, expected] = syntax.firstCompared === 'actual' ? values : values.reverse();
  if (check?.expected === 'no error' && actual && expected === 'undefined')
    return `${syntax.raises} ${actual.replace(/ at .*/, '')}`;
  if (actual === undefined || expected === undefined || check?.otherwise) {
    const message = clean(failed.why).replace(/^\w*Error(?: \[\w+\])?: /, '');
    // A message that the test spells out whole says nothing of what happened, and may describe the fix.
    const isNews = message !== '' && !testText.includes(message.replace(/: got .*/, ''));
    return isNews ? `the check reports: ${message}` : (check?.otherwise ?? 'another value');
  }
  const isWritten = (value: string): boolean => withoutLayout(value) === withoutLayout(check?.expected ?? '');
  if (isWritten(expected)) return actual;
  return isWritten(actual) ? expected : `${actual}, and not ${expected}`;
}

/** Leaves out the start of two values, if they agree for so long that shortening them would hide how they differ. */
function fromDifference(values: string[]): string[] {
  const [first = '', second = ''] = values;
  let same = 0;
  while (same < first.length && first[same] === second[same]) same++;
  return values.map((value) => (same > 4 * CONTEXT ? `…${value.slice(same - CONTEXT).toWellFormed()}` : value));
}

/** Takes a test's file and its name out of a message. */
function withoutTest(message: string, id: string): string {
  const [path = '', name = ''] = id.split(/::(.*)/s);
  const literal = (text: string): string => text.replace(/\W/g, '\\$&');
  const place = new RegExp(String.raw`[\w./-]*${literal(posix.basename(path))}(:\d+)*:? ?`, 'g');
  const rest = message.replace(place, '');
  // A short title may be a word of the value too.
  const [outer = ''] = name.split('/');
  return /^\w+$/.test(outer) && /[a-z][A-Z_]/.test(outer)
    ? rest.replaceAll(name, '<test>').replaceAll(outer, '<test>')
    : rest;
}

function withoutLayout(code: string): string {
  return code.replace(/,\s*(?=[\]}])|[\s'"`]/g, '');
}
