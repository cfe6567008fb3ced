import { realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { JsonSettings } from '../corpus/json-settings.ts';
import { noSuchCorpus } from '../corpus/no-such-corpus.ts';
import { type OpenFile, openCorpusFile } from '../corpus/open.ts';
import { type PieceWriter, writePieces } from '../corpus/write.ts';
import { DatasheetError } from '../model/failure.ts';
import type { Transaction } from '../plan/transaction.ts';
import { workTree } from '../source/work-tree.ts';

/** A new version of a corpus file, in the same format. It is written to a temporary file until `commit` is called. */
export interface Rewrite extends PieceWriter {
  /** The path of the temporary file. */
  draft: string;
  /** Replaces the target with the new version. Throws if the target has changed since the rewrite began. */
  commit(): void;
}

/** Starts writing a new version of `target`, in the format of the corpus file `like`. */
export function startRewrite(root: string, transaction: Transaction, target: string, like: OpenFile): Rewrite {
  const path = resolve(root, target);
  const sizeAndMtime = (): string | undefined => {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats && `${stats.size} ${stats.mtimeMs}`;
  };
  const before = sizeAndMtime();
  const draft = transaction.draft();
  return {
    ...writePieces(draft, like),
    draft,
    commit() {
      if (sizeAndMtime() !== before) {
        throw new DatasheetError(
          'in-the-way',
          'Another program wrote to this file during the edit. Run the command again once it has finished.',
          { file: target },
        );
      }
      // If the target is a symbolic link, replace the file that it points to, and keep the link.
      transaction.place(draft, before === undefined ? path : realpathSync(path));
    },
  };
}

export async function requireCorpusFile(root: string, file: string, settings: JsonSettings): Promise<OpenFile> {
  const source = workTree(root);
  const opened = await openCorpusFile(source, file, settings);
  if (!opened) throw noSuchCorpus(source, file);
  return opened;
}
