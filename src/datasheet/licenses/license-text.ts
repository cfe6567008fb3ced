import { decodeLeniently } from '../../dataset/text/decode.ts';

/**
 * `license` is the licence file that was cited or found. `referenced` is a file that it points to. `notice` is a NOTICE
 * or PATENTS file beside it, or a cited licence file that a nearer one overrides. A notice gives no licence. `declaration` is
 * what a manifest says of the licence, where there is no licence file.
 */
export type TextKind = 'license' | 'referenced' | 'notice' | 'declaration';

/** A licence or notice file that must be distributed with the code taken from a project. */
export interface LicenseText {
  kind: TextKind;
  /** The file's path in the project's repository. */
  path: string;
  /** The subfolder whose licence the file states, if that is nearer to a record's file than the project's own. */
  scope?: string;
  sha256: string;
  bytes: Uint8Array;
}

/**
 * The result of looking for a citation's licence texts. `missing` is permanent; the other failures are worth a retry.
 * A commit that was read and has no licence is `found`, with no texts but notices.
 */
export type TextLookup =
  | { status: 'found'; texts: LicenseText[] }
  | { status: 'missing' | 'unreachable'; reason: string }
  /** `isStoredTextMissing` is true if the index of stored texts lists the citation, but a text's file has been deleted or edited. */
  | { status: 'unfetched'; isStoredTextMissing?: boolean };

export function hasText({ bytes }: LicenseText): boolean {
  return decodeLeniently(bytes).trim() !== '';
}

export function statesLicense({ kind }: Pick<LicenseText, 'kind'>): boolean {
  return kind !== 'notice';
}
