import type { Config } from '../config/config.ts';
import type { Entry, Role } from '../records/record.ts';
import type { Position } from '../text/position.ts';
import type { CorpusFile } from './files.ts';
import type { FileContents } from './piece.ts';
import { roleReader } from './roles.ts';

/** Parses and visits every record of a file, without the fast scanner. `roles` limits which roles are read. */
export async function readRecords(
  { pieces: batches }: FileContents,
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
