import type { PhrasingContent, Table } from 'mdast';
import type { Place } from '../../model/position.ts';

/** Markdown that a helper has built as nodes, and that therefore never meets the parser. */
export class Markup {
  readonly nodes: (PhrasingContent | Table)[];

  constructor(nodes: Markup['nodes']) {
    this.nodes = nodes;
  }
}

export interface Slot {
  value: string | Markup;
  /** The template line that printed it. */
  place: Place;
}

/** Two of Unicode's noncharacters: they mean nothing to Markdown, and no text has a use for them. */
const [OPEN, CLOSE] = ['\uFDD0', '\uFDD1'];
const TOKEN = /\uFDD0(\d+)\uFDD1/;

/**
 * A template prints an opaque token for each value, and the value goes in after the Markdown has been
 * parsed. So corpus text can never become markup, whatever it holds and wherever it is put.
 */
export class Slots {
  readonly #slots: Slot[] = [];

  token(slot: Slot): string {
    return `${OPEN}${this.#slots.push(slot) - 1}${CLOSE}`;
  }

  /** A text's own stretches and the slots between them. */
  split(text: string): (string | Slot)[] {
    return text.split(TOKEN).map((part, index) => (index % 2 === 0 ? part : (this.#slots[Number(part)] ?? '')));
  }
}

export function hasToken(text: string): boolean {
  return text.includes(OPEN);
}
