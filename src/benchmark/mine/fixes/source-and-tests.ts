// Finds the commits that change both source and tests, and the language in which each does.

import { memoized } from '../../../dataset/storage/cache/memoized.ts';
import type { History, LoggedCommit } from '../../../dataset/upstream/history.ts';
import { languagesIn } from '../../languages/choose.ts';
import { isWrittenIn, type Language } from '../../run/language.ts';
import type { PathKind } from '../../run/source-reader.ts';
import { testModules } from '../../run/test-modules.ts';

type Change = LoggedCommit['changes'][number];

export interface SourceAndTests {
  id: string;
  language: Language;
  sources: Change[];
  hasUnreadSource: boolean;
  /** The added or changed test modules. */
  testFiles: string[];
  /** The tests' other added or changed files, such as data, snapshots and helpers. */
  fixtures: string[];
}

/**
 * Picks those of the commits in `log` that change source and tests of one language. `files` are the project's today. A
 * commit that does so in several gets the first in which it changes a test module, and not only fixtures.
 */
export async function changesToSourceAndTests(
  history: History,
  log: LoggedCommit[],
  files: string[],
): Promise<SourceAndTests[]> {
  const allPaths = [...new Set([...files, ...log.flatMap(({ changes }) => changes.map(pathOf))])];
  const found = new Map<string, SourceAndTests>();
  for (const language of languagesIn(allPaths)) {
    const reader = await language.reader();
    if (!allPaths.some(reader.isTestFile)) continue;
    const kindInAnyTree = memoized(reader.pathKinds(allPaths), String);
    for (const { id, changes } of log) {
      const paths = changes.map(pathOf);
      if (found.get(id)?.testFiles.length || !paths.some((path) => isWrittenIn(language, path))) continue;
      const present = changes.flatMap(({ to }) => to ?? []);
      const named = present.filter(reader.isTestFile);
      if (named.length === 0 && !present.some((path) => kindInAnyTree(path) === 'test')) continue;
      // A path's kind can depend on the tree's other files. Listing them takes a process, so it is done only where the
      // commit's own paths and those of all the trees lead to different answers.
      const kindAlone = reader.pathKinds(paths);
      const isCertain = paths.every((path) => kindAlone(path) === kindInAnyTree(path));
      const kindOf = isCertain ? kindAlone : reader.pathKinds([...(await history.files(id)), ...paths]);
      const ofKind = (kind: PathKind): Change[] => changes.filter((change) => kindOf(pathOf(change)) === kind);
      const testFiles = await testModules(reader, history, id, named, (path) => kindOf(path) === 'test');
      const fixtures = present.filter((path) => kindOf(path) === 'test' && !testFiles.includes(path));
      const sources = ofKind('source').filter(({ to = '' }) => !testFiles.includes(to));
      const hasUnreadSource = ofKind('unread-source').length > 0;
      if (sources.length > 0 && (testFiles.length > 0 || (fixtures.length > 0 && !found.has(id))))
        found.set(id, { id, language, sources, hasUnreadSource, testFiles, fixtures });
    }
  }
  return log.flatMap(({ id }) => found.get(id) ?? []);
}

export function pathOf({ from, to }: Change): string {
  return to ?? from ?? '';
}
