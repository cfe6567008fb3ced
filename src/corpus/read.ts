import { createHash } from 'node:crypto';
import type { Config } from '../config/config.ts';
import { TextDigest } from '../model/digest.ts';
import type { Position } from '../model/position.ts';
import type { Entry, Role } from '../model/record.ts';
import type { CorpusFile } from './files.ts';
import { storageOf } from './open.ts';
import type { Reading } from './piece.ts';
import { roleReader } from './roles.ts';

export interface Digest {
  update(chunk: Uint8Array): unknown;
  copy(): Digest;
  digest(encoding: 'hex'): string;
}

/** The sha256 that the lock has of a file. */
export function digestFor(file: string): Digest {
  const { kind, compression } = storageOf(file);
  return compression || kind === 'parquet' ? createHash('sha256') : new TextDigest();
}

/** The plain way through a file: every record is parsed and visited. `roles` are the ones to read, by default all. */
export async function readRecords(
  { pieces: batches }: Reading,
  { path: file, split }: CorpusFile,
  { config, roles }: { config: Config; roles?: readonly Role[] },
  visit: (entry: Entry, position: Position) => void,
): Promise<void> {
  const withRoles = roleReader(config, split, roles);
  for await (const pieces of batches) {
    for (const { line, item, fields } of pieces) {
      const position = item === undefined ? { file, line } : { file, line, item };
      if (fields) visit(withRoles(fields, position), position);
    }
  }
}
