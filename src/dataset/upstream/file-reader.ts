import { LRUCache } from 'lru-cache';
import type { FileChange } from './changes.ts';
import type { GitFolder } from './git-folder.ts';

export interface FileAt {
  /** The id of a commit or of a tree. */
  commit: string;
  path: string;
}

type Contents = Buffer | undefined;

const CACHE_BYTES = 64 * 2 ** 20;
/** What a cached file costs besides its bytes. */
const ENTRY_BYTES = 1024;
/** A line end would end the request, and a replaced byte shows that the path is not the file's own. */
const UNREADABLE_PATH = /[\n\uFFFD]/;

/**
 * Reads the files of commits. One that a known change names is read by its id, which spares git the walk through the
 * commit's folders, and is kept for the other commits that have it.
 */
export class FileReader {
  readonly #git: GitFolder;
  /** For each commit, the changes that lead to it and those that lead from it. */
  readonly #changes = { to: new Map<string, FileChange[]>(), from: new Map<string, FileChange[]>() };
  readonly #cache = new LRUCache<string, Buffer>({
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ length }) => length + ENTRY_BYTES,
  });

  constructor(git: GitFolder) {
    this.#git = git;
  }

  note(parent: string, commit: string, changes: FileChange[]): void {
    this.#changes.to.set(commit, changes);
    this.#changes.from.set(parent, this.#changes.from.get(parent)?.concat(changes) ?? changes);
  }

  async read(files: FileAt[]): Promise<Contents[]> {
    const names = files.map((file) => this.#nameOf(file));
    const found = new Map(names.map((name): [string, Contents] => [name, this.#cache.get(name)]));
    const unread = [...found.keys()].filter((name) => !found.get(name));
    const objects = unread.length > 0 ? await this.#git.objects(unread) : [];
    for (const [index, name] of unread.entries()) {
      const object = objects[index];
      found.set(name, object?.content);
      if (object?.id === name) this.#cache.set(name, object.content);
    }
    return names.map((name) => found.get(name));
  }

  #nameOf({ commit, path }: FileAt): string {
    const name = path.includes('\n') ? '' : `${commit}:${path}`;
    if (UNREADABLE_PATH.test(path)) return name;
    const made = this.#changes.to.get(commit)?.find(({ to }) => to === path);
    return made?.toId ?? this.#changes.from.get(commit)?.find(({ from }) => from === path)?.fromId ?? name;
  }
}
