import type { Config } from '../../dataset/config/config.ts';
import { type JsonSettings, jsonRecordsFor } from '../../dataset/corpus/json/settings.ts';
import { closeUnread, eachPiece, type OpenFile, openCorpusFile } from '../../dataset/corpus/open.ts';
import type { Piece } from '../../dataset/corpus/piece.ts';
import { roleReader } from '../../dataset/corpus/roles.ts';
import { readSparsely, splitRun } from '../../dataset/corpus/sparse-lines.ts';
import type { Source } from '../../dataset/git/source.ts';
import { increment } from '../../dataset/records/collector.ts';
import type { Role } from '../../dataset/records/record.ts';
import { valueDigest } from '../../dataset/records/record-digest.ts';
import type { Note } from '../../dataset/storage/formats/withheld.ts';
import { decodeLeniently } from '../../dataset/text/decode.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { groupBy } from '../../dataset/text/order.ts';
import { countCopies } from '../history/record-versions.ts';
import type { Withheld } from './find-withheld.ts';

/** A piece of a corpus file, or a withheld record, with its place in the merged order of the two. */
export interface PlacedPiece {
  piece: Piece;
  /** The piece's index in the merged order. A frame (a header row, an array's bracket) does not use up an index. */
  slot: number;
  /** Present only if the piece is a withheld record. */
  note?: Note;
  /** Whether the file's format can be written. */
  canRewrite: boolean;
}

/** A corpus file, and how to read it. */
interface InterleavedFile {
  source: Source;
  config: Config;
  file: string;
  /** Whether the file is a subset or the side table, which need not have the corpus's roles. */
  isCopy: boolean;
  /** The lines of the file that must be parsed. If this is set, a piece may be a run of the others. */
  lines?: ReadonlySet<number>;
}

/** Yields the pieces of a corpus file, with each of its withheld records put back in its original place. */
export async function* interleave(
  published: InterleavedFile,
  stored: Withheld | undefined,
): AsyncIterable<PlacedPiece> {
  const { source, config, file, lines } = published;
  const withheld = withheldRecords(published, stored);
  let nextWithheld = (await withheld.next()).value;
  const opened = await openCorpusFile(source, file, config);
  if (lines && opened?.unparsed?.kind === 'lines') opened.pieces = readSparsely(opened.unparsed.chunks, file, lines);
  const canRewrite = opened?.format !== undefined;
  let slot = 0;

  /** Yields the withheld records whose place has been reached or, at the end of the file, all that remain. */
  async function* dueRecords(isEnd: boolean): AsyncIterable<PlacedPiece> {
    while (nextWithheld && (isEnd || nextWithheld.note.slot <= slot)) {
      yield { ...nextWithheld, slot: slot++, canRewrite };
      nextWithheld = (await withheld.next()).value;
    }
  }

  for await (let piece of eachPiece(opened)) {
    if (nextWithheld && piece.frame !== 'head') yield* dueRecords(piece.frame === 'tail');
    while (nextWithheld && piece.unparsedLines && nextWithheld.note.slot < slot + piece.unparsedLines) {
      const [start, rest] = splitRun(piece, nextWithheld.note.slot - slot);
      yield { piece: start, slot, canRewrite };
      slot = nextWithheld.note.slot;
      yield* dueRecords(false);
      piece = rest;
    }
    yield { piece, slot, canRewrite };
    if (!piece.frame) slot += piece.unparsedLines ?? 1;
  }
  yield* dueRecords(true);
}

/**
 * Opens the file of records that were withheld from a corpus file. It is read
 * with the corpus file's JSON layout, because its own content might suggest a different one.
 */
export async function openWithheld(
  source: Source,
  file: string,
  settings: JsonSettings,
  withheldFile: string,
): Promise<OpenFile | undefined> {
  const published = await openCorpusFile(source, file, settings);
  await closeUnread(published);
  const jsonRecords = published?.jsonRecords ?? jsonRecordsFor(file, settings);
  return openCorpusFile(source, withheldFile, { ...settings, jsonRecords });
}

/**
 * Yields each withheld record of a corpus file, with its note. A record is in both files if the user has undone
 * `withhold` with `git checkout`. The withheld copy is then skipped.
 */
async function* withheldRecords(
  { source, config, file, isCopy }: InterleavedFile,
  stored: Withheld | undefined,
): AsyncGenerator<{ piece: Piece; note: Note }, undefined> {
  if (!stored) return;
  const open = (): Promise<OpenFile | undefined> => openWithheld(source, file, config, stored.file);
  const roles: Role[] = isCopy ? [] : ['project', 'url'];
  const withRoles = roleReader(config, undefined, roles);
  const records: { digest: string; project?: string }[] = [];
  for await (const { fields, line } of eachPiece(await open()))
    if (fields) records.push({ digest: valueDigest(fields), project: withRoles(fields, { file, line }).role.project });
  if (records.length === 0) return;
  const published = await openCorpusFile(source, file, config);
  if ((await headOf(published)) !== (await headOf(await open()))) {
    const message = `Its header is no longer that of ${file}, so their rows cannot be mixed. Give the two files the same columns.`;
    throw new DatasheetError('bad-input', message, { file: stored.file, line: 1 });
  }

  const copies = await countCopies({ source, config, roles, files: published ? [{ path: file }] : [] }, records);
  const byDigest = groupBy(stored.notes, ({ digest }) => digest);
  let index = 0;
  for await (const piece of eachPiece(await open())) {
    if (!piece.fields) continue;
    const digest = records[index++]?.digest ?? '';
    if (copies.get(digest)) increment(copies, digest, -1);
    else yield { piece, note: byDigest.get(digest)?.shift() ?? { digest, slot: Infinity, reason: 'withheld earlier' } };
  }
}

/** Reads a file's header. For a JSON object it gives the kind of layout, since what precedes its records may change. */
async function headOf(opened: OpenFile | undefined): Promise<string> {
  let head = '';
  for await (const { frame, bytes } of eachPiece(opened)) {
    if (frame !== 'head') break;
    head = opened?.shape?.kind ?? decodeLeniently(bytes).replace(/[\s"]/g, '');
  }
  return head;
}
