import type { CorpusFile } from '../../dataset/corpus/files.ts';
import { closeUnread, openCorpusFile } from '../../dataset/corpus/open.ts';
import { rowEntry } from '../../dataset/corpus/project-table.ts';
import { type RoleReader, roleReader } from '../../dataset/corpus/roles.ts';
import { countRecords } from '../../dataset/count/count-records.ts';
import type { Dataset } from '../../dataset/open.ts';
import { bareId } from '../../dataset/records/bare-id.ts';
import { CITATION_ROLES } from '../../dataset/records/citation.ts';
import { collectItems, filterByRoles } from '../../dataset/records/collector.ts';
import type { Entry, Role } from '../../dataset/records/record.ts';
import { valueDigest } from '../../dataset/records/record-digest.ts';
import type { Note } from '../../dataset/storage/formats/withheld.ts';
import type { Edit } from '../../dataset/storage/write/edit.ts';
import { groupBy } from '../../dataset/text/order.ts';
import type { Position } from '../../dataset/text/position.ts';
import { keyReader, type LeavingRecord } from '../history/record-keys.ts';
import type { AllWithheld, Withheld } from './find-withheld.ts';
import { interleave, type PlacedPiece } from './interleave.ts';

/** A record on its way to or from `.withheld/`. */
export interface Move extends Position, LeavingRecord {
  id?: string;
  bareId?: string;
  /** True for a row of the side table, or a subset's copy of a record. Neither counts as a record in messages. */
  isCopy: boolean;
  reason: string;
  /** False where the file's format cannot be written, so that the user must drop the record. */
  canRewrite: boolean;
}

/** Says which records to move, and in which direction. */
export interface RecordSelection {
  direction: 'withhold' | 'restore';
  /** Whether the rows of the side table move too. */
  withTable?: boolean;
  /** The roles that `reasonFor` reads. */
  roles: readonly Role[];
  /** Returns the reason to move a record, or undefined if the record should stay where it is. */
  reasonFor(entry: Entry, note: Note | undefined): string | undefined;
}

/** Only these roles are read, so that a bad date in some record cannot block a takedown. */
const MOVE_ROLES: readonly Role[] = ['id', 'project', 'url', 'license', ...CITATION_ROLES];

/** A piece of a file. `selected` is present if it is a record that the selection moves. */
export interface JudgedPiece extends PlacedPiece {
  selected?: { entry: Entry; reason: string };
}

/**
 * Lists the records that a selection would move, without changing any file. The `edit` that will move them hashes the
 * files meanwhile, on another thread.
 */
export function findMoves(
  dataset: Dataset,
  withheld: AllWithheld,
  selection: RecordSelection,
  edit: Edit | undefined,
): Promise<Move[]> {
  const paths = editableFiles(dataset, selection).map(({ path }) => path);
  const moves = readMoves(dataset, withheld, selection);
  return edit ? edit.watchDuring(moves, paths) : moves;
}

async function readMoves(dataset: Dataset, withheld: AllWithheld, selection: RecordSelection): Promise<Move[]> {
  const moves: Move[] = [];
  const moveOf = moveMaker(dataset);
  for (const file of editableFiles(dataset, selection)) {
    if (selection.direction === 'withhold' && !holdsCopies(dataset, file)) {
      for (const move of await scanForMoves(dataset, file, selection)) moves.push(move);
      continue;
    }
    const isCopy = holdsCopies(dataset, file);
    const pieces = judgePieces(dataset, file, withheld.byFile.get(file.path), selection, moves);
    for await (const { piece, canRewrite, selected } of pieces) {
      if (!selected) continue;
      const { line, item } = piece;
      moves.push(moveOf(selected.entry, selected.reason, { file: file.path, line, item, canRewrite, isCopy }));
    }
  }
  return moves;
}

/** Finds the records to withhold from a file, with the scanner. */
async function scanForMoves(
  dataset: Dataset,
  file: CorpusFile,
  { roles, reasonFor }: RecordSelection,
): Promise<Move[]> {
  const { source, config, countOptions } = dataset;
  const opened = await openCorpusFile(source, file.path, config);
  await closeUnread(opened);
  if (!opened) return [];
  const place = { canRewrite: opened.format !== undefined, isCopy: false };
  const moveOf = moveMaker(dataset);
  const moves = collectItems((entry, position) =>
    moveOf(entry, reasonFor(entry, undefined) ?? '', Object.assign({}, position, place)),
  );
  const selected = filterByRoles(roles, (entry) => Boolean(reasonFor(entry, undefined)), moves);
  return (await countRecords({ source, config, countOptions, files: [file], roles: MOVE_ROLES }, selected)).result;
}

function moveMaker({
  config,
}: Dataset): (entry: Entry, reason: string, place: Position & Pick<Move, 'canRewrite' | 'isCopy'>) => Move {
  const readKeys = keyReader(config);
  // Node 20 takes several times as long to spread these objects.
  return ({ role: { id, project, url }, columns, fields }, reason, place) =>
    Object.assign(readKeys(fields, place), place, {
      id,
      bareId: bareId({ role: { id }, columns, fields }),
      project,
      url,
      reason,
      digest: valueDigest(fields),
    });
}

/** Whether a file is the side table or a subset. */
function holdsCopies({ config }: Dataset, { path, set = '' }: CorpusFile): boolean {
  return config.projects?.from === path || (config.sets[set]?.subset ?? false);
}

/** Lists each file to edit once. The corpus files come first, because their moves decide a subset's moves. */
export function editableFiles({ config, files, sets }: Dataset, { withTable }: RecordSelection): CorpusFile[] {
  const all = [...files, ...sets, ...(withTable && config.projects ? [{ path: config.projects.from }] : [])];
  return Array.from(groupBy(all, ({ path }) => path).values(), ([first]) => first);
}

/** Yields every piece of a file, withheld records included, and marks each record that is selected. */
export async function* judgePieces(
  dataset: Dataset,
  corpusFile: CorpusFile,
  withheld: Withheld | undefined,
  selection: RecordSelection,
  corpusMoves: Move[],
): AsyncIterable<JudgedPiece> {
  const { source, config } = dataset;
  const { path: file, split, set = '' } = corpusFile;
  const isSubset = config.sets[set]?.subset ?? false;
  // A subset's records may hold nothing but an id, so each moves when the corpus record with that id does.
  const corpusReasons = new Map(
    (isSubset ? corpusMoves : []).flatMap((move) => [move.id, move.bareId].map((id) => [id, move.reason] as const)),
  );
  const withRoles = roleReader(config, split, MOVE_ROLES);
  const toEntry: RoleReader =
    config.projects?.from === file ? (fields, position) => rowEntry(fields, config, position) : withRoles;
  const isCopy = holdsCopies(dataset, corpusFile);
  // The scanner has found the lines to withhold, and a restore needs no line of the corpus.
  const leaving = selection.direction === 'withhold' ? corpusMoves.filter((move) => move.file === file) : [];
  const lines = isCopy ? undefined : new Set(leaving.map(({ line }) => line));
  const reasonToMove = (entry: Entry, note: Note | undefined): string | undefined => {
    const { id, project } = entry.role;
    const corpusReason = id && corpusReasons.get(id);
    if (corpusReason) return corpusReason;
    return isSubset && !project ? undefined : selection.reasonFor(entry, note);
  };

  for await (const placed of interleave({ source, config, file, isCopy, lines }, withheld)) {
    const { fields, line } = placed.piece;
    const isCandidate = (placed.note !== undefined) === (selection.direction === 'restore');
    const entry = fields && isCandidate ? toEntry(fields, { file, line }) : undefined;
    const reason = entry && reasonToMove(entry, placed.note);
    yield entry && reason ? { selected: { entry, reason }, ...placed } : placed;
  }
}
