import { memoized } from '../storage/cache/memoized.ts';
import type { CommitChanges } from './changes.ts';
import type { History } from './history.ts';

/** One file's content on the mainline, from the position `from` up to and including `to`. */
export interface FileVersion {
  commit: string;
  path: string;
  from: number;
  to: number;
  /** The file's path at the position after `to`. Absent if it is deleted there, or the mainline ends. */
  nextPath?: string;
  /** The version at that path, once it has been asked for. */
  next?: FileVersion;
}

/**
 * The states that the default branch has been in: its tip and that commit's first parents. A position counts them from
 * the oldest.
 */
export class Mainline {
  readonly #history: History;
  readonly #parents: Map<string, string[]>;
  readonly #commits: string[] = [];
  readonly #arrivals = new Map<string, number>();
  #changes = new Map<string, CommitChanges>();

  /** `parents` is the `graph` of the head, and of any other commit that will be asked about. */
  constructor(history: History, head: string, parents: Map<string, string[]>) {
    this.#history = history;
    this.#parents = parents;
    for (let id: string | undefined = head; id !== undefined; id = parents.get(id)?.[0]) this.#commits.push(id);
    for (const [position, commit] of this.#commits.reverse().entries()) {
      const arrived = new Set([commit]);
      for (const id of arrived) {
        this.#arrivals.set(id, position);
        for (const parent of parents.get(id) ?? []) if (!this.#arrivals.has(parent)) arrived.add(parent);
      }
    }
  }

  at(position: number): string {
    return this.#commits[position] ?? '';
  }

  /** The position at which the branch first contained a commit, if it does. */
  arrivalOf(commit: string): number | undefined {
    return this.#arrivals.get(commit);
  }

  /** Whether a commit is itself on the mainline, rather than merged into it. */
  has(commit: string): boolean {
    return this.#commits[this.arrivalOf(commit) ?? -1] === commit;
  }

  /** The position of a commit, or that at which its own branch left the mainline. */
  forkOf(commit: string): number {
    let id: string | undefined = commit;
    while (id !== undefined && !this.has(id)) id = this.#parents.get(id)?.[0];
    return this.arrivalOf(id ?? '') ?? 0;
  }

  /** Lists the files that a commit of the mainline added or changed, once `versionsSince` has read that far back. */
  pathsWrittenBy(commit: string): string[] {
    return this.#changes.get(commit)?.files?.flatMap(({ to }) => to ?? []) ?? [];
  }

  /**
   * Returns a function that lists a file's versions from a position on, through its renames, until it is deleted.
   * Lists that have the same version share its object.
   */
  async versionsSince(earliest: number): Promise<(path: string, start: number) => FileVersion[]> {
    const later = this.#commits.slice(earliest + 1);
    this.#changes = await this.#history.changes(later.map((id) => ({ id, parents: this.#parents.get(id) ?? [] })));
    const edits = new Map<string, { position: number; to?: string }[]>();
    for (const [index, id] of later.entries()) {
      const { files = [] }: CommitChanges = this.#changes.get(id) ?? {};
      for (const { from = '', to } of files) {
        if (!edits.has(from)) edits.set(from, []);
        edits.get(from)?.push({ position: earliest + 1 + index, to });
      }
    }
    const versionAt = memoized(
      (path: string, from: number): FileVersion => {
        const edit = edits.get(path)?.find(({ position }) => position > from);
        const to = (edit?.position ?? this.#commits.length) - 1;
        return { commit: this.at(from), path, from, to, nextPath: edit?.to };
      },
      (path, from) => `${from} ${path}`,
    );
    return (path, start) => {
      let version = versionAt(path, start);
      const versions = [version];
      while (version.nextPath !== undefined) {
        version.next ??= versionAt(version.nextPath, version.to + 1);
        version = version.next;
        versions.push(version);
      }
      return versions;
    };
  }
}
