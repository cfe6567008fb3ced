import { closeUnread } from '../../dataset/corpus/open.ts';
import { recordsIn } from '../../dataset/corpus/sparse-lines.ts';
import type { Dataset } from '../../dataset/open.ts';
import { valueDigest } from '../../dataset/records/record-digest.ts';
import {
  type FileNotes,
  formatNotes,
  NOTES_FILE,
  readNotes,
  WITHHELD_IGNORE,
  withheldPath,
} from '../../dataset/storage/formats/withheld.ts';
import type { Edit } from '../../dataset/storage/write/edit.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { editableFiles, type JudgedPiece, judgePieces, type Move, type RecordSelection } from './find-moves.ts';
import type { AllWithheld } from './find-withheld.ts';
import { pinJsonLayout } from './pin-json-layout.ts';
import { type Rewrite, requireCorpusFile, startRewrite } from './rewrite.ts';

/** How many of the records that stay in a file are noted, so that the file can be recognised after a rename. */
const KEPT_DIGESTS = 8;

/**
 * Rewrites each corpus file that has a record to move, and its counterpart in `.withheld/`. The files that gain records
 * are replaced first, so that even a half-done edit has every record in one of them.
 */
export async function applyMoves(
  edit: Edit,
  opened: Dataset,
  { byFile }: AllWithheld,
  selection: RecordSelection,
  moves: Move[],
): Promise<void> {
  const dataset = { ...opened, source: edit.source };
  const allNotes = await readNotes(dataset.source);
  // All withheld files that are under an old name move together, since one may be in the place that another needs.
  const misplaced = [...byFile].filter(([path, { file }]) => file !== withheldPath(path));
  const touched = new Set([...moves.map(({ file }) => file), ...misplaced.map(([path]) => path)]);
  for (const [, { origin }] of misplaced) allNotes.delete(origin);
  const placeCorpus: (() => void)[] = [];
  const placeWithheld: (() => void)[] = [];
  const drafts = new Map<string, string>();

  for (const file of editableFiles(dataset, { ...selection, withTable: true }).filter(({ path }) =>
    touched.has(path),
  )) {
    const stored = byFile.get(file.path);
    const withheldFile = withheldPath(file.path);
    edit.watch(file.path, withheldFile, stored?.file ?? withheldFile);
    const like = await requireCorpusFile(dataset.source, file.path, dataset.config);
    await closeUnread(like);
    if (!like.format) {
      const message = `This file's withheld records are in ${stored?.file}, and its format cannot be written. Put them back by hand, and delete that file.`;
      throw new DatasheetError('cannot-rewrite', message, { file: file.path });
    }
    const corpus = startRewrite(edit, file.path, like);
    const withheld = startRewrite(edit, withheldFile, like);
    const pieces = judgePieces(dataset, file, stored, selection, moves);
    const { moved, ...fileNotes } = await divide(pieces, file.path, corpus, withheld);
    if (moved < moves.filter((move) => move.file === file.path && !move.isCopy).length) {
      const message =
        'Another program changed this file while it was being read. Nothing was moved; run the command again.';
      throw new DatasheetError('in-the-way', message, { file: file.path });
    }

    const hasWithheld = fileNotes.notes.length > 0;
    allNotes.delete(file.path);
    if (hasWithheld) allNotes.set(file.path, fileNotes);
    drafts.set(file.path, corpus.draft);
    placeCorpus.push(corpus.place);
    placeWithheld.push(hasWithheld ? withheld.place : () => edit.remove(withheldFile));
  }

  await pinJsonLayout(dataset, editableFiles(dataset, { ...selection, withTable: true }), drafts, edit);
  if (!(await edit.read(WITHHELD_IGNORE.file))) edit.write(WITHHELD_IGNORE.file, WITHHELD_IGNORE.text);
  const [gains, losses] =
    selection.direction === 'withhold' ? [placeWithheld, placeCorpus] : [placeCorpus, placeWithheld];
  for (const place of gains) place();
  edit.write(NOTES_FILE, formatNotes(allNotes));
  for (const place of losses) place();
  const rewritten = [...touched].map(withheldPath);
  for (const [, { file }] of misplaced) if (!rewritten.includes(file)) edit.remove(file);
}

/** Writes each piece to the corpus file or to the withheld file, and returns the notes for the withheld records. */
async function divide(
  pieces: AsyncIterable<JudgedPiece>,
  file: string,
  corpus: Rewrite,
  withheld: Rewrite,
): Promise<FileNotes & { moved: number }> {
  const { notes, kept }: FileNotes = { notes: [], kept: [] };
  let moved = 0;
  for await (const { piece, slot, note, selected } of pieces) {
    const move = selected && { digest: valueDigest(selected.entry.fields), reason: selected.reason };
    // `note` means that the record is withheld now, and `move` that it changes sides. Both together mean a restore.
    const withholding = move && note ? undefined : (move ?? note);
    if (withholding) notes.push({ digest: withholding.digest, slot, reason: withholding.reason });
    else if (kept.length < KEPT_DIGESTS)
      for (const fields of recordsIn(piece, file)) if (kept.push(valueDigest(fields)) === KEPT_DIGESTS) break;
    if (move) moved++;
    if (withholding || piece.frame) withheld.write(piece);
    if (!withholding) corpus.write(piece);
  }
  await corpus.close();
  await withheld.close();
  return { notes, kept, moved };
}
