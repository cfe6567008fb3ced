import { createHash, randomBytes } from 'node:crypto';
import type { CorpusFile } from '../../dataset/corpus/files.ts';
import { closeUnread, openCorpusFile } from '../../dataset/corpus/open.ts';
import type { Corpus, KeptLine } from '../../dataset/count/count-records.ts';
import { NotConvertible, positionIn } from '../../dataset/count/scanner/block.ts';
import { Converter } from '../../dataset/count/scanner/convert/converter.ts';
import { readAsLines } from '../../dataset/count/scanner/read-lines.ts';
import { sameFileOnDisk } from '../../dataset/git/blobs.ts';
import type { BlobRef, Source } from '../../dataset/git/source.ts';
import { sizeOnDisk } from '../../dataset/git/work-tree.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { comparedAhead } from './compare-ahead.ts';
import { LineCounts } from './line-counts.ts';

/** If the lines that differ take more memory than this on one side, the corpora are left whole. */
const MAX_KEPT_BYTES = 128 << 20;
const BYTES_PER_LINE = 200;

/**
 * Takes the records that are the same, byte for byte, out of two versions of a corpus, so that comparing the rest by
 * value is quick. Both lose the same records, but perhaps not all that they share.
 */
export async function withoutCommonRecords(then: Corpus, now: Corpus): Promise<[then: Corpus, now: Corpus]> {
  if (now.countOptions?.isPlain) return [then, now];
  const same = await identicalFiles(then, now);
  const [before, after] = [then, now].map((corpus) => ({
    ...corpus,
    files: corpus.files.filter(({ path }) => !same.has(path)),
  })) as [Corpus, Corpus];
  if (before.files.length === 0 || after.files.length === 0) return [before, after];
  try {
    const secret = randomBytes(16);
    const counts = new LineCounts();
    await pickLines(after, secret, (low, high) => void counts.add(low, high));
    // The older version is read only once, since git is slow to unpack it.
    const gone = await pickLines(before, secret, (low, high) => !counts.match(low, high));
    const gained =
      counts.unmatched === 0 ? new Map() : await pickLines(after, secret, (low, high) => !counts.unmatch(low, high));
    return [
      { ...before, keptLines: gone },
      { ...after, keptLines: gained },
    ];
  } catch (error) {
    // The comparison by value reports whatever is wrong with a file.
    if (error instanceof NotConvertible || error instanceof DatasheetError) return [before, after];
    throw error;
  }
}

async function identicalFiles(then: Corpus, { source, records = source, files }: Corpus): Promise<Set<string>> {
  const splits = new Map(files.map(({ path, split }) => [path, split]));
  const same = new Set<string>();
  for (const { path, split } of then.files) {
    const blob = splits.has(path) && splits.get(path) === split ? await then.source.blob?.(path) : undefined;
    if (blob && (await holdsBlob(records, path, blob))) same.add(path);
  }
  return same;
}

async function holdsBlob(source: Source, path: string, blob: BlobRef): Promise<boolean> {
  const onDisk = source.pathOnDisk?.(path);
  if (!onDisk) return blob.id === (await source.blob?.(path))?.id;
  if (sizeOnDisk(source, path) !== (await blob.size())) return false;
  return (await comparedAhead(source, path, blob.id)) ?? (await sameFileOnDisk(onDisk, blob)) !== undefined;
}

/** Passes the two halves of each line's hash to `isPicked`, and returns the lines that it picks, by path. */
async function pickLines(
  { source, records = source, config, files }: Corpus,
  secret: Buffer,
  isPicked: (low: number, high: number) => boolean | undefined,
): Promise<Map<string, KeptLine[]>> {
  const converter = new Converter();
  let keptBytes = 0;
  async function pickFrom({ path: file, split = '' }: CorpusFile): Promise<KeptLine[]> {
    const opened = await openCorpusFile(records, file, config);
    if (!opened?.unparsed) {
      await closeUnread(opened);
      throw new NotConvertible();
    }
    // A record that has moved to another split is not the same.
    const key = createHash('sha256').update(secret).update(split).digest();
    const kept: KeptLine[] = [];
    let line = 1;
    for await (const lines of readAsLines(opened.unparsed, () => ({ file, line }))) {
      const block = { ...lines, line };
      const words = converter.hashLines(lines.parts, key);
      for (let at = 0; at < words.length; at += 3, line++) {
        if (!isPicked(words[at] as number, words[at + 1] as number)) continue;
        const bytes = Buffer.from(converter.input.subarray(at === 0 ? 0 : words[at - 1], words[at + 2]));
        kept.push({ bytes, position: positionIn(block, file, line) });
        keptBytes += bytes.length + BYTES_PER_LINE;
      }
      if (keptBytes > MAX_KEPT_BYTES) throw new NotConvertible();
    }
    return kept;
  }
  const picked = new Map<string, KeptLine[]>();
  for (const file of files) picked.set(file.path, await pickFrom(file));
  return picked;
}
