import { writeFileSync } from 'node:fs';
import { transformSync } from 'esbuild';
import { ALL_PROMISES } from '../src/dataset/promises/table.ts';
import { precompile } from '../src/datasheet/render/template/compile.ts';
import { readBuiltIns } from '../src/datasheet/render/template/load.ts';

/** Compiles the built-in templates into one module, by their names. */
export async function precompileTemplates(outFile: string): Promise<void> {
  const templates = await readBuiltIns();
  for (const { name } of ALL_PROMISES) {
    if (!templates.has(name)) throw new Error(`The promise ${name} needs templates/default/${name}.hbs.`);
  }
  const entries = Array.from(templates, ([name, template]) => {
    const isRoot = name === 'datasheet' || name === 'attribution';
    return `${JSON.stringify(name)}: ${precompile(template, isRoot)}`;
  });
  writeFileSync(outFile, transformSync(`module.exports = {${entries.join(',')}};`, { minify: true }).code);
}
