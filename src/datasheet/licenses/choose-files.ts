import { posix } from 'node:path';
import type { Citation } from '../../dataset/records/citation.ts';
import { decodeLeniently } from '../../dataset/text/decode.ts';
import { sha256 } from '../../dataset/text/digest.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { listed, quoted, shellWord } from '../../dataset/text/phrases.ts';
import type { Revision, TreeEntry } from '../../dataset/upstream/repository.ts';
import {
  citedFiles,
  documentsIn,
  isLicenseName,
  type LicenseFiles,
  matching,
  nearestAbove,
  onlyFiles,
} from './find-files.ts';
import { hasText, type LicenseText, type TextKind, type TextLookup } from './license-text.ts';
import { mavenModules } from './manifests.ts';
import { type LicenseSource, ofNearestPackage } from './package-license.ts';
import { folderOf, foldersOf, type Listings, withParents } from './record-folders.ts';

/**
 * The version of the rules for choosing licence files. Raise it when a change would choose other files, so that
 * every entry of the licence index is fetched again.
 */
export const RULES_REVISION = 4;
/**
 * Index entries chosen by this revision or a later one stay in use until they can be fetched again. Revision 1 lacks
 * `PATENTS` files, and revision 2 the licence files of subfolders.
 */
export const OLDEST_USABLE_RULES = 1;

const MAX_BYTES = 4 * 2 ** 20;
const MAX_POINTER_BYTES = 4096;
const NOTICE_NAME = /^(notices?|patents?)(\.(txt|md|rst))?$/i;
const GRANT = /permission\s+(is\s+hereby\s+granted|to\s+use)|redistribution\s+and\s+use|terms\s+and\s+conditions/i;

/**
 * Chooses and reads the licence and notice files to ship for a citation. The choice does not depend on the claim. If
 * some of the record's files have no licence at all, the result has only notices.
 */
export async function resolveTexts(
  revision: Revision,
  citation: Citation,
  listings: Listings = new Map(),
): Promise<TextLookup> {
  const [files, folders] = await Promise.all([
    citedFiles(revision, citation.file),
    foldersOf(revision, citation, listings),
  ]);
  const isCited = citation.file !== undefined;
  const cited: LicenseSource | undefined = files.length > 0 ? { files } : undefined;
  const reason = cited ? undefined : await whyUnreadable(revision, citation);
  if (reason && isCited) return { status: 'missing', reason };

  const sourceOf = async (folder: string): Promise<LicenseSource | undefined> =>
    (await nearestAbove(revision, folder, citation.file)) ?? cited ?? ofNearestPackage(revision, citation, folder);
  const ofProject = async (): Promise<(LicenseSource | undefined)[]> => {
    const atTop = cited ?? (await sourceOf(''));
    const modules = atTop ? [] : await mavenModules(revision);
    return modules.length > 0 ? Promise.all(modules.map(sourceOf)) : [atTop];
  };
  const sources = await (folders.length > 0 ? Promise.all(folders.map(sourceOf)) : ofProject());
  const isLicensed = !sources.includes(undefined);
  if (reason && !isLicensed) return { status: 'missing', reason };

  const others = sources.flatMap((source) => (source && source !== cited ? source : []));
  const keyOf = ({ files, declarations = [] }: LicenseSource): string =>
    [...files, ...declarations].map(({ path }) => path).join();
  const shipped = [...new Map(others.map((source) => [keyOf(source), source])).values()];
  if (cited && (isCited || sources.includes(cited))) shipped.push(cited);
  const read = shipped.map(async (source): Promise<LicenseText[]> => {
    const texts = await readTexts(revision, citation, source);
    return isLicensed && sources.includes(source)
      ? [...texts, ...(source.declarations ?? [])]
      : texts.map((text) => ({ ...text, kind: 'notice' }));
  });
  const licenseFolders = shipped.flatMap(({ files }) => files.map(({ path }) => folderOf(path)));
  const [texts, notices] = await Promise.all([
    Promise.all(read).then((each) => each.flat()),
    readNotices(revision, citation, [...licenseFolders, '', ...folders.flatMap(withParents)]),
  ]);
  const further = notices.filter(({ path }) => !texts.some((text) => text.path === path));
  return { status: 'found', texts: [...texts, ...further] };
}

/** Reads licence files, with the files that they point to. */
async function readTexts(
  revision: Revision,
  citation: Citation,
  { scope, files }: LicenseFiles,
): Promise<LicenseText[]> {
  const read = (kind: TextKind, entries: TreeEntry[]): Promise<LicenseText[]> =>
    Promise.all(entries.map(async (entry) => ({ ...(await readText(revision, citation, entry, kind)), scope })));

  const licenses = await read('license', files);
  const named = await read(
    'referenced',
    (await Promise.all(licenses.map((text) => filesNamedBy(revision, text)))).flat(),
  );
  const referenced = named.filter(
    ({ path, bytes }) => path.split('/').some(isLicenseName) || GRANT.test(decodeLeniently(bytes)),
  );
  const texts = [...licenses, ...referenced.filter(hasText)];
  return texts.filter(({ path }, index) => texts.findIndex((other) => other.path === path) === index);
}

async function readNotices(revision: Revision, citation: Citation, folders: string[]): Promise<LicenseText[]> {
  const files = await matching(revision, folders, (name) => NOTICE_NAME.test(name));
  return (await Promise.all(files.map((entry) => readText(revision, citation, entry, 'notice')))).filter(hasText);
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
  return [...files, ...(await documentsIn(revision, folders))];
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

/**
 * For a commit in which no licence file was found, says which file should have been there: the cited one, or one behind a
 * broken link or in a submodule. Returns undefined if there is no sign of any.
 */
async function whyUnreadable(revision: Revision, { file }: Citation): Promise<string | undefined> {
  const entries = (await revision.list('')).filter(({ path }) => isLicenseName(path) && path !== file);
  if (file === undefined) {
    const outside = entries.find(({ kind }) => kind === 'link' || kind === 'submodule');
    return outside && `${outside.path} leads to no licence file in the commit`;
  }
  const others = entries.map(({ path }) => path);
  return `the commit has no file ${quoted(file)}${others.length > 0 ? `, though it has ${listed(others, { limit: 3 })}` : ''}`;
}
