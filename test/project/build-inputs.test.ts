import { resolve } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { Folder } from '../support/folder.ts';

const INPUTS = [
  'src/deep/a.ts',
  'scripts/a.ts',
  'templates/default/a.hbs',
  'package.json',
  'package-lock.json',
  'tsconfig.json',
  'node_modules/.package-lock.json',
];

test('dist/ is current only until an input is edited, added or renamed', async () => {
  const folder = new Folder(Object.fromEntries([...INPUTS, 'docs/a.md', 'dist/cli.js'].map((path) => [path, '{}'])));
  // The paths are relative, and a test cannot change its own process's folder.
  const script = `
    import fs from 'node:fs';
    import { hashBuildInputs, INPUTS_HASH_FILE, isBuildCurrent } from ${JSON.stringify(resolve('scripts/build-inputs.ts'))};
    const current = { unbuilt: isBuildCurrent() };
    const after = (name, change) => {
      fs.writeFileSync(INPUTS_HASH_FILE, hashBuildInputs());
      change();
      current[name] = isBuildCurrent();
    };
    for (const path of ${JSON.stringify([...INPUTS, 'docs/a.md'])}) after(path, () => fs.writeFileSync(path, '[]'));
    after('added', () => fs.writeFileSync('src/b.ts', ''));
    after('renamed', () => fs.renameSync('src/b.ts', 'src/c.ts'));
    console.log(JSON.stringify(current));`;
  const options = { cwd: folder.write({ 'run.mjs': script }).root, preferLocal: true, localDir: process.cwd() };
  expect(JSON.parse((await execa('tsx', ['run.mjs'], options)).stdout)).toEqual({
    ...Object.fromEntries([...INPUTS, 'unbuilt', 'added', 'renamed'].map((name) => [name, false])),
    'docs/a.md': true,
  });
});
