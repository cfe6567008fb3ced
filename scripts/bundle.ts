import { chmodSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { execa } from 'execa';
import * as z from 'zod';
import { configSchema } from '../src/dataset/config/schema.ts';
import { sha256 } from '../src/dataset/text/digest.ts';
import { hashBuildInputs, INPUTS_HASH_FILE } from './build-inputs.ts';
import { thirdPartyNotices } from './notices.ts';
import { bundleProgram } from './program.ts';
import { compileWasm } from './scanner.ts';
import { precompileTemplates } from './templates.ts';

// Hash the inputs first, so that a file which is edited during the build leaves dist/ stale.
const inputsHash = hashBuildInputs();
const deleteDist = (): void => rmSync('dist', { recursive: true, force: true });
deleteDist();
// A failed build must not leave a command that starts and then crashes.
process.on('exit', (code) => code !== 0 && deleteDist());

const inputs = await bundleProgram();
chmodSync('dist/cli.js', 0o755);
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', thirdPartyNotices(inputs));
writeFileSync(
  'dist/datasheet.schema.json',
  `${JSON.stringify(z.toJSONSchema(configSchema, { io: 'input', target: 'draft-7' }), null, 2)}\n`,
);

await Promise.all([
  compileWasm('dist'),
  precompileTemplates('dist/templates.cjs'),
  execa('tsc', ['--project', 'scripts/tsconfig.types.json'], { preferLocal: true, stdio: 'inherit' }),
]);

// The build id tells which build wrote a cache entry, and a Spark executor must have the same id. package.json stands
// in for the libraries in dist/apart, whose versions it pins.
const parts = ['dist/program.js', 'dist/scanner.wasm', 'dist/converter.wasm', 'dist/templates.cjs', 'package.json'];
writeFileSync('dist/build-id', `${sha256(parts.map((file) => sha256(readFileSync(file))).join())}\n`);

await execa(process.execPath, ['scripts/bytecode.js'], { stdio: 'ignore' });
writeFileSync(INPUTS_HASH_FILE, inputsHash);
