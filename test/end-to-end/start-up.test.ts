import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';

test('`--help` and `check` load neither the miner nor the runner, and `--help` does not load zod', () => {
  const { inputs } = buildSync({
    entryPoints: ['src/cli/main.ts'],
    bundle: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
    metafile: true,
    write: false,
  }).metafile;
  const loadedBy = (...entries) => {
    const loaded = new Set(entries);
    for (const file of loaded) {
      for (const { kind, path } of inputs[file]?.imports ?? []) if (kind === 'import-statement') loaded.add(path);
    }
    return [...loaded];
  };
  expect(loadedBy('src/cli/main.ts')).not.toContain('zod');
  const forCheck = loadedBy(
    'src/cli/main.ts',
    'src/datasheet/check/check.ts',
    'src/datasheet/check/compare-outputs.ts',
  );
  expect(forCheck).toContain('zod');
  // The table of languages is loaded for the flags that they declare.
  const forFlags = /languages\/(table|\w+\/language)\.ts$|run\/(environment|language)\.ts$/;
  expect(forCheck.filter((file) => file.startsWith('src/benchmark/') && !forFlags.test(file))).toEqual([]);
});
