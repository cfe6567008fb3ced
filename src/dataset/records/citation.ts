import { posix } from 'node:path';
import { locationsOf } from './locations.ts';
import { projectKey } from './project.ts';
import type { Entry, Role } from './record.ts';

/**
 * Where a licence is read: a file in a project at a commit. If `file` is absent, the tool searches for the licence
 * file.
 */
export interface Citation {
  project: string;
  commit: string;
  file?: string;
  /** Where the record's files are, if it says: see `locationsOf`. The nearest licence file above each one applies. */
  locations?: string[];
}

/** The roles that `citedBy` reads. */
export const CITATION_ROLES: readonly Role[] = [
  'commit',
  'ref',
  'licenseFile',
  'module',
  'paths',
  'patch',
  'testPatch',
  'testFile',
];

/** The commit, the file and the locations at which a record's licence is read. */
export function citedBy(role: Entry['role']): Partial<Omit<Citation, 'project'>> {
  const locations = locationsOf(role);
  return {
    commit: role.commit?.toLowerCase() ?? role.ref,
    file: role.licenseFile && posix.normalize(role.licenseFile.replaceAll('\\', '/')),
    locations: locations.length > 0 ? locations : undefined,
  };
}

export function citationKey({ project, commit, file = '', locations = [] }: Citation): string {
  return [projectKey(project), commit, file, ...locations].join('\0');
}

/** SPDX's word for a licence that could not be determined. */
export const NOASSERTION = 'NOASSERTION';
/** SPDX's word for finding no licence at all. */
export const NO_LICENSE = 'NONE';

/** Whether a result of identifying a licence is a licence, and not one of those two words. */
export function isLicense(identified: string | undefined): identified is string {
  return identified !== undefined && identified !== NOASSERTION && identified !== NO_LICENSE;
}
