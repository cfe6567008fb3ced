// Finds licence files in a commit by their names and folders. A change here may need a new `RULES_REVISION`.

import { posix } from 'node:path';
import { decodeLeniently } from '../../dataset/text/decode.ts';
import { distinct } from '../../dataset/text/order.ts';
import type { Revision, TreeEntry } from '../../dataset/upstream/repository.ts';
import { folderOf } from './record-folders.ts';
import { parseExpression } from './spdx.ts';
import { type FilePurpose, filePurpose } from './text/file-purpose.ts';
import { isHolderList } from './text/holders.ts';

const LICENSE_NAME = /^([\w.]+[-_])?((un)?licen[cs]es?|copying\d?|copyright)([-_.].*)?$/i;
const CODE_NAME =
  /\.(py[ci]?|[cm]?[jt]s|json|ya?ml|toml|xml|go|rs|rb|sh|java|php|[ch]|cpp|cfg|ini|tm?pl|template|in|png|svg)$/i;
/** Among source files, `license.tsx` or `License.cs` is code, whatever the language. */
const DOCUMENT_NAME = /LICEN[CS]E|COPYING|COPYRIGHT|^[^.]*$|\.(txt|md|markdown|rst|adoc|pdf|rtf)$/;
export const LICENSE_FOLDER = /(^|\/)licen[cs]es?$/i;
const RESOURCE_ROOTS = ['', 'src', 'src/main', 'resources', 'src/resources', 'src/main/resources', 'src/main/webapp'];
const RESOURCE_FOLDERS = [
  ...RESOURCE_ROOTS.map((root) => posix.join(root, 'META-INF')),
  'src/main/resources',
  'src',
  'legal',
  '.github',
];

/** The licence files that apply together to some of a record's files. */
export interface LicenseFiles {
  scope?: string;
  files: TreeEntry[];
}

export function isLicenseName(name: string): boolean {
  return LICENSE_NAME.test(name) && !CODE_NAME.test(name);
}

/**
 * Finds the nearest licence files above a folder. Returns undefined if those are the ones that the record cites, or the
 * project's own where it cites none.
 */
export async function nearestAbove(
  revision: Revision,
  start: string,
  cited?: string,
): Promise<LicenseFiles | undefined> {
  // A folder of licences, such as `LICENSES/`, speaks for the folder that it is in.
  const citedFolder = folderOf(cited ?? '').replace(LICENSE_FOLDER, '');
  const files: TreeEntry[] = [];
  // A COPYRIGHT file names holders, and leaves the licence to a folder above.
  const decides = (file: TreeEntry): boolean => purposeOf(file) !== 'credits';
  for (let scope = start; scope !== citedFolder; scope = folderOf(scope)) {
    files.push(...(await withoutBareHeaders(revision, await matching(revision, [scope], statesFolderLicense))));
    if (!files.some(decides)) files.push(...(await inLicenseFolder(revision, scope)));
    if (files.some(decides)) return { scope, files };
    if (scope === '') break;
  }
  return files.length > 0 ? { scope: start, files: [...(await citedFiles(revision, cited)), ...files] } : undefined;
}

/** Lists the documents in the `LICENSES/` of a subfolder. A folder of that name that has code is a package instead. */
async function inLicenseFolder(revision: Revision, scope: string): Promise<TreeEntry[]> {
  const folders = (await revision.list(scope)).map(({ path }) => path).filter((path) => LICENSE_FOLDER.test(path));
  const files = await matching(revision, folders, (name) => !name.startsWith('.'));
  if (files.some(({ path }) => CODE_NAME.test(path))) return [];
  return files.filter((file) => purposeOf(file) !== 'third-party');
}

/** Leaves out a header for source files, such as `license_header.txt`, if it only names holders. */
async function withoutBareHeaders(revision: Revision, files: TreeEntry[]): Promise<TreeEntry[]> {
  const isBare = async (file: TreeEntry): Promise<boolean> =>
    /header|template/i.test(posix.basename(file.path)) && isHolderList(decodeLeniently(await revision.read(file)));
  const bare = await Promise.all(files.map(isBare));
  return files.filter((_, index) => !bare[index]);
}

function statesFolderLicense(name: string): boolean {
  const isDocument = isLicenseName(name.replace(/^EULA\b/i, 'LICENSE')) && DOCUMENT_NAME.test(name);
  return isDocument && filePurpose({ kind: 'license', path: name }) !== 'third-party';
}

/** Finds the files that a record cites, or the project's own if it cites none. */
export async function citedFiles(revision: Revision, file?: string): Promise<TreeEntry[]> {
  if (file === undefined) return discover(revision);
  const cited = await filesAt(revision, file);
  const isOther = (path: string): boolean => filePurpose({ kind: 'license', path }) === 'other';
  if (cited.length === 0 || isOther(file)) return cited;
  // A file such as LICENSE-ADDENDUM may add terms to the cited one.
  return [
    ...cited,
    ...(await matching(revision, [folderOf(file)], (name) => statesFolderLicense(name) && isOther(name))),
  ];
}

/**
 * Looks for licence files at the top of the repository, then in a folder of licences, then in `doc` and `docs`. A place
 * that has only other people's licences is passed over.
 */
async function discover(revision: Revision): Promise<TreeEntry[]> {
  const atTop = await matching(revision, [''], isLicenseName);
  if (atTop.some((file) => purposeOf(file) !== 'third-party')) return atTop;
  const folders = (await revision.list(''))
    .filter((entry) => isLicenseName(entry.path) && purposeOf(entry) !== 'third-party')
    .map(({ path }) => path);
  const inFolders = await documentsIn(revision, folders);
  if (inFolders.some(isNamedAsOwn)) return [...inFolders, ...atTop];
  const inDocs = await matching(revision, ['doc', 'docs'], isLicenseName);
  return inDocs.some(isNamedAsOwn) ? [...inDocs, ...atTop] : [];
}

/** Whether a file is named like `LICENSE` or `Python-2.0.txt`, and not after a library, as `jquery.txt` is. */
function isNamedAsOwn(file: TreeEntry): boolean {
  const isSpdxId = parseExpression(posix.basename(file.path, '.txt')) !== undefined;
  return isSpdxId || !['other', 'third-party'].includes(purposeOf(file));
}

/**
 * Looks for the licence files of the package in `scope` among its resources. Build tools put dependencies' licences
 * there too, so a folder counts only if it has a file named plainly `LICENSE` or `COPYING`.
 */
export async function amongResources(revision: Revision, scope: string): Promise<TreeEntry[]> {
  for (const folder of RESOURCE_FOLDERS) {
    const files = await matching(revision, [posix.join(scope, folder)], statesFolderLicense);
    if (files.some((file) => purposeOf(file) === 'main')) return files;
  }
  return [];
}

function purposeOf({ path }: TreeEntry): FilePurpose {
  return filePurpose({ kind: 'license', path });
}

export function documentsIn(revision: Revision, folders: string[]): Promise<TreeEntry[]> {
  return matching(revision, folders, (name) => !CODE_NAME.test(name));
}

/** The file at a path, or the files of the folder at it. */
async function filesAt(revision: Revision, path: string): Promise<TreeEntry[]> {
  const entry = await revision.find(path);
  if (entry?.kind === 'folder') return documentsIn(revision, [entry.path]);
  return entry?.kind === 'file' ? [entry] : [];
}

export async function matching(
  revision: Revision,
  folders: string[],
  test: (name: string) => boolean,
): Promise<TreeEntry[]> {
  const listed = (await Promise.all(folders.map((folder) => revision.list(folder)))).flat();
  return onlyFiles(
    revision,
    listed.map(({ path }) => path).filter((path) => test(posix.basename(path))),
  );
}

export async function onlyFiles(revision: Revision, paths: string[]): Promise<TreeEntry[]> {
  const entries = await Promise.all(distinct(paths).map((path) => revision.find(path)));
  return entries.filter((entry): entry is TreeEntry => entry?.kind === 'file');
}
