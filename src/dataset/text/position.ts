import { byCodePoint } from './order.ts';

/** A place in a file. The path is relative to the dataset's folder, with forward slashes. */
export interface Place {
  file?: string;
  line?: number;
  /** A record's number in its file. Set only where the record shares its line with the one before. */
  item?: number;
}

/** Where a record starts. */
export interface Position extends Place {
  file: string;
  line: number;
}

export function byPosition(a: Position, b: Position): number {
  return a.file === b.file ? a.line - b.line || (a.item ?? 0) - (b.item ?? 0) : byCodePoint(a.file, b.file);
}

export function showPlace({ file = '', line, item }: Place): string {
  return `${file}${line === undefined ? '' : `:${line}`}${item === undefined ? '' : ` (record ${item})`}`;
}

/** Adds the record's number to a message, if the place has one because several records share its line. */
export function withItem(message: string, { item }: Place): string {
  return item === undefined ? message : `${message} (This is record ${item} of the file.)`;
}
