import { type JsonSettings, jsonRecordsFor } from '../corpus/json-settings.ts';
import { eachPiece, type OpenFile, openCorpusFile } from '../corpus/open.ts';
import type { Piece } from '../corpus/piece.ts';
import { increment } from '../model/collector.ts';
import { DatasheetError } from '../model/failure.ts';
import { groupBy } from '../model/order.ts';
import { valueDigest } from '../model/record-digest.ts';
import { decodeLeniently } from '../model/text.ts';
import type { Source } from '../source/source.ts';
import { type Note, withheldPath } from '../stored/withheld.ts';

export interface Placed {
  piece: Piece;
  /** Its place in the whole. A frame has none of its own. */
  slot: number;
  /** Only a withheld record has one. */
  note?: Note;
  /** Whether the file's format can be written. */
  canRewrite: boolean;
}

/** A corpus file as it would be with each of its withheld records back in its place. */
export async function* interleave(
  source: Source,
  file: string,
  settings: JsonSettings,
  notes: Note[],
): AsyncIterable<Placed> {
  const withheld = withheldRecords(source, file, settings, notes);
  let waiting = (await withheld.next()).value;
  const opened = await openCorpusFile(source, file, settings);
  const canRewrite = opened?.format !== undefined;
  let slot = 0;

  async function* due(isEnd: boolean): AsyncIterable<Placed> {
    for (; waiting && (isEnd || waiting.note.slot <= slot); waiting = (await withheld.next()).value)
      yield { ...waiting, slot: slot++, canRewrite };
  }

  for await (const piece of eachPiece(opened)) {
    if (waiting && piece.frame !== 'head') yield* due(piece.frame === 'tail');
    yield { piece, slot: piece.frame ? slot : slot++, canRewrite };
  }
  yield* due(true);
}

/** The withheld records of a corpus file. They are read in the same way as that file, whatever their own content shows. */
export async function openWithheld(
  source: Source,
  file: string,
  settings: JsonSettings,
): Promise<OpenFile | undefined> {
  if (!(await source.open(withheldPath(file)))) return undefined;
  const published = await openCorpusFile(source, file, settings);
  // Leaving the loop closes the file.
  for await (const _ of published?.pieces ?? []) break;
  const jsonRecords = published?.jsonRecords ?? jsonRecordsFor(file, settings);
  return openCorpusFile(source, withheldPath(file), { ...settings, jsonRecords });
}

/** A run that was killed can leave a record in both files. The corpus's copy is then the one that counts. */
async function* withheldRecords(
  source: Source,
  file: string,
  settings: JsonSettings,
  notes: Note[],
): AsyncGenerator<{ piece: Piece; note: Note }, undefined> {
  const kept = await census(await openWithheld(source, file, settings));
  if (kept.digests.size === 0) return;
  const published = await census(await openCorpusFile(source, file, settings), kept.digests);
  if (published.head !== kept.head) {
    const message = `Its header is no longer that of ${file}, so their rows cannot be mixed. Give the two files the same columns.`;
    throw new DatasheetError('bad-input', message, { file: withheldPath(file), line: 1 });
  }

  const byDigest = groupBy(notes, ({ digest }) => digest);
  for await (const piece of eachPiece(await openWithheld(source, file, settings))) {
    if (!piece.fields) continue;
    const digest = valueDigest(piece.fields);
    if (published.digests.get(digest)) increment(published.digests, digest, -1);
    else yield { piece, note: byDigest.get(digest)?.shift() ?? { digest, slot: Infinity, reason: 'withheld earlier' } };
  }
}

async function census(
  opened: OpenFile | undefined,
  only?: Map<string, number>,
): Promise<{ head: string; digests: Map<string, number> }> {
  const digests = new Map<string, number>();
  let head = '';
  for await (const { fields, frame, bytes } of eachPiece(opened)) {
    // What a JSON object has before its records, such as a version, may change without harm.
    if (frame === 'head') head = opened?.shape?.kind ?? decodeLeniently(bytes).replace(/[\s"]/g, '');
    const digest = fields && valueDigest(fields);
    if (digest && (only?.has(digest) ?? true)) increment(digests, digest);
  }
  return { head, digests };
}
