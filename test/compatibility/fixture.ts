import { join } from 'node:path';
import { Folder } from '../support/folder.ts';

export const FIXTURE = new Folder({}, join(import.meta.dirname, 'b75554e'));
export const MINED_FIXTURE = new Folder({}, join(import.meta.dirname, 'aaec436'));

/** The bytes of each file in one of a fixture's folders, by its real name. */
export function releasedFiles(name, fixture = FIXTURE) {
  const folder = fixture.sub(name);
  return Object.fromEntries(folder.list().map((path) => [path.replace(/(^|\/)dot-/g, '$1.'), folder.bytes(path)]));
}

/** A copy of the released dataset, committed to a new repository. */
export const releasedDataset = () => new Folder(releasedFiles('dataset')).commit();
