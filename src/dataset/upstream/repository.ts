import { posix } from 'node:path';
import type { GitObject } from '../git/objects.ts';

/**
 * A failure to read from a project's repository. A `transient` one, such as a network error, or a `throttled` one may
 * succeed on a retry, and says nothing about a record.
 */
export class UpstreamError extends Error {
  readonly kind: 'missing' | 'unreachable' | 'transient' | 'throttled' | 'unsupported';

  constructor(kind: UpstreamError['kind'], reason: string) {
    super(reason);
    this.kind = kind;
  }
}

/** Whether an error says that a server cannot do what was asked, so that a plainer request may succeed. */
export function isUnsupported(error: unknown): boolean {
  return error instanceof UpstreamError && error.kind === 'unsupported';
}

/** Thrown when a local clone lacks an object, as a partial clone does. That says nothing about a record. */
export class MissingObject extends UpstreamError {
  constructor(what: string) {
    super('transient', `the clone lacks ${what}`);
  }
}

/**
 * Reads the git objects of a project's repository. Calls made together share one request. Each may throw an
 * `UpstreamError`.
 */
export interface ObjectStore {
  rootTree(commit: string): Promise<GitObject>;
  tree(id: string): Promise<GitObject>;
  blob(id: string): Promise<GitObject>;
}

export interface TreeEntry {
  path: string;
  id: string;
  /** One of `MODES`. */
  mode: number;
  kind: 'file' | 'link' | 'folder' | 'submodule';
}

/** git's modes, with their octal digits read as decimal ones. */
export const MODES = { file: 100644, program: 100755, link: 120000, folder: 40000, submodule: 160000 };
const KINDS: Record<string, TreeEntry['kind']> = { 40000: 'folder', 120000: 'link', 160000: 'submodule' };
const MAX_LINKS = 8;

/**
 * The environment for git commands on a project's repository. It unsets the variables that point into the user's own
 * repository, as they do in a hook, and turns off replacement objects and the user's choice of hash function.
 */
export const UPSTREAM_ENV = {
  GIT_INDEX_FILE: undefined,
  GIT_OBJECT_DIRECTORY: undefined,
  GIT_ALTERNATE_OBJECT_DIRECTORIES: undefined,
  GIT_NAMESPACE: undefined,
  GIT_SHALLOW_FILE: undefined,
  GIT_DEFAULT_HASH: undefined,
  GIT_NO_REPLACE_OBJECTS: '1',
};

/** The options that stop git from fetching an object that a partial clone lacks. */
export const NEVER_FETCH = ['-c', 'protocol.allow=never'];

/** A project's files as they stood at one commit. */
export class Revision {
  readonly #store: ObjectStore;
  readonly #commit: string;
  /** Every lookup starts at the root, so it is parsed once. */
  #root: Promise<TreeEntry[]> | undefined;

  constructor(store: ObjectStore, commit: string) {
    this.#store = store;
    this.#commit = commit;
  }

  /** Lists a folder's entries, or returns an empty list if the path is not a folder. The root is ''. */
  async list(folder: string): Promise<TreeEntry[]> {
    this.#root ??= this.#store.rootTree(this.#commit).then((tree) => parseTree(tree, ''));
    if (folder === '') return this.#root;
    const entry = await this.find(folder);
    return entry?.kind === 'folder' ? parseTree(await this.#store.tree(entry.id), entry.path) : [];
  }

  /** Finds the entry at a path, following symbolic links for as long as they stay inside the tree. */
  async find(path: string, links = 0): Promise<TreeEntry | undefined> {
    const parts = posix.normalize(path).split('/').filter(Boolean);
    let entries = await this.list('');
    for (const [depth, name] of parts.entries()) {
      const entry = entries.find((candidate) => posix.basename(candidate.path) === name);
      if (entry?.kind === 'link') {
        const target = (await this.read(entry)).toString();
        if (links === MAX_LINKS || posix.isAbsolute(target)) return undefined;
        return this.find(posix.join(posix.dirname(entry.path), target, ...parts.slice(depth + 1)), links + 1);
      }
      if (depth === parts.length - 1) return entry;
      if (entry?.kind !== 'folder') return undefined;
      entries = parseTree(await this.#store.tree(entry.id), entry.path);
    }
    return undefined;
  }

  async read({ id }: TreeEntry): Promise<Buffer> {
    return (await this.#store.blob(id)).content;
  }
}

/** Parses a git tree object, in which each entry is `MODE NAME\0` followed by a binary object id. */
export function parseTree({ id, content }: GitObject, folder: string, encoding: BufferEncoding = 'utf8'): TreeEntry[] {
  const entries: TreeEntry[] = [];
  for (let start = 0; start < content.length; ) {
    const space = content.indexOf(32, start);
    const nul = content.indexOf(0, space);
    if (space === -1 || nul === -1) break;
    const end = nul + 1 + id.length / 2;
    const name = content.toString(encoding, space + 1, nul);
    const mode = Number(content.toString('latin1', start, space));
    const kind = KINDS[mode];
    entries.push({
      path: folder === '' ? name : `${folder}/${name}`,
      id: content.toString('hex', nul + 1, end),
      // Old versions of git stored more of a file's permissions than whether its owner can run it.
      mode: kind ? mode : Math.floor(mode / 100) % 2 === 1 ? MODES.program : MODES.file,
      kind: kind ?? 'file',
    });
    start = end;
  }
  return entries;
}
