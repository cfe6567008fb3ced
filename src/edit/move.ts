import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { CorpusFile } from '../corpus/files.ts';
import { roleReader } from '../corpus/roles.ts';
import { formatNotes, NOTES_FILE, type Note, readNotes, WITHHELD_IGNORE, withheldPath } from '../ledger/withheld.ts';
import type { Position } from '../model/position.ts';
import type { Entry } from '../model/record.ts';
import { valueDigest } from '../model/record-digest.ts';
import type { Dataset } from '../pipeline/survey.ts';
import type { Transaction } from '../plan/transaction.ts';
import { interleave, type Placed } from './interleave.ts';
import { requireCorpusFile, startRewrite } from './rewrite.ts';

/** A record on its way to or from `.withheld/`. */
export interface Move extends Position {
  id?: string;
  project?: string;
  digest: string;
  reason: string;
}

export interface Selection {
  direction: 'withhold' | 'restore';
  /** Why a record should cross over, or nothing if it should stay where it is. */
  why(entry: Entry, note: Note | undefined): string | undefined;
}

/** The records that a selection would move. Changes nothing. */
export async function findMoves(dataset: Dataset, selection: Selection): Promise<Move[]> {
  const notes = await readNotes(dataset.source);
  const moves: Move[] = [];
  for (const file of dataset.files) {
    for await (const { move } of select(dataset, file, notes.get(file.path) ?? [], selection))
      if (move) moves.push(move);
  }
  return moves;
}

/**
 * Rewrites each corpus file that has a record to move, and its withheld twin. The file that gains is
 * put in place before the one that loses, so a kill can leave a record in both but never in neither.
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

  for (const file of dataset.files.filter(({ path }) => touched.has(path))) {
    const like = await requireCorpusFile(root, file.path);
    // Only its format is wanted, and leaving the loop closes the file.
    for await (const _ of like.pieces) break;
    const twin = withheldPath(file.path);
    const [corpus, withheld] = [
      startRewrite(root, transaction, file.path, like),
      startRewrite(root, transaction, twin, like),
    ];
    const kept: Note[] = [];
    for await (const { piece, slot, note, move } of select(dataset, file, notes.get(file.path) ?? [], selection)) {
      const away = move ? (note ? undefined : move) : note;
      if (away) kept.push({ digest: away.digest, slot, reason: away.reason });
      if (away || piece.frame) await withheld.write(piece);
      if (!away) await corpus.write(piece);
    }
    await corpus.close();
    await withheld.close();

    if (kept.length > 0) notes.set(file.path, kept);
    else notes.delete(file.path);
    const commitTwin = kept.length > 0 ? withheld.commit : () => transaction.remove(twin);
    gains.push(selection.direction === 'withhold' ? commitTwin : corpus.commit);
    losses.push(selection.direction === 'withhold' ? corpus.commit : commitTwin);
  }

  if (!existsSync(resolve(root, WITHHELD_IGNORE.file)))
    transaction.place(transaction.draft(WITHHELD_IGNORE.text), WITHHELD_IGNORE.file);
  for (const commit of gains) commit();
  transaction.place(transaction.draft(formatNotes(notes)), NOTES_FILE);
  for (const commit of losses) commit();
}

async function* select(
  { source, config }: Dataset,
  { path: file, split }: CorpusFile,
  notes: Note[],
  selection: Selection,
): AsyncIterable<Placed & { move?: Move }> {
  // A bad date elsewhere in the corpus must not stand in the way of a takedown.
  const withRoles = roleReader(config, split, ['id', 'project', 'url', 'license', 'licenseFile', 'commit']);
  for await (const placed of interleave(source, file, notes)) {
    const { fields, line } = placed.piece;
    const isCandidate = (placed.note !== undefined) === (selection.direction === 'restore');
    const entry = fields && isCandidate ? withRoles(fields, { file, line }) : undefined;
    const reason = entry && selection.why(entry, placed.note);
    if (!entry || !reason) yield placed;
    else
      yield {
        ...placed,
        move: { file, line, id: entry.role.id, project: entry.role.project, digest: valueDigest(entry.fields), reason },
      };
  }
}
