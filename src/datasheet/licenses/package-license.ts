// Finds the licence of code that has no licence file above it: among its package's resources, or in a manifest.

import { posix } from 'node:path';
import type { Citation } from '../../dataset/records/citation.ts';
import { sha256 } from '../../dataset/text/digest.ts';
import type { Revision, TreeEntry } from '../../dataset/upstream/repository.ts';
import { declarationText, declaredLicense } from './declarations.ts';
import { amongResources, type LicenseFiles, onlyFiles } from './find-files.ts';
import type { LicenseText } from './license-text.ts';
import { readManifests } from './manifests.ts';
import { withParents } from './record-folders.ts';
import { idsIn } from './spdx.ts';
import { VAGUE } from './text/notices.ts';
import { LicenseReader } from './text/reader.ts';

/** Licence files or, where a package has none, what its manifests declare. */
export interface LicenseSource extends LicenseFiles {
  declarations?: LicenseText[];
}

let sharedReader: Promise<LicenseReader> | undefined;

/** Looks in the folder `start`, and then in each folder above it. */
export async function ofNearestPackage(
  revision: Revision,
  { project }: Citation,
  start: string,
): Promise<LicenseSource | undefined> {
  for (const folder of [...withParents(start), '']) {
    const scope = folder === '' ? undefined : folder;
    const [resources, manifests] = await Promise.all([
      amongResources(revision, folder),
      readManifests(revision, folder),
    ]);
    const paths = manifests.flatMap(({ licenses }) =>
      (licenses ?? []).flatMap(({ file }) => (file ? posix.join(folder, file) : [])),
    );
    const named = await onlyFiles(revision, paths);
    if (named.length > 0) return { scope, files: named };
    const declarations = manifests.map((manifest) => ({ ...declarationText(project, manifest), scope }));
    if (resources.length > 0 && !(await areOfDependency(revision, resources, declarations)))
      return { scope, files: resources };
    if (declarations.length > 0) return { scope, files: [], declarations };
  }
  return undefined;
}

/** A licence file among the resources is taken for a dependency's if the manifest clearly declares another licence. */
async function areOfDependency(revision: Revision, files: TreeEntry[], declarations: LicenseText[]): Promise<boolean> {
  const declared = declaredLicense(declarations, new Map());
  if (!declared) return false;
  sharedReader ??= LicenseReader.load();
  const reader = await sharedReader;
  const readings = await Promise.all(
    files.map(async (file) => {
      const bytes = await revision.read(file);
      return reader.read({ kind: 'license', path: file.path, sha256: sha256(bytes), bytes });
    }),
  );
  // A file with terms that the tool does not know may be the project's own, so someone must read it.
  const ids = readings.flatMap(({ own }) => own).filter((id) => id !== VAGUE);
  return ids.length > 0 && !ids.some((id) => idsIn(declared).includes(id));
}
