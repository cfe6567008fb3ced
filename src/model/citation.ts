import { posix } from 'node:path';
import { projectKey } from './project.ts';
import type { Entry } from './record.ts';

/**
 * Where a licence is read: a file in a project at a commit. If `file` is absent, the tool searches for the licence
 * file.
 */
export interface Citation {
  project: string;
  commit: string;
  file?: string;
}

/**
 * `license` is the licence file that was cited or found. `referenced` is a file that it points to. `notice` is a NOTICE
 * or PATENTS file beside it.
 */
export type TextKind = 'license' | 'referenced' | 'notice';

/** A licence or notice file that must be distributed with the code taken from a project. */
export interface LicenseText {
  kind: TextKind;
  /** The file's path in the project's repository. */
  path: string;
  sha256: string;
  bytes: Uint8Array;
}

/**
 * The result of looking for a citation's licence texts. `missing` is permanent; the other failures are worth a retry.
 */
export type TextLookup =
  | { status: 'found'; texts: LicenseText[] }
  | { status: 'missing' | 'unreachable'; reason: string }
  /** `isStoredTextMissing` is true if the index of stored texts lists the citation, but a text's file has been deleted or edited. */
  | { status: 'unfetched'; isStoredTextMissing?: boolean };

/** The commit and the file at which a record's licence is read. */
export function citedBy({ commit, ref, licenseFile }: Entry['role']): Partial<Omit<Citation, 'project'>> {
  return {
    commit: commit?.toLowerCase() ?? ref,
    file: licenseFile && posix.normalize(licenseFile.replaceAll('\\', '/')),
  };
}

export function citationKey({ project, commit, file = '' }: Citation): string {
  return `${projectKey(project)}\0${commit}\0${file}`;
}

/** The key of the citation that a record makes. */
export function citationKeyOf(role: Entry['role']): string {
  const { commit = '', file } = citedBy(role);
  return citationKey({ project: role.project ?? '', commit, file });
}

/** SPDX's word for a licence that could not be determined. */
export const NOASSERTION = 'NOASSERTION';
