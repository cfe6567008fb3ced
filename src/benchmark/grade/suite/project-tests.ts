import { posix } from 'node:path';
import { memoized } from '../../../dataset/storage/cache/memoized.ts';
import type { ScratchHistory } from '../../../dataset/upstream/history.ts';
import type { SourceReader, TextFile } from '../../run/source-reader.ts';

/** The tests that a project has before an answer, which earn it nothing. Each `id` is that of a test in the answer. */
export interface ProjectTests {
  /** Whether one of them has the same class and name. */
  hasNamesake(id: string): boolean;
  /**
   * Whether one of them also has the same code. Other imports or fixtures can make the same code a new test, so its file
   * must lie beside the answer's `file`, and differ from it only in tests.
   */
  hasOriginal(id: string, file: TextFile): boolean;
}

export async function readProjectTests(
  history: ScratchHistory,
  reader: SourceReader,
  tree: string,
): Promise<ProjectTests> {
  const paths = (await history.files(tree)).filter(reader.isTestFile);
  const contents = await history.readFiles(paths.map((path) => ({ commit: tree, path })));
  const files = paths.map((path, at) => ({ path, text: String(contents[at] ?? '') }));

  const testsIn = memoized((text: string) => reader.tests(text), String);
  const codeOf = (id: string, { text }: TextFile): string | undefined => {
    const { name, qualifiedName } = reader.namesOfTest(id);
    return (text.includes(name) ? testsIn(text) : []).find((test) => test.qualifiedName === qualifiedName)?.code;
  };
  const withoutTests = ({ text }: TextFile): string => {
    const names = testsIn(text).map(({ qualifiedName }) => qualifiedName);
    return reader.withoutTests(text, names);
  };
  const hasSameSetting = memoized(
    (a: TextFile, b: TextFile) =>
      posix.dirname(a.path) === posix.dirname(b.path) &&
      reader.isSameCode({ before: withoutTests(a), after: withoutTests(b) }),
    (a, b) => `${a.path}\0${b.path}`,
  );
  return {
    hasNamesake: (id) => files.some((old) => codeOf(id, old) !== undefined),
    hasOriginal: (id, file) => files.some((old) => codeOf(id, old) === codeOf(id, file) && hasSameSetting(old, file)),
  };
}
