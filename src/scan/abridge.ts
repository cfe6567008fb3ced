import { FOR_ADDRESS, OBJECT, OTHER_LIST, OTHER_TEXT, TEXT, TEXTS } from './protocol.ts';
import type { Field, WasmScanner } from './wasm-scanner.ts';

/** Below this, parsing a value takes less time than cutting it out. */
const LONG_BYTES = 256;

const STAND_INS = new Map([
  [TEXT, '"x"'],
  [OTHER_TEXT, '"x"'],
  [TEXTS, '["x"]'],
  [OTHER_LIST, '[0]'],
  [OBJECT, '{"x":0}'],
]);

/** `findAddresses` reads up to 265 characters before an @, and 40 after the domain. Each takes up to six bytes. */
const [BEFORE_AT, AFTER_DOMAIN] = [6 * 265, 6 * 40];
const SPACE = 32;

/** The line at hand, with each long value that is not `kept` cut to what bears on `sign`, or to a stand-in. */
export function abridge(machine: WasmScanner, kept: ReadonlySet<number>, sign: number): string {
  let text = '';
  let from = machine.lineStart;
  for (const field of machine.fields(LONG_BYTES)) {
    if (kept.has(field.index)) continue;
    const short = field.signs & sign ? excerpt(machine, field, sign) : STAND_INS.get(field.type);
    if (short === undefined) continue;
    text += machine.text(from, field.start) + short;
    from = field.end;
  }
  return text + machine.text(from, machine.lineEnd);
}

/** Cut at spaces, which are never inside an escape or a character. Nothing for a value that is not a string. */
function excerpt(machine: WasmScanner, field: Field, sign: number): string | undefined {
  if (field.type !== TEXT && field.type !== OTHER_TEXT) return undefined;
  const start = field.start + 1;
  const bytes = machine.bytes(start, field.end - 1);
  const spaceAfter = (offset: number): number => bytes.indexOf(SPACE, offset) + 1 || bytes.length;
  const spaceBefore = (offset: number): number => (offset > 0 ? Math.max(bytes.lastIndexOf(SPACE, offset), 0) : 0);
  const [from, to] =
    sign === FOR_ADDRESS
      ? [spaceBefore(field.firstAt - start - BEFORE_AT), spaceAfter(spaceAfter(field.lastAt - start) + AFTER_DOMAIN)]
      : [0, spaceAfter(field.headEnd - start)];
  return `"${bytes.toString('utf8', from, to)}"`;
}
