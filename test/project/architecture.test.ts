import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';

const ORDER =
  `model source cache promises report config corpus stored writer upstream sandbox runner licenses figures scan tally dataset measure render plan
  build check query edit setup evidence mine index.ts cli launch`.split(/\s+/);

const files = readdirSync('src', { recursive: true })
  .map((path) => path.replaceAll('\\', '/'))
  .filter((path) => path.endsWith('.ts'))
  .map((path) => ({ path, text: readFileSync(`src/${path}`, 'utf8') }));
const rank = (path) => ORDER.indexOf(path.split('/')[0]);
const importsOf = (text) => [...text.matchAll(/(?:from |import\()'([^']+)'/g)].map(([, name]) => name);

test('every source file is in a known layer', () => {
  expect(files.filter(({ path }) => rank(path) === -1)).toEqual([]);
});

test('a layer imports only from the layers before it', () => {
  const imports = files.flatMap(({ path, text }) =>
    importsOf(text)
      .filter((name) => name.startsWith('.'))
      .map((name) => ({ from: path, to: posix.join(posix.dirname(path), name) })),
  );
  expect(imports.length).toBeGreaterThan(files.length);
  expect(imports.filter(({ from, to }) => rank(to) > rank(from))).toEqual([]);
});

test('no file imports itself, however indirectly', () => {
  const imported = new Map(
    files.map(({ path, text }) => [path, importsOf(text).map((name) => posix.join(posix.dirname(path), name))]),
  );
  const inCycle = (path) => {
    const reached = new Set(imported.get(path));
    for (const other of reached) for (const next of imported.get(other) ?? []) reached.add(next);
    return reached.has(path);
  };
  expect([...imported.keys()].filter(inCycle)).toEqual([]);
});

test('the model does no I/O', () => {
  const model = files.filter(({ path }) => path.startsWith('model/'));
  expect(
    model.flatMap(({ text }) => importsOf(text)).filter((name) => /^(node:(?!crypto|path)|execa)/.test(name)),
  ).toEqual([]);
});

test('only the command line reads the environment, prints or exits', () => {
  const users = files.filter(({ text }) => /process\.(env|argv|std|exit|cwd)/.test(text));
  expect(users.map(({ path }) => path)).toEqual(['cli/main.ts', 'cli/spark.ts']);
});
