import type { DateFieldTest } from '../../corpus/date-fields.ts';
import type { Entry } from '../../records/record.ts';
import type { WasmScanner } from './wasm-scanner.ts';

/**
 * The list, at the end of a shape's plan, of the fields that have held only dates. WebAssembly checks these on each
 * line. A field leaves the list at its first other value, so a field of mixed values is passed to the host only once.
 */
export class DateWatch {
  readonly #wasm: WasmScanner;
  readonly #address: number;
  #fields: [index: number, name: string][];

  constructor(wasm: WasmScanner, address: number, fields: [index: number, name: string][]) {
    this.#wasm = wasm;
    this.#address = address;
    this.#fields = fields;
  }

  /** Drops the fields that are not dates in this record, and writes the list. Returns its size in bytes. */
  narrow(entry: Entry, isDate: DateFieldTest): number {
    this.#fields = this.#fields.filter(([, name]) => isDate(entry, name));
    return this.#wasm.write(this.#address, [this.#fields.length, ...this.#fields.map(([index]) => index)]);
  }
}
