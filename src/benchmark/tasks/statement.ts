// What a task asks for.

import { listed } from '../../dataset/text/phrases.ts';
import type { CitedRecord } from '../audit/cited.ts';
import type { Statement } from '../audit/fairness/statement.ts';
import { moduleFile } from '../languages/module-file.ts';
import type { Reference } from '../run/environment.ts';
import type { CodeUnderTest } from './tests-task.ts';

/** What GitHub adds to the subject of a pull request that it squashes. */
const PULL_REQUEST = /^(.*?) \(#\d+\)(?=\r?\n|$)/;

/**
 * Returns a statement as it is handed out: with the function that it documents, and without the id of the fix's commit or
 * the number of its pull request.
 */
export async function problemStatement(
  { text, functionName }: Statement,
  { role, patchDigest, commits = [] }: CitedRecord,
  { commit, changed, files }: Reference,
): Promise<string> {
  // The commit of a record with a patch is the broken state.
  const fixes = commit && patchDigest === undefined ? [commit.id, ...commits] : [];
  const isFix = (digits: string): boolean => fixes.some((id) => id.startsWith(digits) || digits.startsWith(id));
  const unnumbered = patchDigest === undefined ? text.replace(PULL_REQUEST, '$1') : text;
  const cleaned = unnumbered.replace(/[\da-f]{7,}/gi, (digits) => (isFix(digits.toLowerCase()) ? '[commit]' : digits));
  if (functionName === undefined) return cleaned;
  const file = role.module && (await moduleFile(role.module, changed, async () => files));
  const subject = `${functionName ? `The function ${functionName}` : 'A function'}${file ? ` in ${file}` : ''}`;
  return `${subject} has a defect. This is its documentation:\n\n${cleaned}`;
}

export function testsStatement({ files, functionName }: CodeUnderTest): string {
  return `Write tests for ${functionName ? `the function ${functionName} in ` : ''}${listed(files)}.`;
}

/** The `TASK.md` of a task that asks for a fix. `examples` are commands to show with `run`. */
export function taskPage(statement: string, examples: string[]): string {
  const grading = `Tests that you cannot see must pass. Those that pass now must keep passing, unless they expect the behaviour that you are
asked to change. You may write tests, but your changes to tests, their fixtures and the test framework's settings are discarded.`;
  return page('Change the code in `repo/` so that it solves this problem:', statement, examples, grading);
}

/** The `TASK.md` of a task that asks for tests. */
export function testsPage(statement: string, examples: string[]): string {
  const grading = `Your suite is the tests that you add or change, in new files or in the project's. Those that are there now earn nothing.
Put fixtures, helpers and data among the tests, as in \`tests/\`. Your other changes are discarded.

The suite is run on this code, and on faulty versions of it that you cannot see. It catches a version if a test fails there.
It catches nothing unless it passes on this code every time: one test that fails, or one file that cannot be loaded, is
enough to lose all. Skipped tests and expected failures catch nothing. Test what the code does, and not its text.
The suite's line and branch coverage of the code named above is measured too.`;
  return page(
    'The code in `repo/` works as it should. Add tests that would fail if it did not:',
    statement,
    examples,
    grading,
  );
}

function page(request: string, statement: string, examples: string[], grading: string): string {
  const longestRun = (statement.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  return `# Task

${request}

${fence}text
${statement.trimEnd()}
${fence}

## Running commands

\`./run COMMAND\` runs a command at the top of \`repo/\`, with the project's dependencies. Do not count on a network, or on
keeping any file outside \`repo/\`. Edit files and use git as usual, without \`run\`.

${['ls', ...examples].map((example) => `    ./run ${example}`).join('\n')}

## How the work is graded

Leave your changes in \`repo/\`, committed or not. A new file that git ignores does not count.

${grading}
`;
}
