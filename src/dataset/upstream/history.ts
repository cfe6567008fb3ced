import { existsSync, mkdirSync, mkdtempSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { batched, type GitObject } from '../git/objects.ts';
import { nameRedactor } from './author-names.ts';
import { CACHED_HEAD, cachedClonePath, updateCachedClone } from './cached-clones.ts';
import { type CommitChanges, readChanges } from './changes.ts';
import { createScratchRepository, initBare } from './empty-repository.ts';
import { type FileAt, FileReader } from './file-reader.ts';
import { GitFolder } from './git-folder.ts';
import { localStore } from './local-store.ts';
import type { Redactor } from './message.ts';
import { findMirror } from './mirror.ts';
import type { Origin } from './origin.ts';
import { Remote } from './remote.ts';
import { type ObjectStore, UpstreamError } from './repository.ts';
import { TreeEditor } from './tree-editor.ts';
import { fromRaw, TreeReader } from './tree-reader.ts';
import { type TreeWriter, treeWriter } from './tree-writer.ts';
import { fetchUrl } from './url.ts';

export interface Commit {
  id: string;
  parents: string[];
  /** The author time and the committer time, in seconds since the epoch. */
  times: number[];
  /** The committer time in ISO 8601, in the committer's own zone. */
  committedAt: string;
  /** The author time in ISO 8601, in the author's own zone. */
  authoredAt: string;
  message: string;
}

export interface LoggedCommit {
  id: string;
  /** The paths that the commit added, changed or deleted. A renamed file is deleted and added. */
  changes: NonNullable<CommitChanges['files']>;
}

/** The id of the tree without files, which git knows in every SHA-1 repository. */
export const EMPTY_TREE = '4b825dc642cb6eb9a060e54bf8d69288fbee4904';

/** A history that can also make new trees and check them out. `History.withScratch` returns one. */
export type ScratchHistory = History & TreeWriter;

/** Reads a project's full git history from a local clone. Each `tree` is the id of a commit or of a tree. */
export class History {
  readonly #git: GitFolder;
  readonly #head: string;
  readonly #files: FileReader;
  readonly #object: (name: string) => Promise<GitObject | undefined>;
  readonly #decodedMessage: (id: string) => Promise<string>;
  readonly #trees = new TreeReader((name) => this.#object(name));
  /** The changes that `log` has read, by the ids of the parent and the commit. */
  readonly #logged = new Map<string, LoggedCommit['changes']>();
  #lastGraph: { tip?: string; parents: Map<string, string[]> } | undefined;
  #nameRedactor: Promise<Redactor> | undefined;

  /** `extraObjects` is a folder of git objects to read besides the clone's own. */
  constructor(gitDir: string, head = 'HEAD', extraObjects?: string) {
    // The variable is a list, in which a path that has a colon must be quoted.
    this.#git = new GitFolder(resolve(gitDir), {
      GIT_ALTERNATE_OBJECT_DIRECTORIES: extraObjects && JSON.stringify(extraObjects),
    });
    this.#head = head;
    this.#files = new FileReader(this.#git);
    this.#object = batched((names) => this.#git.objects(names));
    this.#decodedMessage = batched(async (ids) => {
      const messages = await this.#format('%B', ['--no-walk', '--stdin'], `${ids.join('\n')}\n`);
      return ids.map((id) => messages.get(id) ?? '');
    });
  }

  /** Opens the cached clone of a URL. With a `remote`, first creates the clone or fetches what is new. */
  static async cached(url: string, commits: string[], remote?: Remote): Promise<History> {
    const gitDir = cachedClonePath(url);
    const history = new History(gitDir, CACHED_HEAD);
    if (remote) await updateCachedClone(url, remote, commits);
    else if (!existsSync(gitDir) || !(await history.head()))
      throw new UpstreamError('transient', 'it is not in the cache, and this run is offline');
    return history;
  }

  /** Opens a project's clone in the mirror, or else its cached clone, which it updates unless the command is offline. */
  static async open(origin: Origin, commits: string[]): Promise<History> {
    const { mirror, config, offline, retries, githubToken } = origin;
    if (mirror) return new History(findMirror(mirror, origin.project));
    const url = fetchUrl(origin, config);
    return History.cached(
      url,
      commits,
      offline ? undefined : new Remote(url, config.licenses.timeout, retries, githubToken),
    );
  }

  /** Makes a history without commits under `folder`, for code that comes from no project. Start from `EMPTY_TREE`. */
  static async empty(folder: string): Promise<ScratchHistory> {
    const gitDir = mkdtempSync(resolve(folder, 'empty-'));
    await initBare(gitDir, 'sha1');
    return new History(gitDir).withScratch(folder);
  }

  /** The clone's objects, for reading its licences. */
  get store(): ObjectStore {
    return localStore(this.#git.path, 'the clone', (names) => this.#git.askRunningGit(names));
  }

  /** The tip of the default branch. */
  head(): Promise<Commit | undefined> {
    return this.commit(this.#head);
  }

  async commit(name: string): Promise<Commit | undefined> {
    const object = await this.#object(`${name}^{commit}`);
    if (!object) return undefined;
    const [, header = '', message = ''] = /^(.*?)\n\n(.*)/s.exec(`${object.content}\n`) ?? [];
    const all = (pattern: RegExp): string[] => Array.from(header.matchAll(pattern), ([, value = '']) => value);
    return {
      id: object.id,
      parents: all(/^parent (\w+)$/gm),
      times: all(/^(?:author|committer) .* (\d+) \S+$/gm).map(Number),
      committedAt: isoTime(all(/^committer .* (\d+ \S+)$/gm)[0]),
      authoredAt: isoTime(all(/^author .* (\d+ \S+)$/gm)[0]),
      message: (/^encoding /m.test(header) ? await this.#decodedMessage(object.id) : message).trim(),
    };
  }

  /** Returns a function that redacts the names of the default branch's authors and committers, and of those whom it credits. */
  nameRedactor(): Promise<Redactor> {
    this.#nameRedactor ??= this.#format(
      '%an%n%cn%n%(trailers:key=Co-authored-by,key=Signed-off-by,key=Reported-by,valueonly)',
      [this.#head],
    ).then((people) => nameRedactor(new Set([...people.values()].flatMap((lines) => lines.split('\n')))));
    return this.#nameRedactor;
  }

  /** Maps the default branch's commits whose message has this word, in any letter case, to their messages. */
  messagesWith(word: string): Promise<Map<string, string>> {
    return this.#format('%B', ['--regexp-ignore-case', '--fixed-strings', `--grep=${word}`, this.#head]);
  }

  /** Maps commits to their text in one of git's formats. git decodes a commit that has an `encoding` header. */
  async #format(format: string, args: string[], input?: string): Promise<Map<string, string>> {
    const text = await this.#git.text(['rev-list', '--encoding=UTF-8', `--format=%x00${format}%x00`, ...args, '--'], {
      input,
    });
    return new Map(Array.from(text.matchAll(/commit (\w+)\n\0([^\0]*)\0/g), ([, id = '', value = '']) => [id, value]));
  }

  /**
   * Lists the default branch's commits but for merges, newest first, and none after its parent. `since` is the earliest
   * committer time, in seconds since the epoch. A commit with no parent has no changes.
   */
  async log(since = 0): Promise<LoggedCommit[]> {
    // git's own `--since` stops at the first older commit, and so misses the ancestors of one with a wrong date.
    const text = await this.#git.text([
      'rev-list',
      '--no-merges',
      '--date-order',
      '--timestamp',
      '--parents',
      this.#head,
      '--',
    ]);
    const lines = [...text.matchAll(/^(\d+) (\w+) ?(\w*)$/gm)].filter(([, time]) => Number(time) >= since);
    const changes = await readChanges(
      this.#git,
      lines.map(([, , id = '']) => id),
      ['--no-renames'],
    );
    return lines.map(([, , id = '', parent = '']) => {
      const { files = [], missing } = changes.get(id) ?? {};
      if (missing) throw missing;
      this.#logged.set(`${parent} ${id}`, files);
      this.#files.note(parent, id, files);
      return { id, changes: files };
    });
  }

  async file(tree: string, path: string): Promise<Buffer | undefined> {
    return (await this.readFiles([{ commit: tree, path }]))[0];
  }

  readFiles(files: FileAt[]): Promise<(Buffer | undefined)[]> {
    return this.#files.read(files);
  }

  async files(tree: string): Promise<string[]> {
    return (await this.#trees.files(tree)).map(({ path }) => path);
  }

  treeId(tree: string): Promise<string> {
    return this.#trees.id(tree);
  }

  /** Lists the added, changed and deleted paths between two trees. A renamed file is listed under both names. */
  async changedPaths(from: string, to: string): Promise<string[]> {
    const logged = this.#logged.get(`${from} ${to}`);
    if (logged) return logged.map((change) => change.to ?? change.from ?? '');
    return (await this.#trees.differences(from, to)).map(({ rawPath }) => fromRaw(rawPath));
  }

  /** Returns the unified diff of these text files between two trees. */
  diff(from: string, to: string, paths: string[]): Promise<string> {
    const options = ['-r', '--patch', '--text', '--full-index', '--no-renames'];
    return this.#git.text(['diff-tree', ...options, from, to, '--', ...paths]);
  }

  /** Finds the nearest tag before a commit that has a digit in its name, and counts the commits since. */
  async nearestTag(commit: string): Promise<{ name: string; distance: number } | undefined> {
    const { stdout } = await this.#git.try(['describe', '--tags', '--long', '--match', '*[0-9]*', commit]);
    const [, name, distance] = /^(.+)-(\d+)-g[\da-f]+$/.exec(stdout.toString().trim()) ?? [];
    return name === undefined ? undefined : { name, distance: Number(distance) };
  }

  /** Maps these commits and all their ancestors to their parents. A commit comes after its parents. */
  async graph(commits: string[]): Promise<Map<string, string[]>> {
    const [tip, ...others] = commits;
    // Mining asks twice for the default branch, the second time with some of its commits.
    const last = this.#lastGraph;
    if (last && last.tip === tip && others.every((id) => last.parents.has(id))) return last.parents;
    const input = `${commits.join('\n')}\n`;
    const text = await this.#git.text(['rev-list', '--parents', '--topo-order', '--reverse', '--stdin'], { input });
    const lines = text.trim().split('\n');
    const parents = new Map(lines.map((line) => line.split(' ')).map(([id = '', ...rest]) => [id, rest]));
    if (others.length === 0) this.#lastGraph = { tip, parents };
    return parents;
  }

  /** Lists the files that each commit renamed or deleted, in the order of the commits. Merges are left out. */
  renamesAndDeletions(commits: string[]): Promise<Map<string, CommitChanges>> {
    return readChanges(this.#git, commits, ['-l0', '--diff-filter=RD']);
  }

  /** Lists the files that each commit changed against its first parent. A commit that changed none is left out. */
  async changes(commits: Pick<Commit, 'id' | 'parents'>[]): Promise<Map<string, CommitChanges>> {
    const loggedFor = ({ id, parents }: (typeof commits)[number]): CommitChanges | undefined => {
      const files = this.#logged.get(`${parents[0]} ${id}`);
      // `log` takes a renamed file for one that is deleted and one that is added.
      const mayRename = files?.some(({ from }) => from === undefined) && files.some(({ to }) => to === undefined);
      return files?.length && !mayRename ? { files } : undefined;
    };
    const unread = commits.filter((commit) => !loggedFor(commit));
    const lines = new Set(unread.map(({ id, parents }) => [id, ...parents.slice(0, 1)].join(' ')));
    const read = await readChanges(this.#git, [...lines], ['--root']);
    for (const { id, parents } of unread) this.#files.note(parents[0] ?? '', id, read.get(id)?.files ?? []);
    return new Map(
      commits.flatMap((commit) => {
        const changes = read.get(commit.id) ?? loggedFor(commit);
        return changes ? [[commit.id, changes]] : [];
      }),
    );
  }

  /**
   * Returns a history that reads the same clone, and keeps the trees that it makes under `folder`. `origin` lets it fetch
   * submodules and Git LFS files.
   */
  withScratch(folder: string, origin?: Origin): ScratchHistory {
    mkdirSync(folder, { recursive: true });
    const path = mkdtempSync(resolve(folder, 'git-'));
    const objects = join(path, 'objects');
    mkdirSync(objects);
    const history = new History(this.#git.path, this.#head, objects);
    let scratch: Promise<GitFolder> | undefined;
    const openScratch = (): Promise<GitFolder> => {
      scratch ??= createScratchRepository(this.#git, path);
      return scratch;
    };
    const writer = treeWriter(openScratch, new TreeEditor(history.#trees, objects), {
      trees: history.#trees,
      gitDir: this.#git.path,
      origin,
      open: async (commit, submodule, gitDir) =>
        (gitDir ? new History(gitDir) : await History.open(submodule, [commit])).withScratch(folder, submodule),
    });
    return Object.assign(history, writer);
  }
}

/** Turns git's `1700000000 +0100` into ISO 8601. git stores any digits as a zone, so an impossible one becomes UTC. */
function isoTime(gitTime = '0'): string {
  const [seconds, zone = ''] = gitTime.split(' ');
  const [, sign = '+', hours = '00', minutes = '00'] = /^([+-])([01]\d)([0-5]\d)$/.exec(zone) ?? [];
  const offset = Number(`${sign}1`) * (Number(hours) * 3600 + Number(minutes) * 60);
  const local = new Date((Number(seconds) + offset) * 1000);
  return `${(local.toJSON() ?? new Date(0).toJSON()).slice(0, -5)}${sign}${hours}:${minutes}`;
}
