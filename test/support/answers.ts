import { existsSync } from 'node:fs';
import { createTwoFilesPatch } from 'diff';
import { datasetOf, FLIPS, fixRecord, plainPython, returning, testFile } from './python.ts';
import { Upstream } from './upstream.ts';

export const MODULE = 'lib/pkg/m.py';
export const FIXED = returning(1)[MODULE];
export const OLD_TESTS = testFile({ old: 'assert f() < 5' });

/** A patch that gives these files these texts. `before` has the project's files, and a null text deletes one. */
export function patchOf(before, files) {
  return Object.entries(files)
    .map(([path, text]) =>
      createTwoFilesPatch(
        path in before ? `a/${path}` : '/dev/null',
        text === null ? '/dev/null' : `b/${path}`,
        before[path] ?? '',
        text ?? '',
      ),
    )
    .map((patch) => patch.replace(/^=+\n/, ''))
    .join('');
}

let python: string | undefined;

/**
 * A project with one fix, whose test is `test_new`, and a record of that fix for each answer. An answer is the files
 * that it changes, or the text of a patch. `patched` has the files that the answers start from, if not the broken ones.
 */
export function gradingOf(answers, { files = {}, added = {}, record = {}, patched = {} } = {}) {
  const upstream = new Upstream();
  const before = { ...returning(0), 'tests/test_m.py': OLD_TESTS, ...files };
  const tests = { 'tests/test_m.py': `${before['tests/test_m.py']}def test_new():\n    ${FLIPS}\n`, ...added };
  const fix = fixRecord(upstream, 'x', ['tests/test_m.py::test_new'], tests, before);
  const folder = datasetOf(Object.keys(answers).map((id) => ({ ...fix, id, ...record })));
  const predictions = Object.entries(answers).map(([id, answer]) => ({
    instance_id: id,
    model_name_or_path: 'model',
    model_patch: answer === null || typeof answer === 'string' ? answer : patchOf({ ...before, ...patched }, answer),
  }));
  // A Python's folder is deleted after the test file that made it.
  if (!python || !existsSync(python)) python = plainPython().command;
  const flags = ['--python', python, '--no-install', ...upstream.flags];
  folder.write({ 'answers.jsonl': predictions });
  return { folder, predictions, flags, grade: (...more) => folder.json('grade', 'answers.jsonl', ...flags, ...more) };
}

/** Each result of `grade --json` as one line, by its id. */
export const gradesOf = ({ results }) =>
  Object.fromEntries(results.map(({ id, grade, reason }) => [id, `${grade}: ${reason}`]));
