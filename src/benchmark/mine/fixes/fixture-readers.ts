// Finds the test modules that read a fixture, by the names in its path.

import { posix } from 'node:path';
import type { History } from '../../../dataset/upstream/history.ts';
import type { SourceReader } from '../../run/source-reader.ts';

/** A commit whose fixtures more modules read would cost a run of much of the suite. */
const MAX_MODULES = 3;

/** Whether some code names a fixture, or its folder. */
export type NamesFixture = (code: string) => boolean;

/** Maps each test module that reads one of the fixtures to what shows that it does. Empty if there are too many. */
export async function fixtureReaders(
  history: History,
  { isTestFile, definesTests }: SourceReader,
  tree: string,
  fixtures: string[],
): Promise<Map<string, NamesFixture[]>> {
  const readers = new Map<string, NamesFixture[]>();
  const modules = fixtures.length > 0 ? (await history.files(tree)).filter(isTestFile) : [];
  const texts = new Map<string, string>();
  for (const fixture of fixtures) {
    // The search widens from the fixture's own folder, and ends in the first that has tests.
    const parts = fixture.split('/');
    for (let depth = parts.length - 1; depth >= 0; depth--) {
      const folder = [...parts.slice(0, depth), ''].join('/');
      const inFolder = modules.filter((path) => path.startsWith(folder));
      const unread = inFolder.filter((path) => !texts.has(path));
      const contents = await history.readFiles(unread.map((path) => ({ commit: tree, path })));
      for (const [at, path] of unread.entries()) texts.set(path, String(contents[at] ?? ''));
      const near = inFolder
        .map((path) => ({ path, text: texts.get(path) ?? '' }))
        .filter(({ text }) => definesTests(text));
      if (near.length === 0) continue;
      for (const [path, clue] of readersAmong(near, parts.slice(depth)))
        readers.set(path, [...(readers.get(path) ?? []), clue]);
      break;
    }
    if (readers.size > MAX_MODULES) return new Map();
  }
  return readers;
}

/** Tries the surest clue first: a snapshot's name, the file's name, that without its ending, and then each folder's. */
function readersAmong(modules: { path: string; text: string }[], parts: string[]): [string, NamesFixture][] {
  const [name = '', ...folders] = parts.toReversed();
  const owners = modules.filter(({ path }) => name.startsWith(`${posix.basename(path)}.`));
  if (owners.length > 0) return owners.map(({ path }) => [path, () => true]);
  for (const clue of [name, posix.parse(name).name, ...folders].map(asPartOfPath)) {
    const found = modules.filter(({ text }) => clue(text));
    if (found.length > 0) return found.map(({ path }) => [path, clue]);
  }
  return [];
}

function asPartOfPath(name: string): NamesFixture {
  const pattern = new RegExp(`['"\`/]${name.replace(/\W/g, '\\$&')}['"\`/]`);
  return (code) => pattern.test(code);
}
