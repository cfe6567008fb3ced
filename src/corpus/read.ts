import type { Config } from '../config/config.ts';
import { TextDigest } from '../model/digest.ts';
import { DatasheetError } from '../model/failure.ts';
import type { Position } from '../model/position.ts';
import type { Entry } from '../model/record.ts';
import { lfsPointer } from '../source/lfs.ts';
import type { Source } from '../source/source.ts';
import { type CorpusFile, noSuchCorpus } from './files.ts';
import { readJsonLines } from './json-lines.ts';
import { roleReader } from './roles.ts';

export interface Visitor {
  record(entry: Entry, position: Position): void;
  bytes?(count: number): void;
}

/** Streams one corpus file's records to a visitor, and gives the file's sha256. */
export async function readCorpusFile(
  source: Source,
  { path: file, split }: CorpusFile,
  config: Config,
  visit: Visitor,
): Promise<string> {
  const chunks = await source.open(file);
  if (!chunks) throw noSuchCorpus(source, file);
  const digest = new TextDigest();
  const withRoles = roleReader(config, split);

  async function* watched(stream: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
    for await (const chunk of stream) {
      if (lfsPointer(chunk)) {
        const remedy = 'Run `git lfs pull`; in GitHub Actions, check out with `lfs: true`.';
        throw new DatasheetError('bad-input', `This is a Git LFS pointer, not the corpus. ${remedy}`, {
          file,
          line: 1,
        });
      }
      digest.update(chunk);
      visit.bytes?.(chunk.length);
      yield chunk;
    }
  }

  for await (const pieces of readJsonLines(watched(chunks), file)) {
    for (const { line, fields } of pieces) {
      const position = { file, line };
      if (fields) visit.record(withRoles(fields, position), position);
    }
  }
  return digest.hex();
}
