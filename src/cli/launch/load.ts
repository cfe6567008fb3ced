import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Script } from 'node:vm';

type Program = typeof import('./program.ts');

/**
 * Loads the main bundle with the bytecode that the build saved, because compiling it takes a third of a small check's
 * time. Another version of V8 ignores that bytecode and compiles as usual.
 */
export function loadProgram(): Program {
  const folder = import.meta.dirname;
  const filename = join(folder, 'program.js');
  const cachedData = readFileSync(join(folder, 'program.bytecode'));
  const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData });
  return script.runInThisContext()(createRequire(filename), filename);
}
