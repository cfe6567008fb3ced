// Says why a test failed, and whether that is the code's fault or the machine's.

import { posix } from 'node:path';
import type { Observation, TestOutcome } from '../../../run/environment.ts';
import {
  causeInMessages,
  LACKS_PROGRAM,
  LACKS_SYSTEM_FILE,
  MADE_UP,
  type MachineCause,
  NEEDS_NETWORK,
  NEEDS_REPOSITORY,
  NEEDS_RIGHTS,
  NEEDS_SERVER,
  OUT_OF_MEMORY,
  WAS_KILLED,
} from '../../toolchain/machine-causes.ts';
import { withoutPaths } from '../../toolchain/without-paths.ts';
import { namesOfTest } from '../tests/names.ts';
import type { TestResult } from './events.ts';
import type { TestFile } from './selection.ts';

export const GO_CAUSES: MachineCause[] = [
  [/\blookup \S+ on \S+:53\b|\blookup \S+: no such host/, NEEDS_NETWORK],
  [/^(fatal error|runtime): .*out of memory/, OUT_OF_MEMORY],
  [/\bsignal: killed$/, WAS_KILLED],
];
/** Without the fix, these are as likely to be what a defect leads to. */
const CAUSES_ON_FIX: MachineCause[] = [
  [/executable file not found in \$PATH/, LACKS_PROGRAM],
  [/\bdial \w+ \S+: connect: (connection refused|no such file)/, NEEDS_SERVER],
  [/\b(open|stat|exec) \/(etc|usr|s?bin|opt|sys|run)\b.*: no such file/, LACKS_SYSTEM_FILE],
  [/: operation not permitted/, NEEDS_RIGHTS],
  [/CGO_ENABLED=0|requires cgo/, 'it needs cgo, and so a C compiler'],
  [/not a git repository/, NEEDS_REPOSITORY],
];

/** What `t.Log` and `t.Error` print: a place, and a text whose further lines are indented. */
const MESSAGE = /^( +)(\S+\.go):(\d+): ?(.*(?:\n\1 .*)*)/gm;

export interface FailureContext {
  /** The test's name, with its parents'. */
  name: string;
  file: TestFile;
  isReference: boolean;
  /** The top of the tree, as the test saw it. */
  root: string;
}

export function outcomeOf({ status, output, crash }: TestResult, context: FailureContext): TestOutcome {
  if (status === 'passed') return { status, why: '' };
  const brief = (text: string): string => withoutPaths(text.replace(/\s+/g, ' ').trim(), context.root).slice(0, 300);
  const messages = Array.from(output.matchAll(MESSAGE), ([, , file, line, text = '']) => ({
    file,
    line: Number(line),
    text,
  }));
  if (status === 'skipped') return { status, why: brief(messages.at(-1)?.text ?? '') || 'it skips itself' };

  // Go prints a log and a failure alike, so only the line that printed it tells them apart.
  const [base, lines] = [posix.basename(context.file.path), context.file.text.split('\n')];
  const check = messages.find(({ file, line }) => file !== base || !/\.Logf?\(/.test(lines[line - 1] ?? ''));
  const { said, compared } = readCheck(check?.text ?? /^got:\n[\s\S]*/m.exec(output)?.[0] ?? '');
  const error = crash ? brief(/^(?:panic|fatal error): .*?(?= \[recovered|$)/m.exec(crash)?.[0] ?? '') : null;
  const why = brief(said) || error || (crash === undefined ? 'it fails' : 'the process ended during the test');

  const cause = machineCause(`${output}\n${crash ?? ''}`, context.isReference);
  if (cause) return { status: 'not-run', why: `${cause} (${why})` };
  const line = lineInBody(check ? `${check.file}:${check.line}\n${check.text}` : (crash ?? ''), context);
  const observed: Observation = { line, error: said ? null : error, compared, parameters: {}, variables: {} };
  return { status: 'failed', why, observed };
}

export function machineCause(output: string, isReference: boolean): string | undefined {
  // A check that fails without the fix may quote the very message that the fix is about.
  const isTelling = (line: string): boolean => isReference || (!MADE_UP.test(line) && !/\b(want|expect)/i.test(line));
  return causeInMessages(
    output.split('\n').filter(isTelling),
    isReference ? [...GO_CAUSES, ...CAUSES_ON_FIX] : GO_CAUSES,
  );
}

/** testify and quicktest print labelled reports, and an example prints two outputs. Any other check has only its message. */
function readCheck(text: string): { said: string; compared: string[] } {
  const [, got, want] = /^got:\n([\s\S]*?)\nwant(?: \(unordered\))?:\n([\s\S]*)/.exec(text) ?? [];
  if (got !== undefined && want !== undefined) return { said: text, compared: [want.trim(), got.trim()] };
  const [, report] = /^\s+error:\n([\s\S]*?)\n\s+stack:\n/.exec(text) ?? [];
  if (report !== undefined) {
    const [, actual, expected] = /\n\s+got:\n\s+(.*)\n\s+want:\n\s+(.*)$/.exec(report) ?? [];
    return { said: report, compared: actual && expected ? [expected, actual] : [report.replace(/\s+/g, ' ').trim()] };
  }
  const [, said] = /^\s+Error:\s+([\s\S]*?)(?=^\s+(?:Diff|Test|Messages):|$(?![\s\S]))/m.exec(text) ?? [];
  if (said === undefined || !text.includes('Error Trace:'))
    return { said: text, compared: text ? [text.replace(/\n +/g, '\n').trim()] : [] };
  const values = Array.from(said.matchAll(/^\s+(?:expected|actual|received) *: (.*)/gm), ([, value = '']) => value);
  return { said, compared: values.length === 2 ? values : [said.replace(/\s+/g, ' ').trim()] };
}

/** Finds the first line of the test's own body that a message or a stack names. */
function lineInBody(text: string, { name, file }: FailureContext): number | null {
  const definition = [namesOfTest(name).qualifiedName, name.split('/')[0]]
    .flatMap((wanted) => file.tests.filter(({ qualifiedName }) => qualifiedName === wanted))
    .at(0);
  const places = Array.from(text.matchAll(/([^\s/]+\.go):(\d+)/g), ([, base, line]) => ({ base, line: Number(line) }));
  const isOwn = ({ base, line }: (typeof places)[number]): boolean =>
    base === posix.basename(file.path) &&
    definition !== undefined &&
    definition.first <= line &&
    line <= definition.last;
  return places.find(isOwn)?.line ?? null;
}
