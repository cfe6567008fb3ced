// Remembers which staged blobs have passed. This runs before the rest of the tool is loaded, and so imports little.

import { ValueCache } from '../cache/value-cache.ts';
import { sha256, streamDigest } from '../model/digest.ts';
import { DOCUMENTS, LOCK_FILE } from '../model/plan.ts';
import type { CheckOptions, Report } from '../report/api.ts';
import { baseCommits } from '../source/bases.ts';
import type { Checkout } from '../source/checkout.ts';
import { gitCommit } from '../source/snapshot.ts';
import type { Source } from '../source/source.ts';
import { workTree } from '../source/work-tree.ts';

/** All that a check asked of the index, whether or not it was there. */
interface Asked {
  files: Set<string>;
  folders: Set<string>;
}

/** What else a check read. */
export interface OtherInputs {
  readsHistory: boolean;
  /** A file that is only on the disk. */
  privateFile?: string;
}

interface PassedCheck extends OtherInputs {
  asked: Asked;
  answers: string;
  /** The commits that `appendOnly` held against. */
  bases: string[];
  privateDigest?: string;
  report: Report;
}

/** A check of the index that gives its last report again, if nothing that it read has changed. */
export class StagedCheckCache {
  /** The index, taking note of what is read from it. */
  readonly source: Source;
  readonly #asked: Asked = { files: new Set(), folders: new Set() };
  readonly #cache = new ValueCache('stagedChecks');
  readonly #checkout: Checkout;
  readonly #index: Source;
  readonly #options: CheckOptions & { cwd: string };

  constructor(checkout: Checkout, index: Source, options: CheckOptions & { cwd: string }) {
    this.#checkout = checkout;
    this.#index = index;
    this.#options = options;
    const noting =
      <Answer>(asked: Set<string>, ask: (path: string) => Answer) =>
      (path: string): Answer => {
        asked.add(path);
        return ask(path);
      };
    const { files, folders } = this.#asked;
    this.source = {
      name: index.name,
      read: noting(files, index.read),
      open: noting(files, index.open),
      blob: index.blob && noting(files, index.blob),
      list: noting(folders, index.list),
    };
  }

  async recall(): Promise<Report | undefined> {
    const pass = await this.#cache.get<PassedCheck>(await this.#key());
    if (!pass || (await answersOf(this.#index, pass.asked)) !== pass.answers) return undefined;
    if ((await this.#privateDigest(pass)) !== pass.privateDigest) return undefined;
    // No record can have left since a commit that has the very same blobs.
    for (const base of await this.#bases(pass)) {
      if (pass.bases.includes(base)) continue;
      if ((await answersOf(await gitCommit(this.#checkout, base), pass.asked)) !== pass.answers) return undefined;
    }
    return pass.report;
  }

  /** Call this before the check reads any of that, and what it gives with a report that passed. */
  async expect(beyond: OtherInputs): Promise<(report: Report) => Promise<void>> {
    const [bases, privateDigest] = [await this.#bases(beyond), await this.#privateDigest(beyond)];
    return async (report) => {
      const answers = await answersOf(this.#index, this.#asked);
      const pass: PassedCheck = { ...beyond, asked: this.#asked, answers, bases, privateDigest, report };
      await this.#cache.set(await this.#key(), pass);
      this.#cache.prune();
    };
  }

  /** The outputs' blobs tell most states of a dataset apart, so each branch keeps an entry of its own. */
  async #key(): Promise<string> {
    const { strict = false, mirror, base } = this.#options;
    const outputs = { files: new Set([LOCK_FILE, DOCUMENTS.datasheet]), folders: new Set<string>() };
    return JSON.stringify(['staged', strict, mirror, base, await answersOf(this.#index, outputs)]);
  }

  async #bases({ readsHistory }: OtherInputs): Promise<string[]> {
    return readsHistory ? baseCommits(this.#checkout, { base: this.#options.base }) : [];
  }

  async #privateDigest({ privateFile }: OtherInputs): Promise<string | undefined> {
    const chunks = privateFile === undefined ? undefined : await workTree(this.#options.cwd).open(privateFile);
    return chunks && streamDigest(chunks);
  }
}

async function answersOf(source: Source, { files, folders }: Asked): Promise<string> {
  const ids = await Promise.all(Array.from(files, async (path) => (await source.blob?.(path))?.id));
  return sha256(JSON.stringify([ids, await Promise.all(Array.from(folders, source.list))]));
}
