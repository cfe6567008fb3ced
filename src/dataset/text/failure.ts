import { printable } from './phrases.ts';
import { type Place, withItem } from './position.ts';

/** The causes for which a command exits 2, by their codes. */
export const FAILURES = {
  'bad-usage': 'The command line is wrong.',
  'bad-config': '`datasheet.yaml` is wrong.',
  'bad-input': 'The corpus, or another input file, cannot be read.',
  'bad-template': '`answers.md`, or another template, has a mistake.',
  'in-the-way': 'A file that the tool did not write, another writer or a half-done edit is in the way.',
  'lfs-pointer': 'A corpus file is a Git LFS pointer, and not the data.',
  'cannot-rewrite': 'The tool cannot edit a file in that format, so you must.',
  network: 'A repository could not be reached.',
  system: 'The operating system refused something, or the tool failed unexpectedly.',
};

export type FailureCode = keyof typeof FAILURES;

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
