import { distinct } from '../../../dataset/text/order.ts';
import type { History } from '../../../dataset/upstream/history.ts';
import type { TestSelection } from '../../run/environment.ts';
import type { SourceReader, TestDefinition } from '../../run/source-reader.ts';
import { fixtureReaders } from './fixture-readers.ts';

interface Test extends TestDefinition {
  file: string;
}

/** Two commits or trees, and the files of the later one that have changed and hold tests. */
interface TestChange extends Record<'commit' | 'parent', { id: string }> {
  testFiles: string[];
  /** The tests' other files that have changed. */
  fixtures?: string[];
}

type Mode = 'added' | 'changed';

interface TestsToRun {
  selection: TestSelection;
  isWanted(id: string): boolean;
}

/** The ways to recognise a test that has moved or been renamed, surest first. */
const MATCHES: ((old: Test, test: Test) => boolean)[] = [
  (old, test) => old.name === test.name && old.code === test.code,
  (old, test) => old.qualifiedName === test.qualifiedName,
  (old, test) => old.name === test.name,
  (old, test) => old.code === test.code,
];

/** Whether `testsToRun` finds any. The files are parsed only if their text does not show it plainly. */
export async function hasTestToRun(
  history: History,
  reader: SourceReader,
  change: TestChange,
  mode: Mode,
): Promise<boolean> {
  const paths = await oldTestFiles(history, reader, change);
  const [before, after] = await Promise.all([
    textsAt(history, change.parent.id, paths),
    textsAt(history, change.commit.id, change.testFiles),
  ]);
  const files = paths.map((path) => ({ before: before.get(path) ?? '', after: after.get(path) ?? '' }));
  if (reader.hasPlainNewTest?.(files, mode === 'changed')) return true;
  return (await testsToRun(history, reader, change, mode)) !== undefined;
}

/**
 * Chooses the tests that a commit added or, with `changed`, added or changed, or else those whose fixtures it changed.
 * Undefined if there is none. The selection has bare names, which may also stand for older tests, so `isWanted` judges
 * each id that is collected.
 */
export async function testsToRun(
  history: History,
  reader: SourceReader,
  change: TestChange,
  mode: Mode,
): Promise<TestsToRun | undefined> {
  const { commit, parent, testFiles, fixtures = [] } = change;
  const read = async (tree: string, files: string[]): Promise<Test[]> =>
    [...(await textsAt(history, tree, files))].flatMap(([file, text]) =>
      reader.tests(text).map((test) => ({ file, ...test })),
    );
  const oldFiles = await oldTestFiles(history, reader, change);
  const [before, after] = await Promise.all([read(parent.id, oldFiles), read(commit.id, testFiles)]);
  const earlier = earlierVersions(before, after);
  const wanted = after.filter((test) => {
    const old = earlier.get(test);
    return !old || (mode === 'changed' && (old.code !== test.code || old.referencedCode !== test.referencedCode));
  });
  if (wanted.length > 0) return select(reader, wanted, after, testFiles);
  if (mode === 'added') return undefined;

  const withoutTests = testFiles.filter((path) => !after.some(({ file }) => file === path));
  const readers = await fixtureReaders(history, reader, commit.id, [...fixtures, ...withoutTests]);
  const all = await read(commit.id, [...readers.keys()]);
  const reading = [...readers].flatMap(([path, clues]) => {
    const tests = all.filter(({ file }) => file === path);
    const naming = tests.filter(({ code, referencedCode }) => clues.some((names) => names(code + referencedCode)));
    return naming.length > 0 ? naming : tests;
  });
  return reading.length > 0 ? select(reader, reading, all, [...readers.keys()]) : undefined;
}

/** The parent's files include those that the commit deleted, since their tests may have moved. */
async function oldTestFiles(history: History, reader: SourceReader, change: TestChange): Promise<string[]> {
  const paths = await history.changedPaths(change.parent.id, change.commit.id);
  return paths.filter((path) => reader.isTestFile(path) || change.testFiles.includes(path));
}

async function textsAt(history: History, tree: string, paths: string[]): Promise<Map<string, string>> {
  const contents = await history.readFiles(paths.map((path) => ({ commit: tree, path })));
  return new Map(paths.map((path, at) => [path, String(contents[at] ?? '')]));
}

/** `all` are the tests that `testFiles` define. */
function select(reader: SourceReader, wanted: Test[], all: Test[], testFiles: string[]): TestsToRun {
  const [known, wantedKeys] = [new Set(all.map(keyOf)), new Set(wanted.map(keyOf))];
  const wantedMethods = new Set(wanted.flatMap(({ name, qualifiedName }) => (name === qualifiedName ? [] : name)));
  return {
    selection: {
      // A class in any of the files may inherit a method from another of them.
      files: wantedMethods.size > 0 ? testFiles : distinct(wanted.map(({ file }) => file)),
      names: distinct(wanted.map(({ name }) => name)),
    },
    isWanted(id) {
      const { name, qualifiedName } = reader.namesOfTest(id);
      const file = reader.fileOfTest(id) ?? '';
      const key = keyOf({ file, qualifiedName });
      if (known.has(key)) return wantedKeys.has(key);
      // A test that its file does not define is inherited from another file, or it or its class is named at run time.
      return wantedMethods.has(name) || wanted.some((test) => test.file === file && test.pattern?.test(qualifiedName));
    },
  };
}

/** Maps each test that the parent already had, in the same place or in one that is now gone, to its old version. */
function earlierVersions(before: Test[], after: Test[]): Map<Test, Test> {
  const unmatched = new Map(before.map((old) => [keyOf(old), old]));
  const earlier = new Map<Test, Test>();
  const pair = (find: (test: Test) => Test | undefined): void => {
    for (const test of after) {
      const old = earlier.has(test) ? undefined : find(test);
      if (!old) continue;
      earlier.set(test, old);
      unmatched.delete(keyOf(old));
    }
  };
  pair((test) => unmatched.get(keyOf(test)));
  for (const isMatch of MATCHES) pair((test) => [...unmatched.values()].find((old) => isMatch(old, test)));
  return earlier;
}

function keyOf({ file, qualifiedName }: Pick<Test, 'file' | 'qualifiedName'>): string {
  return `${file}\0${qualifiedName}`;
}
