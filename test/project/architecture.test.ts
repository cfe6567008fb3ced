import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';

/** A folder imports only from those before it. `NAME/.` stands for the files at the top of `NAME`. */
const ORDER = [
  ...'text records git promises report config corpus storage upstream count .'
    .split(' ')
    .map((name) => `dataset/${name}`),
  ...'licenses history figures render exports build check hook query edit init .'
    .split(' ')
    .map((name) => `datasheet/${name}`),
  ...'sandbox run languages audit verify mine mutate tasks grade score'.split(' ').map((name) => `benchmark/${name}`),
  'index.ts',
  'cli',
];

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((path) => path.replaceAll('\\', '/'))
    .filter((path) => path.endsWith('.ts'));
const files = filesIn('src').map((path) => ({ path, text: readFileSync(`src/${path}`, 'utf8') }));
const importsOf = (text) => [...text.matchAll(/(?:from |import\()'([^']+)'/g)].map(([, name]) => name);
const imports = files.flatMap(({ path, text }) =>
  importsOf(text)
    .filter((name) => name.startsWith('.'))
    .map((name) => ({ from: path, to: posix.join(posix.dirname(path), name) })),
);

function rank(path) {
  const [top, folder, file] = path.split('/');
  return ORDER.indexOf(ORDER.includes(top) ? top : `${top}/${file ? folder : '.'}`);
}

test('every source file is in a known folder', () => {
  expect(files.map(({ path }) => path).filter((path) => rank(path) === -1)).toEqual([]);
});

test('a folder imports only from the folders before it', () => {
  expect(imports.length).toBeGreaterThan(files.length);
  expect(imports.filter(({ from, to }) => rank(to) > rank(from))).toEqual([]);
});

test('the benchmark half enters the datasheet half through one file', () => {
  const entered = imports.filter(({ from, to }) => from.startsWith('benchmark/') && to.startsWith('datasheet/'));
  expect([...new Set(entered.map(({ to }) => to))]).toEqual(['datasheet/for-benchmark.ts']);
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

test('`text` and `records` read and write no file', () => {
  const pure = files.filter(({ path }) => /^dataset\/(text|records)\//.test(path));
  expect(pure.length).toBeGreaterThan(0);
  expect(
    pure.flatMap(({ text }) => importsOf(text)).filter((name) => /^(node:(?!crypto|path)|execa)/.test(name)),
  ).toEqual([]);
});

test('only the command line reads the environment, prints or exits', () => {
  const users = files.filter(({ text }) => /process\.(env|argv|std|exit|cwd)/.test(text));
  expect(users.map(({ path }) => path)).toEqual(['cli/main.ts', 'cli/run-in-task.ts', 'cli/spark.ts']);
});

test('the folders of the tests mirror those of the source', () => {
  const folders = new Set(filesIn('test').map((path) => posix.dirname(path)));
  const unmatched = [...folders].filter((folder) => !existsSync(`src/${folder}`));
  expect(unmatched.sort()).toEqual(['compatibility', 'end-to-end', 'project', 'support']);
});
