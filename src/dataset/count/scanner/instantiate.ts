import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../../storage/package-root.ts';

const modules = new Map<string, WebAssembly.Module>();
let isOutOfMemory = false;

/**
 * Makes an instance of one of the WebAssembly modules, and returns its exports. Returns undefined if WebAssembly cannot
 * run, as under `--jitless` or when `ulimit -v` leaves too little address space.
 */
export function instantiate<Exports>(name: 'scanner' | 'converter', host: object = {}): Exports | undefined {
  if (isOutOfMemory || typeof WebAssembly === 'undefined') return undefined;
  const module = modules.get(name) ?? new WebAssembly.Module(readFileSync(join(packageRoot(), `dist/${name}.wasm`)));
  modules.set(name, module);
  try {
    return new WebAssembly.Instance(module, { host }).exports as Exports;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    isOutOfMemory = true;
    return undefined;
  }
}
