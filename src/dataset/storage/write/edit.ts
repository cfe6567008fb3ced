import {
  appendFileSync,
  chmodSync,
  copyFileSync,
  existsSync,
  readFileSync,
  realpathSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import type { Source } from '../../git/source.ts';
import { workTree } from '../../git/work-tree.ts';
import { applyJournal, canUndo, keepAppendedLines, requireNoWriter, undoJournal } from './apply.ts';
import { type HashedVersion, versionOf } from './file-version.ts';
import { type Journal, saveJournal } from './journal.ts';
import { makeIgnoredFolder } from './scratch.ts';
import { makeStepFolder, newStepId, pathsOf } from './step.ts';
import { deleteEditFolders, EDIT_FOLDER } from './unfinished.ts';
import type { WriteLock } from './write-lock.ts';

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
  /** `failed` means that the edit is partly applied and could not be undone, so the next writer must recover it. */
  #state: 'open' | 'committed' | 'failed' = 'open';

  constructor(root: string, lock: WriteLock, { command, key }: Pick<Journal, 'command' | 'key'>) {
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
    const sizeOf = (path: string): number => this.#watched.get(resolve(this.#root, path))?.size ?? Infinity;
    return {
      ...source,
      read: async (path) => (await source.read(path))?.subarray(0, sizeOf(path)),
      async open(path) {
        const chunks = await source.open(path);
        return chunks && { [Symbol.asyncIterator]: () => firstBytes(chunks, sizeOf(path)) };
      },
    };
  }

  /** Reads a small file as it will be after the changes that have been made so far. */
  async read(file: string): Promise<Uint8Array | undefined> {
    const step = this.#journal.steps.find((each) => each.file === this.#targetOf(file));
    if (!step) return this.source.read(file);
    return step.after ? readFileSync(pathsOf(this.#realRoot, step).draft) : undefined;
  }

  watch(...files: string[]): void {
    for (const path of files.map((file) => resolve(this.#root, file))) {
      if (!this.#watched.has(path)) this.#watched.set(path, versionOf(path));
    }
  }

  /** Returns a new temporary path. Write a file there, and pass the path to `place`. */
  draft(): string {
    return join(this.#makeFolder(), `${newStepId()}.new`);
  }

  write(file: string, content: string | Uint8Array): void {
    const draft = this.draft();
    writeFileSync(draft, content, { flush: true });
    this.place(draft, file);
  }

  /** Makes a draft the new content of `file`, with that file's permissions. */
  place(draft: string, file: string): void {
    const placed = this.#addStep(file, draft);
    const old = statSync(resolve(this.#root, file), { throwIfNoEntry: false });
    if (old) chmodSync(placed, old.mode);
  }

  remove(file: string): void {
    this.#makeFolder();
    this.#addStep(file, undefined);
  }

  /** Applies the changes, in the order in which they were made. If one fails, the others are undone. */
  async commit(): Promise<void> {
    const [root, journal] = [this.#realRoot, this.#journal];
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
    if (this.#state === 'committed') await keepAppendedLines(this.#realRoot, this.#journal);
    if (this.#state !== 'failed') deleteEditFolders(this.#root);
  }

  #makeFolder(): string {
    return makeIgnoredFolder(join(this.#realRoot, EDIT_FOLDER));
  }

  /**
   * Adds a step that replaces `file` with `draft`, or deletes it, and returns where the step keeps its draft. An earlier
   * step for the same file is dropped.
   */
  #addStep(file: string, draft: string | undefined): string {
    this.watch(file);
    const path = resolve(this.#root, file);
    const target = this.#targetOf(file);
    const step = {
      file: target,
      before: this.#watched.get(path) ?? null,
      after: draft === undefined ? null : versionOf(draft),
      id: draft === undefined ? newStepId() : basename(draft, '.new'),
      copied: 0,
    };
    makeStepFolder(this.#realRoot, step);
    const stepDraft = pathsOf(this.#realRoot, step).draft;
    if (draft !== undefined && draft !== stepDraft) {
      copyFileSync(draft, stepDraft);
      // Appending nothing is the one call that flushes a file by its path.
      appendFileSync(stepDraft, '', { flush: true });
    }
    const others = this.#journal.steps.filter((other) => other.file !== target);
    this.#journal.steps = step.before?.sha256 === step.after?.sha256 ? others : [...others, step];
    return stepDraft;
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
