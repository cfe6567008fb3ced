import type { KeyName } from './key-batch.ts';
import type { Position } from './position.ts';

export interface Repeat {
  position: Position;
  first: Position;
  key: KeyName;
  value(): string;
}

export interface Duplicates {
  /** `null` when no record has an id or a fingerprint. */
  count: number | null;
  /** In the order of the files. Made as they are read, since there may be millions. */
  repeats(): Iterable<Repeat>;
}
