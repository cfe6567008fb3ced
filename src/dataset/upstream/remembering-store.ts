import type { GitObject } from '../git/objects.ts';
import type { ObjectStore } from './repository.ts';

type Read = (name: string) => Promise<GitObject>;

/** The most objects of each kind that are kept. */
const CAPACITY = 256;

/** Wraps a store so that an object which was read lately is not read again. */
export function rememberingStore(store: ObjectStore): ObjectStore {
  return { rootTree: remembering(store.rootTree), tree: remembering(store.tree), blob: remembering(store.blob) };
}

function remembering(read: Read): Read {
  const objects = new Map<string, Promise<GitObject>>();
  return (name) => {
    const known = objects.get(name);
    if (known) return known;
    if (objects.size === CAPACITY) objects.clear();
    const object = read(name);
    objects.set(name, object);
    return object;
  };
}
