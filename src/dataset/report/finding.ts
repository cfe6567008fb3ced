import type { FindingKind, Violation } from '../promises/promise.ts';
import { ALL_PROMISES, type PromiseCode } from '../promises/table.ts';
import { printable } from '../text/phrases.ts';
import { type Place, withItem } from '../text/position.ts';

/** The findings by their codes, apart from those that promises declare for themselves. */
export const FINDINGS = {
  drift: { severity: 'error', meaning: 'A build would change, add or delete this file.' },
  'license-not-allowed': {
    severity: 'error',
    meaning: "A record's licence is empty, was not found, is not valid SPDX, or is outside the allow-list.",
  },
  'license-missing': { severity: 'error', meaning: 'The cited commit has no licence text that the tool recognises.' },
  'license-mismatch': { severity: 'error', meaning: "The project's text is not the licence that the record claims." },
  'license-modified': {
    severity: 'error',
    meaning: 'A licence file has words beyond the standard text, and is not under `licenses.approved`.',
  },
  'license-unreachable': {
    severity: 'error',
    meaning: 'The repository refuses access, or the mirror lacks it or the commit.',
  },
  'license-unfetched': {
    severity: 'error',
    meaning: 'A licence text is not yet fetched, and this run may not fetch it.',
  },
  'removed-project': {
    severity: 'error',
    meaning: 'A record, or a row of the side table or of an evidence file, is of a project under `removed`.',
  },
  'false-claim': { severity: 'error', meaning: 'The condition of an entry under `claims` no longer holds.' },
  'not-in-corpus': { severity: 'error', meaning: 'A subset has a record that the corpus lacks.' },
  'corpus-not-seen': {
    severity: 'warning',
    meaning: 'An external corpus, or one under `compare`, is absent. This never fails a command, even with `--strict`.',
  },
  'overlap-unchecked': {
    severity: 'warning',
    meaning: 'A corpus under `compare` is absent, and your records have changed.',
  },
  'version-changed': {
    severity: 'warning',
    meaning: "`dataset.version` names a release whose records are not today's.",
  },
  'typed-figure': {
    severity: 'warning',
    meaning: 'Your prose has a typed number, year or table where it could name a figure.',
  },
  'embed-marker': {
    severity: 'warning',
    meaning: 'An inline marker starts a line, or a file under `embed` has no marker.',
  },
  'export-not-loadable': {
    severity: 'warning',
    meaning: 'mlcroissant or `load_dataset` cannot read all of the corpus.',
  },
  'license-mixed': { severity: 'warning', meaning: 'A licence file also mentions a stricter licence.' },
  'license-outside-list': {
    severity: 'warning',
    meaning: 'A licence that the tool identified is outside the default allow-list.',
  },
  'license-header': { severity: 'warning', meaning: "A record's own text carries the header of another licence." },
  'unused-setting': {
    severity: 'warning',
    meaning:
      'An entry under `licenses.approved` or `fields` no longer applies, or your text stands in for an omitted block whose setting is off.',
  },
  'unknown-ids': {
    severity: 'warning',
    meaning: 'The results given to `score` have ids that a takedown may have removed.',
  },
} satisfies Record<string, FindingKind>;

export type Code = keyof typeof FINDINGS | PromiseCode;

const KINDS: Record<Code, FindingKind> = Object.assign({}, FINDINGS, ...ALL_PROMISES.map(({ findings }) => findings));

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
  /** The end of `message`, which says how to rebuild. Set only for the `drift` that a rebuild mends. */
  remedy?: string;
}

export function finding(code: Code, message: string, { file, line, item }: Place): Finding {
  return {
    code,
    severity: KINDS[code].severity,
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
