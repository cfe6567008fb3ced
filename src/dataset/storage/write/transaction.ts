import {
  chmodSync,
  copyFileSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { DatasheetError } from '../../text/failure.ts';
import { deleteEmptyParents } from './empty-folders.ts';
import { isRunning } from './processes.ts';

const SCRATCH = /^\.datasheet-(\d+)-\w{6}$/;

/**
 * A group of file changes that are all undone if one fails. Each file is written in full in a scratch folder and then
 * renamed into place, so even a killed process leaves each file either old or new, never half written. That is
 * enough for outputs, which the next build writes again. A change to the user's records needs an `Edit`.
 */
export class Transaction {
  readonly #root: string;
  readonly #scratch: string;
  readonly #undo: (() => void)[] = [];
  #files = 0;

  private constructor(root: string) {
    this.#root = resolve(root);
    this.#scratch = mkdtempSync(join(root, `.datasheet-${process.pid}-`));
    writeFileSync(join(this.#scratch, '.gitignore'), '*\n');
  }

  /** Runs `job` in a new transaction, and undoes its changes if it throws. */
  static async run<Result>(root: string, job: (transaction: Transaction) => Result | Promise<Result>): Promise<Result> {
    const transaction = new Transaction(root);
    try {
      return await job(transaction);
    } catch (error) {
      for (const undo of transaction.#undo.reverse()) undo();
      throw error;
    } finally {
      rmSync(transaction.#scratch, { recursive: true, force: true });
    }
  }

  /** Returns a new path in the scratch folder, with `content` written there if given. Pass the path to `place`. */
  draft(content?: string | Uint8Array): string {
    const path = join(this.#scratch, String(this.#files++));
    if (content !== undefined) writeFileSync(path, content);
    return path;
  }

  write(file: string, content: string | Uint8Array): void {
    this.place(this.draft(content), file);
  }

  /** Moves a draft to `file`. If it replaces a file, it takes that file's permissions. */
  place(draft: string, file: string): void {
    const target = resolve(this.#root, file);
    const old = lstatSync(target, { throwIfNoEntry: false });
    if (old?.isDirectory()) {
      if (readdirSync(target).length > 0)
        throw new DatasheetError('in-the-way', 'A folder is where this file must go. Move it away.', { file });
      rmdirSync(target);
    }
    if (old?.isSymbolicLink()) this.remove(file);
    if (!old?.isFile()) {
      this.#rename(draft, target);
      return;
    }
    const backup = this.draft();
    copyFileSync(target, backup);
    chmodSync(draft, old.mode);
    renameSync(draft, target);
    this.#undo.push(() => renameSync(backup, target));
  }

  remove(file: string): void {
    this.#rename(resolve(this.#root, file), this.draft());
  }

  move(from: string, to: string): void {
    this.#rename(resolve(this.#root, from), resolve(this.#root, to));
  }

  #rename(from: string, to: string): void {
    const rename = (source: string, target: string): void => {
      mkdirSync(dirname(target), { recursive: true });
      renameSync(source, target);
      if (dirname(source) !== this.#scratch) deleteEmptyParents(this.#root, source);
    };
    rename(from, to);
    this.#undo.push(() => rename(to, from));
  }
}

/** Deletes the scratch folders that killed processes left behind. */
export function deleteStaleScratch(root: string): void {
  for (const name of readdirSync(root)) {
    const pid = Number(SCRATCH.exec(name)?.[1]);
    if (pid && !isRunning(pid)) rmSync(join(root, name), { recursive: true, force: true });
  }
}
