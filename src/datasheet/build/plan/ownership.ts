import { posix } from 'node:path';
import { MARKER } from '../../../dataset/config/output-files.ts';
import { isScratchPath } from '../../../dataset/config/stored-files.ts';
import type { Source } from '../../../dataset/git/source.ts';
import { readLeniently } from '../../../dataset/git/source.ts';
import { LICENSE_INDEX_FILE, parseIndex } from '../../../dataset/storage/formats/license-index.ts';
import { sha256 } from '../../../dataset/text/digest.ts';
import { digestInName, standardName } from '../../licenses/copy-names.ts';
import { ATTRIBUTES_NAME } from '../../licenses/tree.ts';

/** Who a file or folder belongs to. `free` means that it is absent or empty, so writing there loses nothing. */
type Owner = 'tool' | 'user' | 'free';

const GIT_FILES = [ATTRIBUTES_NAME, '.gitignore'];
const MARKED = new RegExp(`^(<!-- |# |% | *"comment": ")${MARKER}`, 'm');

/**
 * A file is the tool's if it has the generated-file marker. Any line counts, because a merge conflict can push the
 * marker down.
 */
export async function fileOwner(source: Source, path: string): Promise<Owner> {
  const text = await readLeniently(source, path);
  if (MARKED.test(text)) return 'tool';
  return text.trim() === '' ? 'free' : 'user';
}

/**
 * Lists the files in a licence folder that the tool wrote. A copy of a text is known by its name, which has the start
 * of its sha256, so it is recognised even if a merge has dropped it from the index.
 */
export async function writtenLicenseFiles(source: Source, folder: string, paths: string[]): Promise<string[]> {
  const indexFile = posix.join(folder, LICENSE_INDEX_FILE);
  const index = paths.length > 0 ? await source.read(indexFile) : undefined;
  const entries = index && parseIndex(index, indexFile);
  const copies = new Set(entries?.flatMap(({ texts }) => texts.map(({ copy }) => posix.join(folder, copy))));
  const isWritten = async (path: string): Promise<boolean> => {
    if (path === indexFile) return entries !== undefined;
    if (copies.has(path) || path.endsWith(standardName(''))) return true;
    if (GIT_FILES.some((name) => path === posix.join(folder, name))) return (await fileOwner(source, path)) === 'tool';
    const digits = digestInName(path);
    return digits !== undefined && sha256((await source.read(path)) ?? '').startsWith(digits);
  };
  const written = await Promise.all(paths.map(isWritten));
  return paths.filter((_, place) => written[place]);
}

/** A licence folder is the tool's if it has the tool's `.gitattributes` or a valid licence index. */
export async function folderOwner(source: Source, folder: string): Promise<Owner> {
  if ((await fileOwner(source, posix.join(folder, ATTRIBUTES_NAME))) === 'tool') return 'tool';
  const indexFile = posix.join(folder, LICENSE_INDEX_FILE);
  const index = await source.read(indexFile);
  if (index && parseIndex(index, indexFile)) return 'tool';
  const hasFiles = (await source.list(folder)).some(({ path }) => !isScratchPath(path));
  return hasFiles || (await source.read(folder)) ? 'user' : 'free';
}
