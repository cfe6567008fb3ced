import { writeFileSync } from 'node:fs';
import { transformSync } from 'esbuild';
import { precompile } from '../src/render/compile.ts';
import { readBuiltIns } from '../src/render/templates.ts';

/** Compiles the built-in templates into one module, by their names. */
export async function precompileTemplates(outFile: string): Promise<void> {
  const entries = Array.from(await readBuiltIns(), ([name, template]) => {
    const isRoot = name === 'datasheet' || name === 'attribution';
    return `${JSON.stringify(name)}: ${precompile(template, isRoot)}`;
  });
  writeFileSync(outFile, transformSync(`module.exports = {${entries.join(',')}};`, { minify: true }).code);
}
