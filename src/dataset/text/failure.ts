import { printable } from './phrases.ts';
import { type Place, withItem } from './position.ts';

export type FailureCode =
  | 'bad-usage'
  | 'bad-config'
  | 'bad-input'
  | 'bad-template'
  | 'in-the-way'
  | 'lfs-pointer'
  | 'cannot-rewrite'
  | 'network'
  | 'system';

/** Thrown when a command cannot do its job. The message gives the cause and the remedy, and the command exits 2. */
export class DatasheetError extends Error {
  override readonly name = 'DatasheetError';
  readonly code: FailureCode;
  readonly file: string | undefined;
  readonly line: number | undefined;

  constructor(code: FailureCode, message: string, { file, line, item }: Place = {}) {
    super(printable(withItem(message, { item })));
    this.code = code;
    this.file = file;
    this.line = line;
  }
}

/** Whether an error has one of these system error codes, such as `ENOENT`. */
export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && 'code' in error && codes.includes(String(error.code));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
