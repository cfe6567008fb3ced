import { join } from 'node:path';
import { Folder } from '../support/folder.ts';

export const FIXTURE = new Folder({}, join(import.meta.dirname, 'b75554e'));

/** The bytes of each file in one of the fixture's folders, by its real name. */
export function releasedFiles(name) {
  const folder = FIXTURE.sub(name);
  return Object.fromEntries(folder.list().map((path) => [path.replace(/(^|\/)dot-/g, '$1.'), folder.bytes(path)]));
}

/** A copy of the released dataset, committed to a new repository. */
export const releasedDataset = () => new Folder(releasedFiles('dataset')).commit();
