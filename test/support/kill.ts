import { execa } from 'execa';
import { BIN } from './folder.ts';

// Loaded before the command: dies for real, just before its Nth rename.
const dieAt = (step) => `data:text/javascript,
  import fs from 'node:fs'; import { syncBuiltinESMExports } from 'node:module';
  const rename = fs.renameSync; let steps = 0;
  fs.renameSync = (...args) => { if (++steps === ${step}) process.kill(process.pid, 'SIGKILL'); return rename(...args); };
  syncBuiltinESMExports();`;

/** Runs a command in a fresh folder for each point at which it changes a file, killed there. Gives how many there were. */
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
