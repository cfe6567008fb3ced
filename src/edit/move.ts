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
import { interleave, type Placed } from './interleave.ts';
import { keepJsonRecords } from './keep-json-records.ts';
import { requireCorpusFile, startRewrite } from './rewrite.ts';

/** A record on its way to or from `.withheld/`. */
export interface Move extends Position {
  id?: string;
  project?: string;
  digest: string;
  /** It is a row of the side table, or a subset's copy of a record, and is not counted as one. */
  isCopy: boolean;
  reason: string;
  /** False where the file's format cannot be written, so that the user must drop the record. */
  canRewrite: boolean;
}

export interface Selection {
  direction: 'withhold' | 'restore';
  /** Whether the rows of the side table move too. */
  withTable?: boolean;
  /** Why a record should cross over, or nothing if it should stay where it is. */
  why(entry: Entry, note: Note | undefined): string | undefined;
}

/** The records that a selection would move. Changes nothing. */
export async function findMoves(dataset: Dataset, selection: Selection): Promise<Move[]> {
  const notes = await readNotes(dataset.source);
  const moves: Move[] = [];
  for (const file of editableFiles(dataset, selection)) {
    for await (const { move } of select(dataset, file, notes.get(file.path) ?? [], selection, moves))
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
  const drafts = new Map<string, string>();

  for (const file of editableFiles(dataset, selection).filter(({ path }) => touched.has(path))) {
    const like = await requireCorpusFile(root, file.path, dataset.config);
    // Only its format is wanted, and leaving the loop closes the file.
    for await (const _ of like.pieces) break;
    const twin = withheldPath(file.path);
    const [corpus, withheld] = [
      startRewrite(root, transaction, file.path, like),
      startRewrite(root, transaction, twin, like),
    ];
    const kept: Note[] = [];
    for await (const { piece, slot, note, move } of select(
      dataset,
      file,
      notes.get(file.path) ?? [],
      selection,
      moves,
    )) {
      const away = move ? (note ? undefined : move) : note;
      if (away) kept.push({ digest: away.digest, slot, reason: away.reason });
      if (away || piece.frame) await withheld.write(piece);
      if (!away) await corpus.write(piece);
    }
    await corpus.close();
    await withheld.close();
    drafts.set(file.path, corpus.draft);

    if (kept.length > 0) notes.set(file.path, kept);
    else notes.delete(file.path);
    const commitTwin = kept.length > 0 ? withheld.commit : () => transaction.remove(twin);
    gains.push(selection.direction === 'withhold' ? commitTwin : corpus.commit);
    losses.push(selection.direction === 'withhold' ? corpus.commit : commitTwin);
  }

  await keepJsonRecords(dataset, editableFiles(dataset, { ...selection, withTable: true }), drafts, transaction);
  if (!existsSync(resolve(root, WITHHELD_IGNORE.file))) transaction.write(WITHHELD_IGNORE.file, WITHHELD_IGNORE.text);
  for (const commit of gains) commit();
  transaction.write(NOTES_FILE, formatNotes(notes));
  for (const commit of losses) commit();
}

/** The corpus first, since its moves decide those of a subset. */
function editableFiles({ config, files, sets }: Dataset, { withTable }: Selection): CorpusFile[] {
  const all = [...files, ...sets, ...(withTable && config.projects ? [{ path: config.projects.from }] : [])];
  return Array.from(groupBy(all, ({ path }) => path).values(), ([first]) => first);
}

async function* select(
  { source, config }: Dataset,
  { path: file, split, set = '' }: CorpusFile,
  notes: Note[],
  selection: Selection,
  known: Move[],
): AsyncIterable<Placed & { move?: Move }> {
  const table = config.projects?.from === file ? config.projects : undefined;
  const isSubset = config.sets[set]?.subset ?? false;
  // A subset may hold ids alone, and follows the corpus.
  const followed = new Map(isSubset ? known.map(({ id, reason }) => [id, reason]) : []);
  // A bad date elsewhere in the corpus must not stand in the way of a takedown.
  const withRoles = roleReader(config, split, ['id', 'project', 'url', 'license', 'licenseFile', 'commit', 'ref']);
  const asRow: RoleReader = (fields, position) => ({
    fields,
    columns: {},
    role: { project: rowProject(fields, table?.key ?? '', position) },
  });

  for await (const placed of interleave(source, file, config, notes)) {
    const { fields, line, item } = placed.piece;
    const { canRewrite } = placed;
    const isCandidate = (placed.note !== undefined) === (selection.direction === 'restore');
    const entry = fields && isCandidate ? (table ? asRow : withRoles)(fields, { file, line }) : undefined;
    const { id, project } = entry?.role ?? {};
    const reason =
      entry && ((id && followed.get(id)) || (isSubset && !project ? undefined : selection.why(entry, placed.note)));
    const isCopy = isSubset || table !== undefined;
    yield entry && reason
      ? {
          ...placed,
          move: { file, line, item, canRewrite, id, project, reason, isCopy, digest: valueDigest(entry.fields) },
        }
      : placed;
  }
}
