import type { Position } from '../../text/position.ts';

/** Whole lines of JSON, as a list of byte ranges. They are a file's own lines, or its records rewritten as lines. */
export interface Lines {
  parts: Uint8Array[];
  /** How many lines there are, if that is known already. */
  count?: number;
  /** Where each line's record is in the file. Absent if the lines are numbered as the file's are. */
  origins?: { lines: Uint32Array; items?: Uint32Array };
}

/** Lines, with the number of the first among all the lines of their file. */
export interface Block extends Lines {
  line: number;
}

/** Gives the position of the record on one of a block's lines. */
export function positionIn({ line: first, origins }: Block, file: string, line: number): Position {
  if (!origins) return { file, line };
  const item = origins.items?.[line - first];
  const position = { file, line: origins.lines[line - first] as number };
  return item ? { ...position, item } : position;
}

/** Thrown when the scanner cannot take a file. The plain reader must then read it, or say what is wrong. */
export class NotConvertible extends Error {}
