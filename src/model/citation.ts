import { posix } from 'node:path';
import { projectKey } from './project.ts';
import type { Entry } from './record.ts';

/** Where a licence is read: a file in a project at a commit. With no file, it is looked for. */
export interface Citation {
  project: string;
  commit: string;
  file?: string;
}

/** `license` was cited or found; it may point to others (`referenced`), and a `notice` (NOTICE or PATENTS) may lie beside it. */
export type TextKind = 'license' | 'referenced' | 'notice';

/** A file that travels with a citation's code. */
export interface LicenseText {
  kind: TextKind;
  /** In the project's repository. */
  path: string;
  sha256: string;
  bytes: Uint8Array;
}

/** What came of looking for a citation's texts. Only `missing` is for good. */
export type TextLookup =
  | { status: 'found'; texts: LicenseText[] }
  | { status: 'missing' | 'unreachable'; reason: string }
  /** `isLost`: the index has the citation, but a text's file is gone or edited. */
  | { status: 'unfetched'; isLost?: boolean };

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
