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
import { DatasheetError, hasCode } from '../model/failure.ts';

const SCRATCH = /^\.datasheet-(\d+)-\w{6}$/;

/**
 * Changes to a folder that all happen or none. Every file is made whole in a scratch folder and then
 * renamed into place, so a killed process leaves each file old or new, never part of either.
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

  /** Runs a job, and takes back its changes if it fails. */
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

  /** A fresh path in the scratch folder, for a file that `place` will put somewhere. */
  draft(content?: string | Uint8Array): string {
    const path = join(this.#scratch, String(this.#files++));
    if (content !== undefined) writeFileSync(path, content);
    return path;
  }

  write(file: string, content: string | Uint8Array): void {
    this.place(this.draft(content), file);
  }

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
      this.#pruneAbove(source);
    };
    rename(from, to);
    this.#undo.push(() => rename(to, from));
  }

  /** git keeps no empty folders, and a folder's name alone would still name a project. */
  #pruneAbove(path: string): void {
    for (
      let folder = dirname(path);
      folder !== this.#scratch && folder.length > this.#root.length;
      folder = dirname(folder)
    ) {
      try {
        rmdirSync(folder);
      } catch {
        return;
      }
    }
  }
}

/** Deletes the scratch folders of runs that were killed. */
export function sweepScratch(root: string): void {
  for (const name of readdirSync(root)) {
    const pid = Number(SCRATCH.exec(name)?.[1]);
    if (pid && !isRunning(pid)) rmSync(join(root, name), { recursive: true, force: true });
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, 'EPERM');
  }
}
