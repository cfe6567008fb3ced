import { type JsonSettings, jsonRecordsFor } from '../corpus/json-settings.ts';
import { closeUnread, eachPiece, type OpenFile, openCorpusFile } from '../corpus/open.ts';
import type { Piece } from '../corpus/piece.ts';
import { increment } from '../model/collector.ts';
import { DatasheetError } from '../model/failure.ts';
import { groupBy } from '../model/order.ts';
import { valueDigest } from '../model/record-digest.ts';
import { decodeLeniently } from '../model/text.ts';
import type { Source } from '../source/source.ts';
import type { Note } from '../stored/withheld.ts';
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

/** Yields the pieces of a corpus file, with each of its withheld records put back in its original place. */
export async function* interleave(
  source: Source,
  file: string,
  settings: JsonSettings,
  stored: Withheld | undefined,
): AsyncIterable<PlacedPiece> {
  const withheld = withheldRecords(source, file, settings, stored);
  let nextWithheld = (await withheld.next()).value;
  const opened = await openCorpusFile(source, file, settings);
  const canRewrite = opened?.format !== undefined;
  let slot = 0;

  /** Yields the withheld records whose place has been reached or, at the end of the file, all that remain. */
  async function* dueRecords(isEnd: boolean): AsyncIterable<PlacedPiece> {
    while (nextWithheld && (isEnd || nextWithheld.note.slot <= slot)) {
      yield { ...nextWithheld, slot: slot++, canRewrite };
      nextWithheld = (await withheld.next()).value;
    }
  }

  for await (const piece of eachPiece(opened)) {
    if (nextWithheld && piece.frame !== 'head') yield* dueRecords(piece.frame === 'tail');
    yield { piece, slot: piece.frame ? slot : slot++, canRewrite };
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
  source: Source,
  file: string,
  settings: JsonSettings,
  stored: Withheld | undefined,
): AsyncGenerator<{ piece: Piece; note: Note }, undefined> {
  if (!stored) return;
  const withheld = await summariseFile(await openWithheld(source, file, settings, stored.file));
  if (withheld.digests.size === 0) return;
  const published = await summariseFile(await openCorpusFile(source, file, settings), withheld.digests);
  if (published.head !== withheld.head) {
    const message = `Its header is no longer that of ${file}, so their rows cannot be mixed. Give the two files the same columns.`;
    throw new DatasheetError('bad-input', message, { file: stored.file, line: 1 });
  }

  const byDigest = groupBy(stored.notes, ({ digest }) => digest);
  for await (const piece of eachPiece(await openWithheld(source, file, settings, stored.file))) {
    if (!piece.fields) continue;
    const digest = valueDigest(piece.fields);
    if (published.digests.get(digest)) increment(published.digests, digest, -1);
    else yield { piece, note: byDigest.get(digest)?.shift() ?? { digest, slot: Infinity, reason: 'withheld earlier' } };
  }
}

/** Reads a file's header, and counts its records by digest. With `only`, counts just the digests that it has. */
async function summariseFile(
  opened: OpenFile | undefined,
  only?: Map<string, number>,
): Promise<{ head: string; digests: Map<string, number> }> {
  const digests = new Map<string, number>();
  let head = '';
  for await (const { fields, frame, bytes } of eachPiece(opened)) {
    // For a JSON object, only its kind of layout must match. What precedes its records, such as a version, may change.
    if (frame === 'head') head = opened?.shape?.kind ?? decodeLeniently(bytes).replace(/[\s"]/g, '');
    const digest = fields && valueDigest(fields);
    if (digest && (only?.has(digest) ?? true)) increment(digests, digest);
  }
  return { head, digests };
}
