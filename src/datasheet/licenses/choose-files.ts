import { posix } from 'node:path';
import type { Citation } from '../../dataset/records/citation.ts';
import { decodeLeniently } from '../../dataset/text/decode.ts';
import { sha256 } from '../../dataset/text/digest.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { distinct } from '../../dataset/text/order.ts';
import { listed, quoted, shellWord } from '../../dataset/text/phrases.ts';
import type { Revision, TreeEntry } from '../../dataset/upstream/repository.ts';
import { hasText, type LicenseText, type TextKind, type TextLookup } from './license-text.ts';
import { folderOf, foldersOf, type Listings } from './record-folders.ts';
import { filePurpose } from './text/file-purpose.ts';
import { isHolderList } from './text/holders.ts';

/**
 * The version of this file's rules for choosing licence files. Raise it when a change would choose other files, so that
 * every entry of the licence index is fetched again.
 */
export const RULES_REVISION = 3;
/**
 * Index entries chosen by this revision or a later one stay in use until they can be fetched again. Revision 1 lacks
 * `PATENTS` files, and revision 2 the licence files of subfolders.
 */
export const OLDEST_USABLE_RULES = 1;

const MAX_BYTES = 4 * 2 ** 20;
const MAX_POINTER_BYTES = 4096;
const LICENSE_NAME = /^([\w.]+[-_])?((un)?licen[cs]es?|copying\d?|copyright)([-_.].*)?$/i;
const CODE_NAME =
  /\.(py[ci]?|[cm]?[jt]s|json|ya?ml|toml|xml|go|rs|rb|sh|java|php|[ch]|cpp|cfg|ini|tm?pl|template|in|png|svg)$/i;
/** Among source files, `license.tsx` or `License.cs` is code, whatever the language. */
const DOCUMENT_NAME = /LICEN[CS]E|COPYING|COPYRIGHT|^[^.]*$|\.(txt|md|markdown|rst|adoc|pdf|rtf)$/;
const LICENSE_FOLDER = /(^|\/)licen[cs]es?$/i;
const NOTICE_NAME = /^(notices?|patents?)(\.(txt|md|rst))?$/i;
const GRANT = /permission\s+(is\s+hereby\s+granted|to\s+use)|redistribution\s+and\s+use|terms\s+and\s+conditions/i;

/** The licence files that apply together to some of a record's files. */
interface LicenseFiles {
  scope?: string;
  files: TreeEntry[];
}

/** Chooses and reads the licence and notice files to ship for a citation. The choice does not depend on the claim. */
export async function resolveTexts(
  revision: Revision,
  citation: Citation,
  listings: Listings = new Map(),
): Promise<TextLookup> {
  const [cited, folders] = await Promise.all([
    citedFiles(revision, citation.file),
    foldersOf(revision, citation, listings),
  ]);
  const nearest = await Promise.all(folders.map((folder) => nearestAbove(revision, folder, citation.file)));
  const nearer = new Map(
    nearest.flatMap((found) => (found ? [[found.files.map(({ path }) => path).join(), found]] : [])),
  );
  const isOverridden = nearer.size > 0 && !nearest.includes(undefined);
  const shipsCited = !isOverridden || citation.file !== undefined;
  if (shipsCited && cited.length === 0) return { status: 'missing', reason: await whyNoFiles(revision, citation) };

  const [own = [], ...others] = await Promise.all(
    [{ files: shipsCited ? cited : [] }, ...nearer.values()].map((each) => readTexts(revision, citation, each)),
  );
  const shipped = own.map((text): LicenseText => (isOverridden ? { ...text, kind: 'notice' } : text));
  const texts = [...others.flat(), ...shipped];
  const notices = await matching(revision, folders.flatMap(withParents), (name) => NOTICE_NAME.test(name));
  const further = notices.filter(({ path }) => !texts.some((text) => text.path === path));
  const read = await Promise.all(further.map((entry) => readText(revision, citation, entry, 'notice')));
  return { status: 'found', texts: [...texts, ...read.filter(hasText)] };
}

function withParents(folder: string): string[] {
  return folder === '' ? [] : [folder, ...withParents(folderOf(folder))];
}

/** Reads licence files, with the files that they point to and the notices that travel with them. */
async function readTexts(
  revision: Revision,
  citation: Citation,
  { scope, files }: LicenseFiles,
): Promise<LicenseText[]> {
  const read = (kind: TextKind, entries: TreeEntry[]): Promise<LicenseText[]> =>
    Promise.all(entries.map(async (entry) => ({ ...(await readText(revision, citation, entry, kind)), scope })));

  const folders = distinct(['', ...files.map(({ path }) => folderOf(path))]);
  const noticeFiles = await matching(revision, folders, (name) => NOTICE_NAME.test(name));
  const [licenses, notices] = await Promise.all([read('license', files), read('notice', noticeFiles)]);
  const named = await read(
    'referenced',
    (await Promise.all(licenses.map((text) => filesNamedBy(revision, text)))).flat(),
  );

  const companions = [
    ...named.filter(({ path, bytes }) => path.split('/').some(isLicenseName) || GRANT.test(decodeLeniently(bytes))),
    ...notices,
  ].filter(hasText);
  const texts = [...licenses, ...companions];
  return texts.filter(({ path }, index) => texts.findIndex((other) => other.path === path) === index);
}

export function isLicenseName(name: string): boolean {
  return LICENSE_NAME.test(name) && !CODE_NAME.test(name);
}

/**
 * Finds the nearest licence files above a folder. Returns undefined if those are the ones that the record cites, or the
 * project's own where it cites none.
 */
async function nearestAbove(revision: Revision, start: string, cited?: string): Promise<LicenseFiles | undefined> {
  // A folder of licences, such as `LICENSES/`, speaks for the folder that it is in.
  const citedFolder = folderOf(cited ?? '').replace(LICENSE_FOLDER, '');
  const files: TreeEntry[] = [];
  // A COPYRIGHT file names holders, and leaves the licence to a folder above.
  const decides = ({ path }: TreeEntry): boolean => filePurpose({ kind: 'license', path }) !== 'credits';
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
  return files.filter(({ path }) => filePurpose({ kind: 'license', path }) !== 'third-party');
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
async function citedFiles(revision: Revision, file?: string): Promise<TreeEntry[]> {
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

/** Looks for licence files at the top of the repository, then in a folder of licences, then in `doc` and `docs`. */
async function discover(revision: Revision): Promise<TreeEntry[]> {
  const atTop = await matching(revision, [''], isLicenseName);
  if (atTop.length > 0) return atTop;
  const folders = (await revision.list('')).filter(({ path }) => isLicenseName(path)).map(({ path }) => path);
  const inFolders = await matching(revision, folders, (name) => !CODE_NAME.test(name));
  return inFolders.length > 0 ? inFolders : matching(revision, ['doc', 'docs'], isLicenseName);
}

/** The file at a path, or the files of the folder at it. */
async function filesAt(revision: Revision, path: string): Promise<TreeEntry[]> {
  const entry = await revision.find(path);
  if (entry?.kind === 'folder') return matching(revision, [entry.path], (name) => !CODE_NAME.test(name));
  return entry?.kind === 'file' ? [entry] : [];
}

async function matching(revision: Revision, folders: string[], test: (name: string) => boolean): Promise<TreeEntry[]> {
  const listed = (await Promise.all(folders.map((folder) => revision.list(folder)))).flat();
  return onlyFiles(
    revision,
    listed.map(({ path }) => path).filter((path) => test(posix.basename(path))),
  );
}

async function onlyFiles(revision: Revision, paths: string[]): Promise<TreeEntry[]> {
  const entries = await Promise.all(distinct(paths).map((path) => revision.find(path)));
  return entries.filter((entry): entry is TreeEntry => entry?.kind === 'file');
}

/**
 * Returns the files that a licence file points to, as in "see LICENSE.APACHE or LICENSE.BSD". Only a short file that
 * grants nothing itself counts as a pointer.
 */
async function filesNamedBy(revision: Revision, { path, bytes }: LicenseText): Promise<TreeEntry[]> {
  const text = bytes.length <= MAX_POINTER_BYTES ? decodeLeniently(bytes) : '';
  if (GRANT.test(text)) return [];
  const words = (text.match(/[\w./+-]+/g) ?? []).map((word) => word.replace(/\.+$/, ''));
  const names = words.filter((word) => /[./]/.test(word) || isLicenseName(word));
  const files = await onlyFiles(
    revision,
    names.flatMap((name) => [posix.join(folderOf(path), name), name]),
  );
  const folders = names.filter((name) => isLicenseName(posix.basename(name)));
  return [...files, ...(await matching(revision, folders, (name) => !CODE_NAME.test(name)))];
}

async function readText(
  revision: Revision,
  { project, commit }: Citation,
  entry: TreeEntry,
  kind: TextKind,
): Promise<LicenseText> {
  const bytes = await revision.read(entry);
  if (bytes.length > MAX_BYTES) {
    const what = `${entry.path} of ${project} at ${commit.slice(0, 7)} is over the limit of 4 MiB for a licence file.`;
    throw new DatasheetError(
      'bad-input',
      `${what} Cite another file, or run \`datasheet withhold --project ${shellWord(project)}\`.`,
    );
  }
  return { kind, path: entry.path, sha256: sha256(bytes), bytes };
}

async function whyNoFiles(revision: Revision, { file }: Citation): Promise<string> {
  if (file === undefined) return 'the commit has no licence file';
  const others = (await revision.list(''))
    .map(({ path }) => path)
    .filter((path) => isLicenseName(path) && path !== file);
  return `the commit has no file ${quoted(file)}${others.length > 0 ? `, though it has ${listed(others, { limit: 3 })}` : ''}`;
}
