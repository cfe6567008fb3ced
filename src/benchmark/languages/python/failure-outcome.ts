// Decides whether a test's failure is the code's or the machine's. `runner/python/machine_lacks.py` gathers the clues.

import * as z from 'zod';
import { parseStored } from '../../../dataset/storage/formats/json.ts';
import { listed } from '../../../dataset/text/phrases.ts';
import type { TestOutcome } from '../../run/environment.ts';
import {
  causeInMessages,
  FILE_TOO_LARGE,
  LACKS_SYSTEM_FILE,
  MADE_UP,
  type MachineCause,
  NEEDS_NETWORK,
  NEEDS_RIGHTS,
  NO_NETWORK,
  OUT_OF_HANDLES,
  OUT_OF_MEMORY,
} from '../toolchain/machine-causes.ts';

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

export const NETWORK_ERROR = new RegExp(`${NO_NETWORK.source}|Failed to establish a new connection`);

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
export const PYTHON_CAUSES: MachineCause[] = [
  [NETWORK_ERROR, NEEDS_NETWORK],
  [/MemoryError\b/, OUT_OF_MEMORY],
  [/can't start new thread/, OUT_OF_HANDLES],
  [new RegExp(`\\] Operation not permitted|Permission denied: (${SYSTEM_PATH}|'/[^/]+')`), NEEDS_RIGHTS],
  [new RegExp(`No such file or directory: ${SYSTEM_PATH}`), LACKS_SYSTEM_FILE],
  [/ZoneInfoNotFoundError/, 'time zone data is missing'],
];
/** On the fix, this may be an assertion that the file exists. On the parent, it is as likely a wrong result. */
const SYSTEM_FILE_CHECK = new RegExp(
  String.raw`where False = .*(exists|is_?file|is_?dir).*${SYSTEM_PATH}|where .* = PosixPath\(${SYSTEM_PATH}.*\.(exists|is_file|is_dir)`,
);
const ASSERTION = /^(AssertionError\b|assert |Failed: )/;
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
  if (context.isReference && printed.some((line) => SYSTEM_FILE_CHECK.test(line))) return LACKS_SYSTEM_FILE;
  // An assertion that fails on the parent may quote the very message that the fix is about.
  const said = context.isReference
    ? [why, ...errors, ...printed]
    : [...raised, ...printed.filter((line) => !line.startsWith('E '))];
  return causeInMessages(
    said.filter((line) => NETWORK_ERROR.test(line) || !MADE_UP.test(line)),
    PYTHON_CAUSES,
  );
}
