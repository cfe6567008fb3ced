import {
  chmodSync,
  closeSync,
  copyFileSync,
  existsSync,
  fsync,
  openSync,
  readFileSync,
  realpathSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { promisify } from 'node:util';
import type { Source } from '../../git/source.ts';
import { workTree } from '../../git/work-tree.ts';
import { applyJournal, canUndo, keepAppendedLines, requireNoWriter, undoJournal } from './apply.ts';
import { type HashedVersion, newVersionKey, sizeOf, versionOf } from './file-version.ts';
import { type Journal, type Step, saveJournal } from './journal.ts';
import { makeIgnoredFolder } from './scratch.ts';
import { makeStepFolder, newStepId, pathsOf } from './step.ts';
import { deleteEditFolders, EDIT_FOLDER } from './unfinished.ts';
import type { WriteLock } from './write-lock.ts';

/** Starts `versionOf` on another thread. Returns undefined for a file that is better hashed on this one. */
export type BackgroundHasher = (path: string, key: string) => Promise<HashedVersion | null> | undefined;

/**
 * Changes to several of the user's files, which take effect together or not at all, even if the process is killed.
 * Call `watch` before reading a file that will be changed. What another program appends to it afterwards is kept, and
 * any other change to it stops the edit.
 */
export class Edit {
  readonly #root: string;
  readonly #lock: WriteLock;
  readonly #journal: Journal;
  readonly #watched = new Map<string, HashedVersion | null>();
  readonly #key = newVersionKey();
  readonly #hashInBackground: BackgroundHasher;
  /** The drafts are flushed and hashed while the command goes on. The journal is saved only when all this is done. */
  readonly #pending: Promise<unknown>[] = [];
  /** `failed` means that the edit is partly applied and could not be undone, so the next writer must recover it. */
  #state: 'open' | 'committed' | 'failed' = 'open';

  constructor(
    root: string,
    lock: WriteLock,
    { command, key }: Pick<Journal, 'command' | 'key'>,
    hasher: BackgroundHasher,
  ) {
    this.#hashInBackground = hasher;
    this.#root = root;
    this.#lock = lock;
    this.#journal = { command, key, steps: [] };
  }

  /** The journal's paths start from here, so that they hold however the dataset's folder is reached. */
  get #realRoot(): string {
    return realpathSync(this.#root);
  }

  /** The work tree, in which each watched file ends where it did when `watch` was called. */
  get source(): Source {
    const source = workTree(this.#root);
    const endOf = (path: string): number => this.#watched.get(resolve(this.#root, path))?.size ?? Infinity;
    return {
      ...source,
      read: async (path) => (await source.read(path))?.subarray(0, endOf(path)),
      async open(path) {
        const chunks = await source.open(path);
        return chunks && { [Symbol.asyncIterator]: () => firstBytes(chunks, endOf(path)) };
      },
    };
  }

  /** Reads a small file as it will be after the changes that have been made so far. */
  async read(file: string): Promise<Uint8Array | undefined> {
    await Promise.all(this.#pending);
    const step = this.#journal.steps.find((each) => each.file === this.#targetOf(file));
    if (!step) return this.source.read(file);
    return step.after ? readFileSync(pathsOf(this.#realRoot, step).draft) : undefined;
  }

  watch(...files: string[]): void {
    for (const path of files.map((file) => resolve(this.#root, file))) {
      if (!this.#watched.has(path)) this.#watched.set(path, versionOf(path, this.#key));
    }
  }

  /**
   * Waits for a job, while another thread hashes large files, so that a later `watch` of them takes no time. As with
   * `watch`, only what is read afterwards is known to be the watched version.
   */
  async watchDuring<Result>(job: Promise<Result>, files: string[]): Promise<Result> {
    const versions = new Map<string, HashedVersion | null | undefined>();
    let isOver = false;
    const hashInTurn = async (): Promise<void> => {
      for (const path of files.map((file) => resolve(this.#root, file))) {
        // A file that cannot be read matters only if it is to be changed, and `watch` then says so.
        if (!isOver) versions.set(path, await this.#hashInBackground(path, this.#key)?.catch(() => undefined));
      }
    };
    const [result] = await Promise.all([job.finally(() => (isOver = true)), hashInTurn()]);
    // The job may have read lines that were appended meanwhile, so a file that has grown is left to `watch`.
    for (const [path, version] of versions)
      if (version && version.size === sizeOf(path) && !this.#watched.has(path)) this.#watched.set(path, version);
    return result;
  }

  /** Returns a new temporary path. Write a file there, and pass the path to `place`. */
  draft(): string {
    return join(this.#makeFolder(), `${newStepId()}.new`);
  }

  write(file: string, content: string | Uint8Array): void {
    const draft = this.draft();
    writeFileSync(draft, content);
    this.place(draft, file);
  }

  /** Makes a draft the new content of `file`, with that file's permissions. */
  place(draft: string, file: string): void {
    const step = this.#addStep(file, basename(draft, '.new'));
    const placed = pathsOf(this.#realRoot, step).draft;
    if (placed !== draft) copyFileSync(draft, placed);
    const descriptor = openSync(placed, 'r+');
    this.#beforeCommit(promisify(fsync)(descriptor).finally(() => closeSync(descriptor)));
    const hashing = this.#hashInBackground(placed, this.#key);
    if (!hashing) step.after = versionOf(placed, this.#key);
    else
      this.#beforeCommit(
        hashing.then((version) => {
          if (!version) throw new Error(`${placed} has vanished`);
          step.after = version;
        }),
      );
    const old = statSync(resolve(this.#root, file), { throwIfNoEntry: false });
    if (old) chmodSync(placed, old.mode);
  }

  remove(file: string): void {
    this.#makeFolder();
    this.#addStep(file, newStepId());
  }

  /** Applies the changes, in the order in which they were made. If one fails, the others are undone. */
  async commit(): Promise<void> {
    const [root, journal] = [this.#realRoot, this.#journal];
    await Promise.all(this.#pending);
    journal.steps = journal.steps.filter(({ before, after }) => before?.sha256 !== after?.sha256);
    if (journal.steps.length === 0) return;
    await requireNoWriter(root, journal);
    this.#lock.requireHeld();
    saveJournal(root, journal);
    this.#state = 'failed';
    try {
      applyJournal(root, journal);
    } catch (error) {
      if (canUndo(root, journal)) {
        await undoJournal(root, journal);
        this.#state = 'open';
      }
      throw error;
    }
    await keepAppendedLines(root, journal);
    this.#state = 'committed';
  }

  /** Ends the edit. Until then, a kill leaves the journal, so that a rerun of the command can start from the beginning. */
  async close(): Promise<void> {
    await Promise.allSettled(this.#pending);
    if (this.#state === 'committed') await keepAppendedLines(this.#realRoot, this.#journal);
    if (this.#state !== 'failed') deleteEditFolders(this.#root);
  }

  #makeFolder(): string {
    return makeIgnoredFolder(join(this.#realRoot, EDIT_FOLDER));
  }

  #beforeCommit(work: Promise<unknown>): void {
    // `commit` throws a failure, which must not count as unhandled until then.
    work.catch(() => {});
    this.#pending.push(work);
  }

  /** Adds a step that deletes `file`, unless it is given an `after`. An earlier step for the same file is dropped. */
  #addStep(file: string, id: string): Step {
    this.watch(file);
    const before = this.#watched.get(resolve(this.#root, file)) ?? null;
    const step = { file: this.#targetOf(file), before, after: null, id, copied: 0 };
    makeStepFolder(this.#realRoot, step);
    this.#journal.steps = [...this.#journal.steps.filter((other) => other.file !== step.file), step];
    return step;
  }

  /** If `file` is a symbolic link, returns the file that it points to, so that the link is kept. */
  #targetOf(file: string): string {
    const path = resolve(this.#root, file);
    return existsSync(path) ? relative(this.#realRoot, realpathSync(path)) : file;
  }
}

async function* firstBytes(chunks: AsyncIterable<Uint8Array>, size: number): AsyncGenerator<Uint8Array> {
  let left = size;
  for await (const chunk of chunks) {
    if (left <= 0) return;
    yield chunk.length <= left ? chunk : chunk.subarray(0, left);
    left -= chunk.length;
  }
}
