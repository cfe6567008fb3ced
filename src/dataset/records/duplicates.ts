import type { Position } from '../text/position.ts';
import type { KeyBatch, KeyName } from './key-batch.ts';

/** A record whose id or fingerprint is the same as that of the earlier record at `first`. */
export interface Repeat {
  position: Position;
  first: Position;
  key: KeyName;
  value(): string;
}

export interface Duplicates {
  /** How many records repeat an id or a fingerprint. `null` when no record has either. */
  count: number | null;
  /** Yields the repeats in the order of the files. They are made on demand, since there may be millions. */
  repeats(): Iterable<Repeat>;
  /** The records' ids and fingerprints, for a search that spans the corpus and its sets. */
  batches: KeyBatch[];
}
