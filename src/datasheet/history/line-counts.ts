/** A slot is four words: the two halves of a line's hash, how many copies were added, and how many were matched. */
const [LOW, HIGH, ADDED, MATCHED, SLOT_WORDS] = [0, 1, 2, 3, 4];

/** Counts lines by their 64-bit hashes. A `Map` would take several times the memory and the time. */
export class LineCounts {
  /** How many of the added lines have not been matched. */
  unmatched = 0;
  #slots = new Int32Array(SLOT_WORDS << 12);
  #used = 0;

  add(low: number, high: number): void {
    const slots = this.#slots;
    const at = slotOf(slots, low, high);
    slots[at + LOW] = low;
    slots[at + HIGH] = high;
    slots[at + ADDED] = (slots[at + ADDED] as number) + 1;
    this.unmatched++;
    if (slots[at + ADDED] === 1 && ++this.#used * SLOT_WORDS > 0.7 * slots.length) this.#grow();
  }

  /** Matches one added copy of a line. Returns false if none is left. */
  match(low: number, high: number): boolean {
    const slots = this.#slots;
    const at = slotOf(slots, low, high);
    if (slots[at + MATCHED] === slots[at + ADDED]) return false;
    slots[at + MATCHED] = (slots[at + MATCHED] as number) + 1;
    this.unmatched--;
    return true;
  }

  /** Undoes one match of a line. Returns false if none is left. */
  unmatch(low: number, high: number): boolean {
    const slots = this.#slots;
    const at = slotOf(slots, low, high);
    if (slots[at + MATCHED] === 0) return false;
    slots[at + MATCHED] = (slots[at + MATCHED] as number) - 1;
    return true;
  }

  #grow(): void {
    const old = this.#slots;
    const slots = new Int32Array(2 * old.length);
    for (let from = 0; from < old.length; from += SLOT_WORDS) {
      if (old[from + ADDED] === 0) continue;
      const at = slotOf(slots, old[from + LOW] as number, old[from + HIGH] as number);
      for (let word = 0; word < SLOT_WORDS; word++) slots[at + word] = old[from + word] as number;
    }
    this.#slots = slots;
  }
}

/** Finds the slot that has a hash, or else the empty one to use for it. */
function slotOf(slots: Int32Array, low: number, high: number): number {
  const mask = slots.length - 1;
  let at = (low << 2) & mask;
  while (slots[at + ADDED] !== 0 && (slots[at + LOW] !== low || slots[at + HIGH] !== high))
    at = (at + SLOT_WORDS) & mask;
  return at;
}
