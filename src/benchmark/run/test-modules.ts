import type { History } from '../../dataset/upstream/history.ts';
import type { SourceReader } from './source-reader.ts';

/**
 * Picks the files that hold tests from some paths of a tree. A file that is named as a test module, but lies among the
 * project's own code, is judged by its text.
 */
export async function testModules(
  { isTestFile, definesTests }: SourceReader,
  history: History,
  tree: string,
  paths: string[],
  isTestPath: (path: string) => boolean,
): Promise<string[]> {
  const found: string[] = [];
  for (const path of paths.filter(isTestFile))
    if (isTestPath(path) || definesTests(String((await history.file(tree, path)) ?? ''))) found.push(path);
  return found;
}
