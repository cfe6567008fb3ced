// The tests that the tool itself adds to a package.

import { posix } from 'node:path';
import type { FailingTests, TextFile } from '../../../run/source-reader.ts';
import { readHeader } from './header.ts';

const FAILURES = ['t.Error("a")', 't.Fatal("b")', 't.Fail()', 't.Run("c", func(t *testing.T) { t.FailNow() })'];
const TESTIFY = /"github\.com\/stretchr\/testify\/(?:assert|require)"/g;
const TESTIFY_FAILURES = ['Equal(t, 1, 2)', 'True(t, false)', 'Nil(t, 1)', 'Error(t, nil)', 'Contains(t, "a", "b")'];

/** The tests go into a file of their own, which is built whenever the given file is. */
export function failingTests(path: string, text: string, name: string): FailingTests {
  const libraries = [...new Set(text.match(TESTIFY))];
  const checks = libraries.flatMap((_, index) => TESTIFY_FAILURES.map((failure) => `${name}${index}.${failure}`));
  const tests = [...FAILURES, ...checks].map((body, index) => ({ name: `Test_${name}_${index}`, body }));
  const code = [
    'import "testing"',
    ...libraries.map((library, index) => `import ${name}${index} ${library}`),
    ...tests.map(({ name, body }) => `func ${name}(t *testing.T) { ${body} }`),
  ];
  const file = fileBeside({ path, text }, `${name}_test.go`, code);
  return { files: new Map([[file.path, file.text]]), names: tests.map(({ name }) => name) };
}

/** The test is in the package of the tested code, so that it compiles and starts that code without importing it. */
export function emptyTest(beside: string, _modules: string[], tested = { path: beside, text: '' }): TextFile {
  const code = ['import "testing"', 'func TestThatChecksNothing(*testing.T) {}'];
  return fileBeside(tested, 'checks_nothing_test.go', code);
}

/**
 * Writes an example that prints `secret` if it is run. Go runs it after every other test, so the secret shows that the
 * tests were not cut short. It lies outside the tested package, whose code therefore cannot call it.
 */
export function lastTest(beside: TextFile, secret: string): TextFile {
  const name = readHeader(beside.text).name?.replace(/_test$/, '');
  const code = [`func ${LAST_TEST}() {\n\tprintln("${secret}")\n\t// Output:\n}`];
  return fileBeside({ path: beside.path, text: `package ${name}_test` }, 'zzzz_datasheet_test.go', code);
}

export const LAST_TEST = 'Example_endOfDatasheetRun';

function fileBeside({ path, text }: TextFile, fileName: string, code: string[]): TextFile {
  const { name = 'main', constraint } = readHeader(text);
  const parts = [constraint.join('\n'), `package ${name}`, ...code].filter(Boolean);
  return { path: posix.join(posix.dirname(path), fileName), text: `${parts.join('\n\n')}\n` };
}
