// Decides whether a test's failure is the code's or the machine's. `runner/python/machine_lacks.py` gathers the clues.

import * as z from 'zod';
import { parseStored } from '../../../dataset/storage/formats/json.ts';
import { listed } from '../../../dataset/text/phrases.ts';
import type { TestOutcome } from '../../run/environment.ts';
import type { Exit } from '../../sandbox/limited-process.ts';

const lackSchema = z.object({
  kind: z.enum([
    'program',
    'library',
    'module',
    'variable',
    'repository',
    'locale',
    'zone',
    'network',
    'server',
    'size',
  ]),
  name: z.string(),
});
type Lack = z.output<typeof lackSchema>;

/** The fields of an event that say why a test failed. */
export const failureSchema = z.object({
  phase: z.string().optional(),
  outcome: z.string().optional(),
  why: z.string().default(''),
  /** The line of each exception that led to the failure. */
  errors: z.array(z.string()).default([]),
  /** What the test asked of the machine and did not get, whether or not an exception came of it. */
  lacks: z.array(lackSchema).default([]),
  /** pytest's explanation, and the end of the test's own output. */
  printed: z.array(z.string()).default([]),
  /** Whether a mock or the test itself raised the error, so that its words say nothing of the machine. */
  isSimulated: z.boolean().optional(),
});
type Failure = z.output<typeof failureSchema>;

export interface FailureContext {
  /** Whether the tree is the fix, where the tests should pass. */
  isReference: boolean;
  /** Whether a top-level module is the project's own, rather than a dependency. */
  isOwnModule(name: string): boolean;
  /** The names of the programs, modules and so on that were missing on the fix too, where the tests still passed. */
  harmlessLacks?: ReadonlySet<string>;
}

/** How the reason starts for a test that tried to reach the network. */
export const NEEDS_NETWORK = 'it needs the network';
export const NETWORK_ERROR =
  /Network is unreachable|name resolution|Name or service not known|nodename nor servname|Failed to establish a new connection|Could not resolve host/;
export const FULL_DISK = /No space left on device|Disk quota exceeded|database or disk is full/;

const DISK_IS_FULL = 'the disk is full';
const FILE_TOO_LARGE = 'it met the limit on the size of a file';
const WAS_KILLED = 'the system killed a process, as it does when memory runs out';

const LACKS: Record<Lack['kind'], (name: string) => string> = {
  program: (name) => `a program is missing for \`${name}\``,
  library: (name) => `the library ${name} is missing`,
  module: (name) => `the module ${name} is not installed`,
  variable: (name) => `the environment variable ${name} is not set`,
  repository: (command) => `\`${command}\` needs a git repository, which the checkout is not`,
  locale: (name) => `the locale ${name} is missing`,
  zone: (name) => `the time zone ${name} is missing`,
  network: () => NEEDS_NETWORK,
  size: () => FILE_TOO_LARGE,
  server: (port) => `it needs a server on port ${port}`,
};

const SYSTEM_PATH = String.raw`b?['"]/(etc|usr|s?bin|lib\w*|opt|srv|sys|proc|dev|run|var/(?!tmp\b)\w+)\b`;
const MESSAGES: [RegExp, string][] = [
  [NETWORK_ERROR, NEEDS_NETWORK],
  [FULL_DISK, DISK_IS_FULL],
  [/File too large|File size limit exceeded|SIGXFSZ|exit status (-25|153)\b/, FILE_TOO_LARGE],
  [
    /MemoryError\b|Cannot allocate memory|bad_alloc|memory exhausted|memory allocation .*failed/,
    'it met the limit on memory',
  ],
  [/SIGKILL|exit status -9\b/, WAS_KILLED],
  [/Too many open files|can't start new thread/, 'it met the limit on open files or threads'],
  [/Read-only file system|Invalid cross-device link|AF_UNIX path too long/, 'the sandbox does not allow it'],
  [new RegExp(`\\] Operation not permitted|Permission denied: (${SYSTEM_PATH}|'/[^/]+')`), 'it needs more rights'],
  [new RegExp(`No such file or directory: ${SYSTEM_PATH}`), 'a file of the system is missing'],
  [/sh: .*: (command )?not found$|cannot open shared object file/, 'a program or a library is missing'],
  [/no display name|(could not|couldn't|cannot|unable to) (connect to|open) (X )?display/i, 'it needs a display'],
  [/ZoneInfoNotFoundError/, 'time zone data is missing'],
];
/** On the fix, this may be an assertion that the file exists. On the parent, it is as likely a wrong result. */
const SYSTEM_FILE_CHECK = new RegExp(
  String.raw`where False = .*(exists|is_?file|is_?dir).*${SYSTEM_PATH}|where .* = PosixPath\(${SYSTEM_PATH}.*\.(exists|is_file|is_dir)`,
);
/** A name that a test made up so that every machine lacks it. */
const MADE_UP = /(non|not|n.?t).?exist|no[-_]?such|not.?a.?real|invalid(?! cross)|bogus/i;
const ASSERTION = /^(AssertionError\b|assert |Failed: )/;
/** How the sandbox reports SIGKILL. */
const KILLED = 137;
const NEEDS_PACKAGE =
  /\b(DistributionNotFound|PackageNotFoundError)\b|^fixture '.*' not found|async def functions are not natively supported/;
const FAILED_IMPORT = /^(\w+\.)*(ModuleNotFoundError|ImportError)\b/;
const MISSING_MODULE = /^(?:ModuleNotFoundError|ImportError): No module named '?(\w+)/;

/** A failure counts only if the project's code caused it. One that the environment caused means the test has not run. */
export function failureOutcome(failure: Failure, unknownMarks: string[], context: FailureContext): TestOutcome {
  const { phase, why } = failure;
  const machine = machineCause(failure, context);
  if (machine) return { status: 'not-run', why: `${machine} (${why})` };
  if (NEEDS_PACKAGE.test(why)) return { status: 'not-run', why };
  if (!context.isReference) {
    const [, missing] = MISSING_MODULE.exec(why) ?? [];
    return { status: missing === undefined || context.isOwnModule(missing) ? 'failed' : 'not-run', why };
  }
  if (FAILED_IMPORT.test(why) || (phase !== 'call' && phase !== 'subtest')) return { status: 'not-run', why };
  if (unknownMarks.length === 0) return { status: 'failed', why };
  return { status: 'not-run', why: `it fails, and no plugin here knows its mark ${listed(unknownMarks)} (${why})` };
}

/** Finds a lack or a limit of the machine in the lines that a program printed. */
export function causeInMessages(lines: string[]): string | undefined {
  return MESSAGES.find(([pattern]) => lines.some((line) => pattern.test(line)))?.[1];
}

/** Finds a lack or a limit of the machine that may have made any test of a run fail, or have ended the run. */
export function causeOfRun({ exitCode, exceeded, wasDiskFull, output }: Exit): string | undefined {
  if (wasDiskFull) return DISK_IS_FULL;
  if (exitCode === 0 || exceeded) return undefined;
  if (exitCode === KILLED) return WAS_KILLED;
  // Native code that cannot allocate memory says so, and aborts.
  return causeInMessages(output.split('\n'));
}

/** Lists what the tests that passed were lacking, from a run's events. */
export function harmlessLacks(lines: string): string[] {
  const events = lines.split('\n').flatMap((line) => failureSchema.safeParse(parseStored(line)).data ?? []);
  const passed = events.filter(({ phase, outcome }) => phase === 'call' && outcome === 'passed');
  return passed.flatMap(({ lacks }) => lacks.map(({ name }) => name));
}

function machineCause(
  { why, errors, lacks, printed, isSimulated }: Failure,
  context: FailureContext,
): string | undefined {
  const raised = [why, ...errors].filter((line) => !ASSERTION.test(line));
  // If the tests pass on the fix without something, its absence explains a failure only where the error names it.
  const isHarmless = ({ name }: Lack): boolean =>
    !context.isReference && !!context.harmlessLacks?.has(name) && !raised.some((line) => line.includes(name));
  // A missing module of the project's own is the code's fault. So is a missing variable that the fix does not need.
  const isOfCode = ({ kind, name }: Lack): boolean =>
    kind === 'module' ? context.isOwnModule(name) : kind === 'variable' && !context.isReference;
  const lack = lacks.findLast((each) => !MADE_UP.test(each.name) && !isHarmless(each) && !isOfCode(each));
  if (lack) return LACKS[lack.kind](lack.name);
  if (isSimulated && !context.isReference) return undefined;
  if (context.isReference && printed.some((line) => SYSTEM_FILE_CHECK.test(line)))
    return 'a file of the system is missing';
  // An assertion that fails on the parent may quote the very message that the fix is about.
  const said = context.isReference
    ? [why, ...errors, ...printed]
    : [...raised, ...printed.filter((line) => !line.startsWith('E '))];
  return causeInMessages(said.filter((line) => NETWORK_ERROR.test(line) || !MADE_UP.test(line)));
}
