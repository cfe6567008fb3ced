// Runs `check` on the sample dataset, and saves the V8 bytecode of the code that ran. This script is plain JavaScript
// in its own process, because V8 accepts bytecode only from a run with the same flags.
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { Script } from 'node:vm';

const filename = resolve('dist/program.js');
// The bytecode keeps this name for stack traces, wherever the package is installed.
const script = new Script(readFileSync(filename, 'utf8'), { filename: 'corpus-datasheet/dist/program.js' });
process.argv.splice(2, Infinity, 'check', '--no-cache');
await script.runInThisContext()(createRequire(filename), filename).cli();
writeFileSync('dist/program.bytecode', script.createCachedData());
// Whether the sample is stale is not the build's concern.
process.exitCode = 0;
