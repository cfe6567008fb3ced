import { posix } from 'node:path';
import { ATTRIBUTES_NAME } from '../licenses/tree.ts';
import { MARKER } from '../model/plan.ts';
import type { Source } from '../source/source.ts';
import { readLeniently } from '../source/source.ts';
import { INDEX_NAME, parseIndex } from '../stored/license-index.ts';

/** `free`: nothing there would be lost. */
export type Owner = 'tool' | 'user' | 'free';

const MARKED = new RegExp(`^(<!-- |# | *"comment": ")${MARKER}`, 'm');

/** The marker may be on any line, since a merge conflict can push it down. */
export async function fileOwner(source: Source, path: string): Promise<Owner> {
  const text = await readLeniently(source, path);
  return MARKED.test(text) ? 'tool' : text.trim() === '' ? 'free' : 'user';
}

export async function folderOwner(source: Source, folder: string): Promise<Owner> {
  if ((await fileOwner(source, posix.join(folder, ATTRIBUTES_NAME))) === 'tool') return 'tool';
  const indexFile = posix.join(folder, INDEX_NAME);
  const index = await source.read(indexFile);
  if (index && parseIndex(index, indexFile)) return 'tool';
  return (await source.list(folder)).length > 0 || (await source.read(folder)) ? 'user' : 'free';
}
