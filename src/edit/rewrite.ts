import { realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { JsonSettings } from '../corpus/json-settings.ts';
import { noSuchCorpus } from '../corpus/no-such-corpus.ts';
import { type OpenFile, openCorpusFile } from '../corpus/open.ts';
import { type PieceWriter, writePieces } from '../corpus/write.ts';
import { DatasheetError } from '../model/failure.ts';
import type { Transaction } from '../plan/transaction.ts';
import { workTree } from '../source/work-tree.ts';

/** A new version of a corpus file, in the same format, that is not in place yet. */
export interface Rewrite extends PieceWriter {
  /** Where it is on the disk until then. */
  draft: string;
  /** Puts it in place of a file, which must not have changed since the rewrite began. */
  commit(): void;
}

/** Starts a new `target`, stored as the corpus file `like` is. */
export function startRewrite(root: string, transaction: Transaction, target: string, like: OpenFile): Rewrite {
  const path = resolve(root, target);
  const stamp = (): string | undefined => {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats && `${stats.size} ${stats.mtimeMs}`;
  };
  const before = stamp();
  const draft = transaction.draft();
  return {
    ...writePieces(draft, like),
    draft,
    commit() {
      if (stamp() !== before) {
        throw new DatasheetError(
          'in-the-way',
          'Another program wrote to this file during the edit. Run the command again once it has finished.',
          { file: target },
        );
      }
      // Through a link, not over it.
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
