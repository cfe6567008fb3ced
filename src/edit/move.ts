import type { CorpusFile } from '../corpus/files.ts';
import { closeUnread } from '../corpus/open.ts';
import { rowProject } from '../corpus/project-table.ts';
import { type RoleReader, roleReader } from '../corpus/roles.ts';
import type { Dataset } from '../dataset/open.ts';
import { DatasheetError } from '../model/failure.ts';
import { groupBy } from '../model/order.ts';
import type { Position } from '../model/position.ts';
import type { Entry } from '../model/record.ts';
import { valueDigest } from '../model/record-digest.ts';
import {
  type FileNotes,
  formatNotes,
  NOTES_FILE,
  type Note,
  readNotes,
  WITHHELD_IGNORE,
  withheldPath,
} from '../stored/withheld.ts';
import type { Edit } from '../writer/edit.ts';
import type { AllWithheld, Withheld } from './find-withheld.ts';
import { interleave, type PlacedPiece } from './interleave.ts';
import { keepJsonRecords } from './keep-json-records.ts';
import { type Rewrite, requireCorpusFile, startRewrite } from './rewrite.ts';

/** A record on its way to or from `.withheld/`. */
export interface Move extends Position {
  id?: string;
  project?: string;
  url?: string;
  digest: string;
  /** True for a row of the side table, or a subset's copy of a record. Neither counts as a record in messages. */
  isCopy: boolean;
  reason: string;
  /** False where the file's format cannot be written, so that the user must drop the record. */
  canRewrite: boolean;
}

/** Says which records to move, and in which direction. */
export interface Selection {
  direction: 'withhold' | 'restore';
  /** Whether the rows of the side table move too. */
  withTable?: boolean;
  /** Returns the reason to move a record, or undefined if the record should stay where it is. */
  reasonFor(entry: Entry, note: Note | undefined): string | undefined;
}

/** How many of the records that stay in a file are noted, so that the file can be recognised after a rename. */
const KEPT_DIGESTS = 8;

/** Lists the records that a selection would move, without changing any file. */
export async function findMoves(dataset: Dataset, withheld: AllWithheld, selection: Selection): Promise<Move[]> {
  const moves: Move[] = [];
  for (const file of editableFiles(dataset, selection)) {
    for await (const { move } of piecesWithMoves(dataset, file, withheld.byFile.get(file.path), selection, moves))
      if (move) moves.push(move);
  }
  return moves;
}

/**
 * Rewrites each corpus file that has a record to move, and its counterpart in `.withheld/`. The files that gain records
 * are replaced first, so that even a half-done edit has every record in one of them.
 */
export async function applyMoves(
  edit: Edit,
  opened: Dataset,
  { byFile }: AllWithheld,
  selection: Selection,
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
    const fileNotes = await divide(piecesWithMoves(dataset, file, stored, selection, moves), corpus, withheld);

    const hasWithheld = fileNotes.notes.length > 0;
    allNotes.delete(file.path);
    if (hasWithheld) allNotes.set(file.path, fileNotes);
    drafts.set(file.path, corpus.draft);
    placeCorpus.push(corpus.place);
    placeWithheld.push(hasWithheld ? withheld.place : () => edit.remove(withheldFile));
  }

  await keepJsonRecords(dataset, editableFiles(dataset, { ...selection, withTable: true }), drafts, edit);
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
  pieces: AsyncIterable<PlacedPiece & { move?: Move }>,
  corpus: Rewrite,
  withheld: Rewrite,
): Promise<FileNotes> {
  const { notes, kept }: FileNotes = { notes: [], kept: [] };
  for await (const { piece, slot, note, move } of pieces) {
    // `note` means that the record is withheld now, and `move` that it changes sides. Both together mean a restore.
    const withholding = move && note ? undefined : (move ?? note);
    if (withholding) notes.push({ digest: withholding.digest, slot, reason: withholding.reason });
    else if (piece.fields && kept.length < KEPT_DIGESTS) kept.push(valueDigest(piece.fields));
    if (withholding || piece.frame) await withheld.write(piece);
    if (!withholding) await corpus.write(piece);
  }
  await corpus.close();
  await withheld.close();
  return { notes, kept };
}

/** Lists each file to edit once. The corpus files come first, because their moves decide a subset's moves. */
function editableFiles({ config, files, sets }: Dataset, { withTable }: Selection): CorpusFile[] {
  const all = [...files, ...sets, ...(withTable && config.projects ? [{ path: config.projects.from }] : [])];
  return Array.from(groupBy(all, ({ path }) => path).values(), ([first]) => first);
}

/** Yields every piece of a file, withheld records included, and attaches a `move` to each record that is selected. */
async function* piecesWithMoves(
  { source, config }: Dataset,
  { path: file, split, set = '' }: CorpusFile,
  withheld: Withheld | undefined,
  selection: Selection,
  corpusMoves: Move[],
): AsyncIterable<PlacedPiece & { move?: Move }> {
  const table = config.projects?.from === file ? config.projects : undefined;
  const isSubset = config.sets[set]?.subset ?? false;
  // A subset's records may hold nothing but an id, so each moves when the corpus record with that id does.
  const corpusReasons = new Map(isSubset ? corpusMoves.map(({ id, reason }) => [id, reason]) : []);
  // Read only the roles that a selection needs, so that a bad date in some record cannot block a takedown.
  const withRoles = roleReader(config, split, ['id', 'project', 'url', 'license', 'licenseFile', 'commit', 'ref']);
  const asRow: RoleReader = (fields, position) => ({
    fields,
    columns: {},
    role: { project: rowProject(fields, table?.key ?? '', position) },
  });

  const toEntry = table ? asRow : withRoles;
  const isCopy = isSubset || table !== undefined;
  const reasonToMove = (entry: Entry, note: Note | undefined): string | undefined => {
    const { id, project } = entry.role;
    const corpusReason = id && corpusReasons.get(id);
    if (corpusReason) return corpusReason;
    return isSubset && !project ? undefined : selection.reasonFor(entry, note);
  };

  for await (const placed of interleave(source, file, config, withheld)) {
    const { fields, line, item } = placed.piece;
    const { canRewrite } = placed;
    const isCandidate = (placed.note !== undefined) === (selection.direction === 'restore');
    const entry = fields && isCandidate ? toEntry(fields, { file, line }) : undefined;
    const reason = entry && reasonToMove(entry, placed.note);
    if (!entry || !reason) {
      yield placed;
      continue;
    }
    const { id, project, url } = entry.role;
    const digest = valueDigest(entry.fields);
    yield { ...placed, move: { file, line, item, canRewrite, id, project, url, reason, isCopy, digest } };
  }
}
