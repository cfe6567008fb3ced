import { posix } from 'node:path';
import { ATTRIBUTES_NAME } from '../licenses/tree.ts';
import { MARKER } from '../model/plan.ts';
import type { Source } from '../source/source.ts';
import { readLeniently } from '../source/source.ts';
import { LICENSE_INDEX_FILE, parseIndex } from '../stored/license-index.ts';

/** Who a file or folder belongs to. `free` means that it is absent or empty, so writing there loses nothing. */
type Owner = 'tool' | 'user' | 'free';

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

/** A licence folder is the tool's if it has the tool's `.gitattributes` or a valid licence index. */
export async function folderOwner(source: Source, folder: string): Promise<Owner> {
  if ((await fileOwner(source, posix.join(folder, ATTRIBUTES_NAME))) === 'tool') return 'tool';
  const indexFile = posix.join(folder, LICENSE_INDEX_FILE);
  const index = await source.read(indexFile);
  if (index && parseIndex(index, indexFile)) return 'tool';
  return (await source.list(folder)).length > 0 || (await source.read(folder)) ? 'user' : 'free';
}
