import type { GitObject } from '../git/objects.ts';
import { memoized } from '../storage/cache/memoized.ts';
import type { ObjectStore } from './repository.ts';

type Read = (name: string) => Promise<GitObject>;

/** The most objects of each kind that are kept. */
const CAPACITY = 256;

/** Wraps a store so that an object which was read lately is not read again. */
export function rememberingStore(store: ObjectStore): ObjectStore {
  return { rootTree: remembering(store.rootTree), tree: remembering(store.tree), blob: remembering(store.blob) };
}

function remembering(read: Read): Read {
  return memoized(read, String, CAPACITY);
}
