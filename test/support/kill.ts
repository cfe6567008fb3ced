import { execa } from 'execa';
import { BIN } from './folder.ts';

/** Runs the built command, and runs the code `interference` in it just before its Nth call of these `fs` functions. */
export function runInterfered(folder, args, { step, interference, functions = ['renameSync'] }) {
  const preload = `
    import fs from 'node:fs'; import { syncBuiltinESMExports } from 'node:module';
    const real = { ...fs }; let steps = 0;
    for (const name of ${JSON.stringify(functions)}) fs[name] = (...args) => {
      if (++steps === ${step}) { ${interference} }
      return real[name](...args);
    };
    syncBuiltinESMExports();`;
  return execa('node', ['--import', `data:text/javascript,${encodeURIComponent(preload)}`, BIN, ...args], {
    cwd: folder.root,
    reject: false,
  });
}

/** Kills the built command just before its Nth call of these `fs` functions. Returns false if it ended before that. */
export async function killAt(folder, args, step, functions) {
  const interference = `process.kill(process.pid, 'SIGKILL')`;
  return (await runInterfered(folder, args, { step, interference, functions })).signal === 'SIGKILL';
}

/** Runs a command in a fresh folder for each of its renames, killed at that rename. Returns how many there were. */
export async function killAtEachStep(makeFolder, args, inspect) {
  for (let step = 1; ; step++) {
    const folder = makeFolder();
    if (!(await killAt(folder, args, step))) return step - 1;
    await inspect(folder);
  }
}
