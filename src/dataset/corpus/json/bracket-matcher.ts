import type { Position } from '../../text/position.ts';
import { MAX_LEVELS, tooDeep } from '../piece.ts';

const [QUOTE, BACKSLASH] = [34, 92];

/** Finds where a JSON object or array ends, across chunks, without building it. */
export class BracketMatcher {
  #depth = 0;
  #isInString = false;
  #isEscaped = false;

  /** Returns the index just past the closing bracket, or -1 if the value goes on in the next chunk. */
  end(bytes: Uint8Array, from: number, position: Position): number {
    for (let at = from; at < bytes.length; at++) {
      const byte = bytes[at];
      if (this.#isEscaped) this.#isEscaped = false;
      else if (byte === QUOTE) this.#isInString = !this.#isInString;
      else if (this.#isInString) this.#isEscaped = byte === BACKSLASH;
      else if (byte === 123 || byte === 91) {
        if (++this.#depth > MAX_LEVELS) throw tooDeep(position);
      } else if ((byte === 125 || byte === 93) && --this.#depth === 0) return at + 1;
    }
    return -1;
  }
}
