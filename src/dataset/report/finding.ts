import type { Violation } from '../promises/promise.ts';
import type { PromiseCode } from '../promises/table.ts';
import { ALL_PROMISES } from '../promises/table.ts';
import { printable } from '../text/phrases.ts';
import { type Place, withItem } from '../text/position.ts';

/** The severity of each finding code, apart from the codes that promises declare for themselves. */
const CODES = {
  drift: 'error',
  'license-not-allowed': 'error',
  'license-missing': 'error',
  'license-mismatch': 'error',
  'license-modified': 'error',
  'license-unreachable': 'error',
  'license-unfetched': 'error',
  'removed-project': 'error',
  'false-claim': 'error',
  'not-in-corpus': 'error',
  'corpus-not-seen': 'warning',
  'overlap-unchecked': 'warning',
  'version-changed': 'warning',
  'unknown-ids': 'warning',
  'typed-figure': 'warning',
  'embed-marker': 'warning',
  'export-not-loadable': 'warning',
  'license-mixed': 'warning',
  'license-outside-list': 'warning',
  'license-header': 'warning',
  'unused-setting': 'warning',
} as const;

export type Code = keyof typeof CODES | PromiseCode;

const SEVERITIES: Record<Code, Finding['severity']> = Object.assign(
  {},
  CODES,
  ...ALL_PROMISES.map(({ codes }) => codes),
);

/** One line of a diff. `line` is in the file as it is now; an added line has none. */
export interface DiffLine {
  sign: '-' | '+' | '…';
  text: string;
  line?: number;
}

/** Something wrong with the dataset. Any error makes the command exit 1. */
export interface Finding extends Omit<Place, 'item'> {
  code: Code;
  severity: 'error' | 'warning';
  /** What is wrong, and the command or edit that fixes it. */
  message: string;
  /** The first lines of the diff that a build would make. Set only for the code `drift`. */
  diff?: DiffLine[];
}

export function finding(code: Code, message: string, { file, line, item }: Place): Finding {
  return {
    code,
    severity: SEVERITIES[code],
    message: printable(withItem(message, { item })),
    ...(file !== undefined && { file }),
    ...(line !== undefined && { line }),
  };
}

export function violationFinding({ code, message, place }: Violation<PromiseCode>): Finding {
  return finding(code, message, place);
}

/**
 * Whether the findings let a command pass. Errors fail, and with `strict` so do warnings. `corpus-not-seen` never
 * fails, since an external corpus is meant to be absent in CI.
 */
export function isPassing(findings: readonly Finding[], strict = false): boolean {
  return findings.every(({ code, severity }) => severity === 'warning' && (!strict || code === 'corpus-not-seen'));
}
