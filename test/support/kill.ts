import { execa } from 'execa';
import { BIN } from './folder.ts';

// Returns a module to preload, which kills the command just before its Nth file rename.
const dieAt = (step) => `data:text/javascript,
  import fs from 'node:fs'; import { syncBuiltinESMExports } from 'node:module';
  const rename = fs.renameSync; let steps = 0;
  fs.renameSync = (...args) => { if (++steps === ${step}) process.kill(process.pid, 'SIGKILL'); return rename(...args); };
  syncBuiltinESMExports();`;

/** Kills a command at each point where it changes a file, in a fresh folder each time. Returns the number of points. */
export async function killAtEachStep(makeFolder, args, inspect) {
  for (let step = 1; ; step++) {
    const folder = makeFolder();
    const { signal } = await execa('node', ['--import', dieAt(step), BIN, ...args], {
      cwd: folder.root,
      reject: false,
    });
    if (signal !== 'SIGKILL') return step - 1;
    await inspect(folder);
  }
}
