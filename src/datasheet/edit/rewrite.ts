import type { JsonSettings } from '../../dataset/corpus/json/settings.ts';
import { noSuchCorpus } from '../../dataset/corpus/no-such-corpus.ts';
import { type OpenFile, openCorpusFile } from '../../dataset/corpus/open.ts';
import { type PieceWriter, writePieces } from '../../dataset/corpus/write.ts';
import type { Source } from '../../dataset/git/source.ts';
import type { Edit } from '../../dataset/storage/write/edit.ts';

/** A new version of a corpus file, in the same format. It is written to a temporary file. */
export interface Rewrite extends PieceWriter {
  /** The path of the temporary file. */
  draft: string;
  /** Adds the new version to the edit. */
  place(): void;
}

/** Starts writing a new version of `target`, in the format of the corpus file `like`. */
export function startRewrite(edit: Edit, target: string, like: OpenFile): Rewrite {
  const draft = edit.draft();
  return { ...writePieces(draft, like), draft, place: () => edit.place(draft, target) };
}

export async function requireCorpusFile(source: Source, file: string, settings: JsonSettings): Promise<OpenFile> {
  const opened = await openCorpusFile(source, file, settings);
  if (!opened) throw noSuchCorpus(source, file);
  return opened;
}
