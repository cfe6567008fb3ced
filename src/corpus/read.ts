import { createHash } from 'node:crypto';
import type { Config } from '../config/config.ts';
import { TextDigest } from '../model/digest.ts';
import type { Position } from '../model/position.ts';
import type { Entry, Role } from '../model/record.ts';
import type { Source } from '../source/source.ts';
import { type CorpusFile, noSuchCorpus } from './files.ts';
import { openCorpusFile, storageOf } from './open.ts';
import { roleReader } from './roles.ts';

export interface Visitor {
  /** The roles to read. By default, all. */
  roles?: readonly Role[];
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
  const { kind, compression } = storageOf(file);
  const digest: Pick<TextDigest, 'digest'> & { update(chunk: Uint8Array): unknown } =
    compression || kind === 'parquet' ? createHash('sha256') : new TextDigest();
  const opened = await openCorpusFile(source, file, (chunk) => {
    digest.update(chunk);
    visit.bytes?.(chunk.length);
  });
  if (!opened) throw noSuchCorpus(source, file);

  const withRoles = roleReader(config, split, visit.roles);
  for await (const pieces of opened.pieces) {
    for (const { line, item, fields } of pieces) {
      const position = item === undefined ? { file, line } : { file, line, item };
      if (fields) visit.record(withRoles(fields, position), position);
    }
  }
  return digest.digest('hex');
}
