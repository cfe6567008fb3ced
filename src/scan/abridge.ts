import type { Machine } from './machine.ts';
import { OBJECT, OTHER_LIST, OTHER_TEXT, TEXT, TEXTS } from './protocol.ts';

/** Below this, parsing a value takes less time than cutting it out. */
const LONG_BYTES = 256;

const STAND_INS = new Map([
  [TEXT, '"x"'],
  [OTHER_TEXT, '"x"'],
  [TEXTS, '["x"]'],
  [OTHER_LIST, '[0]'],
  [OBJECT, '{"x":0}'],
]);

/** The line at hand, with a short value of the same type for each long one that is neither kept nor has a sign. */
export function abridge(machine: Machine, kept: ReadonlySet<number>, signs: number): string {
  let [text, from] = ['', machine.lineStart];
  for (const [index, field] of machine.lineEnd - from > 2 * LONG_BYTES ? machine.fields().entries() : []) {
    const standIn = STAND_INS.get(field.type);
    if (!standIn || field.end - field.start < LONG_BYTES || kept.has(index) || field.signs & signs) continue;
    text += machine.text(from, field.start) + standIn;
    from = field.end;
  }
  return text + machine.text(from, machine.lineEnd);
}
