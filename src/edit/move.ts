import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { CorpusFile } from '../corpus/files.ts';
import { rowProject } from '../corpus/project-table.ts';
import { type RoleReader, roleReader } from '../corpus/roles.ts';
import type { Dataset } from '../dataset/open.ts';
import { groupBy } from '../model/order.ts';
import type { Position } from '../model/position.ts';
import type { Entry } from '../model/record.ts';
import { valueDigest } from '../model/record-digest.ts';
import type { Transaction } from '../plan/transaction.ts';
import { formatNotes, NOTES_FILE, type Note, readNotes, WITHHELD_IGNORE, withheldPath } from '../stored/withheld.ts';
import { interleave, type PlacedPiece } from './interleave.ts';
import { keepJsonRecords } from './keep-json-records.ts';
import { requireCorpusFile, startRewrite } from './rewrite.ts';

/** A record on its way to or from `.withheld/`. */
export interface Move extends Position {
  id?: string;
  project?: string;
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

/** Lists the records that a selection would move, without changing any file. */
export async function findMoves(dataset: Dataset, selection: Selection): Promise<Move[]> {
  const notes = await readNotes(dataset.source);
  const moves: Move[] = [];
  for (const file of editableFiles(dataset, selection)) {
    for await (const { move } of piecesWithMoves(dataset, file, notes.get(file.path) ?? [], selection, moves))
      if (move) moves.push(move);
  }
  return moves;
}

/**
 * Rewrites each corpus file that has a record to move, and its counterpart in `.withheld/`. The file that gains records
 * is replaced first, so a killed command can leave a record in both files but never in neither.
 */
export async function applyMoves(
  root: string,
  dataset: Dataset,
  selection: Selection,
  moves: Move[],
  transaction: Transaction,
): Promise<void> {
  const notes = await readNotes(dataset.source);
  const touched = new Set(moves.map(({ file }) => file));
  const gains: (() => void)[] = [];
  const losses: (() => void)[] = [];
  const drafts = new Map<string, string>();

  for (const file of editableFiles(dataset, selection).filter(({ path }) => touched.has(path))) {
    const like = await requireCorpusFile(root, file.path, dataset.config);
    // Only the file's format is needed. Starting the iteration and leaving it closes the file.
    for await (const _ of like.pieces) break;
    const withheldFile = withheldPath(file.path);
    const corpus = startRewrite(root, transaction, file.path, like);
    const withheld = startRewrite(root, transaction, withheldFile, like);
    const newNotes: Note[] = [];
    const pieces = piecesWithMoves(dataset, file, notes.get(file.path) ?? [], selection, moves);
    for await (const { piece, slot, note, move } of pieces) {
      // `note` means that the record is withheld now, and `move` that it changes sides. Both together mean a restore.
      const withholding = move && note ? undefined : (move ?? note);
      if (withholding) newNotes.push({ digest: withholding.digest, slot, reason: withholding.reason });
      if (withholding || piece.frame) await withheld.write(piece);
      if (!withholding) await corpus.write(piece);
    }
    await corpus.close();
    await withheld.close();
    drafts.set(file.path, corpus.draft);

    if (newNotes.length > 0) notes.set(file.path, newNotes);
    else notes.delete(file.path);
    const commitWithheld = newNotes.length > 0 ? withheld.commit : () => transaction.remove(withheldFile);
    gains.push(selection.direction === 'withhold' ? commitWithheld : corpus.commit);
    losses.push(selection.direction === 'withhold' ? corpus.commit : commitWithheld);
  }

  await keepJsonRecords(dataset, editableFiles(dataset, { ...selection, withTable: true }), drafts, transaction);
  if (!existsSync(resolve(root, WITHHELD_IGNORE.file))) transaction.write(WITHHELD_IGNORE.file, WITHHELD_IGNORE.text);
  for (const commit of gains) commit();
  transaction.write(NOTES_FILE, formatNotes(notes));
  for (const commit of losses) commit();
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
  notes: Note[],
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

  for await (const placed of interleave(source, file, config, notes)) {
    const { fields, line, item } = placed.piece;
    const { canRewrite } = placed;
    const isCandidate = (placed.note !== undefined) === (selection.direction === 'restore');
    const entry = fields && isCandidate ? toEntry(fields, { file, line }) : undefined;
    const reason = entry && reasonToMove(entry, placed.note);
    if (!entry || !reason) {
      yield placed;
      continue;
    }
    const { id, project } = entry.role;
    const digest = valueDigest(entry.fields);
    yield { ...placed, move: { file, line, item, canRewrite, id, project, reason, isCopy, digest } };
  }
}
