import { byCodePoint } from './order.ts';

/** A place in a file. The path is relative to the dataset's folder, with forward slashes. */
export interface Place {
  file?: string;
  line?: number;
}

/** Where a record starts. */
export interface Position {
  file: string;
  line: number;
}

export function byPosition(a: Position, b: Position): number {
  return a.file === b.file ? a.line - b.line : byCodePoint(a.file, b.file);
}

export function showPlace({ file = '', line }: Place): string {
  return line === undefined ? file : `${file}:${line}`;
}
