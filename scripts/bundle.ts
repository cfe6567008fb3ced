import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { execa } from 'execa';
import * as z from 'zod';
import { configSchema } from '../src/config/schema.ts';
import { sha256 } from '../src/model/digest.ts';
import { thirdPartyNotices } from './notices.ts';
import { compileScanner } from './scanner.ts';

rmSync('dist', { recursive: true, force: true });

// Every library is bundled: two installs of one release must render the same bytes.
const { metafile } = await build({
  entryPoints: { cli: 'src/cli/main.ts', index: 'src/index.ts', worker: 'src/pipeline/worker.ts' },
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  minifyWhitespace: true,
  minifySyntax: true,
  legalComments: 'none',
  metafile: true,
  // Its main module would register a loader for .hbs files in any program that imports the library.
  alias: { handlebars: 'handlebars/dist/cjs/handlebars.js' },
  banner: { js: "import { createRequire as $require } from 'node:module'; const require = $require(import.meta.url);" },
});
chmodSync('dist/cli.js', 0o755);

writeFileSync('dist/THIRD-PARTY-NOTICES.txt', thirdPartyNotices(Object.keys(metafile.inputs)));
writeFileSync(
  'dist/datasheet.schema.json',
  `${JSON.stringify(z.toJSONSchema(configSchema, { io: 'input', target: 'draft-7' }), null, 2)}\n`,
);

await Promise.all([
  compileScanner('dist/scanner.wasm'),
  execa('tsc', ['--project', 'scripts/tsconfig.types.json'], { preferLocal: true, stdio: 'inherit' }),
]);

// What the cache was written by, and what a Spark executor must have too.
const templates = readdirSync('templates/default').map((name) => `templates/default/${name}`);
const parts = [...Object.keys(metafile.outputs), 'dist/scanner.wasm', ...templates].sort();
writeFileSync('dist/build-id', `${sha256(parts.map((file) => sha256(readFileSync(file))).join())}\n`);
