// Decides whether a test's failure is the code's or the machine's.

import type { TestOutcome } from '../../../run/environment.ts';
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
} from '../../toolchain/machine-causes.ts';
import { NEEDS_BROWSER } from './choose.ts';

export interface Failure {
  why: string;
  /** The message of the error that led to this one. */
  cause: string;
  /** Whether the test's own check failed, and no code threw. */
  isCheck: boolean;
  /** Whether it came before or after the test's own function: in a hook, or while its file was loaded. */
  isOutside: boolean;
  /** Whether any test of its process tried to reach the network. */
  triedNetwork: boolean;
  /** Why the project's build failed before the tests, if it did. */
  buildFailure?: string;
}

export const MACHINE_CAUSES: MachineCause[] = [
  [/\b(ENOTFOUND|EAI_AGAIN|ENETUNREACH|EHOSTUNREACH)\b/, NEEDS_NETWORK],
  [/heap out of memory|\bENOMEM\b/, OUT_OF_MEMORY],
  [/\bspawn(Sync)? \S+ ENOENT/, LACKS_PROGRAM],
  [/\bENOENT: .* '\/(etc|usr|opt|sys|proc)\//, LACKS_SYSTEM_FILE],
  [/\blisten EACCES|\bEPERM: /, NEEDS_RIGHTS],
  [/browserType\.launch|Could not find (Chrom|browser|expected browser)|Failed to launch the browser/, NEEDS_BROWSER],
];
/** On the fix, these tell of the machine. Without the fix, they may be the defect. */
const CAUSES_ON_FIX: MachineCause[] = [
  [/^ReferenceError: (window|document|navigator|self|XMLHttpRequest) is not defined/, NEEDS_BROWSER],
  [/\bECONNREFUSED\b/, NEEDS_SERVER],
  [/not a git repository/, NEEDS_REPOSITORY],
  [
    /\b(timeout of \d+ ?ms exceeded|exceeded timeout of|timed out (in|after) \d+|not invoked within .*timeout)/i,
    'it met its own time limit',
  ],
];
/** The words of Node and of the usual compilers for a file that they refuse. Babel's start with the file's path. */
const COMPILE_ERROR =
  /^SyntaxError(?!.*JSON)|^(\w*Error: )?\/\S+\.[cm]?[jt]sx?: |Transform failed|Parse failure|PARSE_ERROR|Failed to parse source|\bTS\d{4,5}:|Unable to compile TypeScript/;
const MISSING_MODULE =
  /(?:Cannot find (?:module|package|dependency)|Failed to (?:resolve import|load url|resolve entry for package)) ['"]?([^'"\s]+)/;

/** A failure counts only if the project's code caused it. One that the environment caused means the test has not run. */
export function failureOutcome(
  { why, cause, isCheck, isOutside, triedNetwork, buildFailure }: Failure,
  isReference: boolean,
): TestOutcome {
  // A check that fails on the parent may quote the very message that the fix is about.
  const said = isCheck && !isReference ? [] : [why, cause].filter((line) => !MADE_UP.test(line));
  const machine =
    causeInMessages(said, isReference ? [...MACHINE_CAUSES, ...CAUSES_ON_FIX] : MACHINE_CAUSES) ??
    (isReference && triedNetwork && NEEDS_NETWORK);
  if (machine) return { status: 'not-run', why: `${machine} (${why})` };
  const [, missing] = MISSING_MODULE.exec(said.join('\n')) ?? [];
  if (missing && buildFailure && !isReference) return { status: 'failed', why: buildFailure, isCompileError: true };
  // The fix may add one of the project's own files, which are named by a path.
  const lacksPackage = missing !== undefined && !/^([./#~]|@\/|file:)/.test(missing);
  const hasNotRun = isReference ? isOutside || missing !== undefined : lacksPackage;
  if (hasNotRun) return { status: 'not-run', why };
  return { status: 'failed', why, ...(isOutside && COMPILE_ERROR.test(why) && { isCompileError: true }) };
}
