import type { Code, PhrasingContent, Table } from 'mdast';
import type { Place } from '../../../dataset/text/position.ts';

/** Markdown that a helper has built as syntax nodes. It is inserted after parsing, so it is never parsed itself. */
export class Markup {
  // Private, so that a template cannot look inside a value of the view that is markup.
  readonly #nodes: Markup['nodes'];

  constructor(nodes: Markup['nodes']) {
    this.#nodes = nodes;
  }

  get nodes(): (PhrasingContent | Table | Code)[] {
    return this.#nodes;
  }
}

/** Makes a fenced code block. The Markdown writer chooses a fence that is longer than any in `value`. */
export function codeBlock(lang: string, value: string): Markup {
  return new Markup([{ type: 'code', lang, value }]);
}

export interface Slot {
  value: string | Markup;
  /** The template line that printed the value. */
  place: Place;
}

/** A token's delimiters are Unicode noncharacters, which mean nothing in Markdown and do not occur in ordinary text. */
const [OPEN, CLOSE] = ['\uFDD0', '\uFDD1'];
const TOKEN = /\uFDD0(\d+)\uFDD1/;

/**
 * Holds the values that templates print. A template prints an opaque token in place of each value, and `fillSlots` puts
 * the value in after the Markdown has been parsed. Text from the corpus can therefore never become markup.
 */
export class Slots {
  readonly #slots: Slot[] = [];

  token(slot: Slot): string {
    return `${OPEN}${this.#slots.push(slot) - 1}${CLOSE}`;
  }

  /** Splits text at its tokens, giving the literal parts with each token's slot between them. */
  split(text: string): (string | Slot)[] {
    return text.split(TOKEN).map((part, index) => (index % 2 === 0 ? part : (this.#slots[Number(part)] ?? '')));
  }
}

export function hasToken(text: string): boolean {
  return text.includes(OPEN);
}
