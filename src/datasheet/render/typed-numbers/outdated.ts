import type { Fields } from '../../../dataset/records/record.ts';
import { sha256 } from '../../../dataset/text/digest.ts';
import { fromStored } from '../../figures/stored-form.ts';
import type { TypedNumber } from './find/numbers.ts';
import { chooseFigures } from './match/choose-figure.ts';
import { isBound, isOutcome } from './match/sentence-cues.ts';

/**
 * Remembers the typed numbers that were once a figure. Nothing in "200 real pull requests" shows that it counts the
 * corpus once the corpus has 201, so the lock keeps a hash of each such number and its words.
 */
export class OutdatedNumbers {
  readonly #stored: string[];
  readonly #found = new Set<string>();
  readonly #lastFigures: Fields | undefined;

  /** `lastFigures` are those that the last build stored, if they differ from today's. */
  constructor(stored: string[], lastFigures: Fields | undefined) {
    this.#stored = stored;
    this.#lastFigures = lastFigures;
  }

  /** Picks the `candidates` that were a figure at some earlier build. `all` are the file's numbers, in order. */
  among(file: string, candidates: TypedNumber[], all: TypedNumber[]): TypedNumber[] {
    const before =
      this.#lastFigures && candidates.length > 0
        ? chooseFigures(all, { ...fromStored(this.#lastFigures), releases: {} })
        : [];
    return candidates.filter((candidate) => {
      // "Solved 9 of 200 tasks" has the same hash as "has 200 tasks", and was never a figure.
      if (isBound(candidate) || isOutcome(candidate)) return false;
      const key = sha256([file, candidate.text, candidate.label, candidate.phrase].join('\0')).slice(0, 12);
      const wasFigure =
        this.#stored.includes(key) || before.some(({ number, figure }) => number === candidate && figure);
      if (wasFigure) this.#found.add(key);
      return wasFigure;
    });
  }

  /** The hashes for the new lock. They change only with the figures, so that mending a page does not outdate the lock. */
  get hashes(): string[] {
    return this.#lastFigures ? [...this.#found].sort() : this.#stored;
  }
}
