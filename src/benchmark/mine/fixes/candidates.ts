import type { Commit, History, LoggedCommit } from '../../../dataset/upstream/history.ts';
import { cleanDocumentation, cleanMessage, cleanSubject } from '../../../dataset/upstream/message.ts';
import { MissingObject } from '../../../dataset/upstream/repository.ts';
import { findReverted } from '../../../dataset/upstream/reverts.ts';
import type { BeforeAndAfter, PathKind, SourceReader } from '../../run/source-reader.ts';
import { testModules } from '../../run/test-modules.ts';
import { mayBeFix } from './commit-kind.ts';

export interface Candidate {
  commit: Commit;
  parent: Commit;
  /** The source files whose code the commit changes. Both commits have each of them. */
  sourceFiles: string[];
  /** The changed test modules that the fix has. */
  testFiles: string[];
  /** The commit's subject, without people's names and addresses. */
  subject: string;
  /** The commit's whole message, likewise. */
  message: string;
  /** Takes people's names and addresses out of a function's documentation. */
  cleanDocumentation(text: string): string;
}

/**
 * A commit that changes source and tests. `not-a-fix` is a docs, style, refactor or revert commit, `new-file` one that
 * adds or deletes a source file, and `several-sources` one that changes too many, or one in another language.
 */
export type Screened =
  | { commit: string; candidate: Candidate }
  | { commit: string; dropped: 'several-sources' | 'not-a-fix' | 'new-file' | 'reverted' };

interface SourceAndTests {
  id: string;
  sources: LoggedCommit['changes'];
  hasUnreadSource: boolean;
  testFiles: string[];
}

/**
 * Screens every non-merge commit of the default branch that changes source and tests, newest first. `since` is the
 * first UTC day, by committer date. `maxFiles` is the most source files that a fix may change. `commits`
 * counts all that were looked at.
 */
export async function findCandidates(
  history: History,
  reader: SourceReader,
  { since, maxFiles }: { since?: string; maxFiles: number },
): Promise<{ commits: number; screened: Screened[] }> {
  const head = await history.head();
  if (!head) return { commits: 0, screened: [] };
  const log = await history.log(since === undefined ? 0 : Date.parse(`${since}T00:00Z`) / 1000);
  const files = await history.files(head.id);
  const kindInAnyTree = reader.pathKinds([...files, ...log.flatMap(pathsOf)]);
  const found: SourceAndTests[] = [];
  for (const logged of log) {
    const { id, changes } = logged;
    const named = changes.flatMap(({ to }) => (to !== undefined && reader.isTestFile(to) ? to : []));
    if (named.length === 0) continue;
    // A path's kind can depend on the tree's other files. Listing them takes a process, so it is done only where the
    // commit's own paths and those of all the trees lead to different answers.
    const paths = pathsOf(logged);
    const kindAlone = reader.pathKinds(paths);
    const isCertain = paths.every((path) => kindAlone(path) === kindInAnyTree(path));
    const kindOf = isCertain ? kindAlone : reader.pathKinds([...(await history.files(id)), ...paths]);
    const ofKind = (kind: PathKind): LoggedCommit['changes'] =>
      changes.filter(({ from, to }) => kindOf(to ?? from ?? '') === kind);
    const testFiles = await testModules(reader, history, id, named, (path) => kindOf(path) === 'test');
    const sources = ofKind('source').filter(({ to = '' }) => !testFiles.includes(to));
    if (sources.length > 0 && testFiles.length > 0)
      found.push({ id, sources, hasUnreadSource: ofKind('unread-source').length > 0, testFiles });
  }
  const screened = await Promise.all(found.map((each) => screen(history, reader, each, maxFiles)));
  return { commits: log.length, screened: await withoutReverted(history, screened) };
}

async function withoutReverted(history: History, screened: Screened[]): Promise<Screened[]> {
  const changes = screened
    .flatMap((each) => ('candidate' in each ? each.candidate : []))
    .map(({ parent, commit, sourceFiles }) => ({ before: parent.id, after: commit.id, paths: sourceFiles }));
  const reverted = new Set(Array.from(await findReverted(history, changes), ({ after }) => after));
  return screened.map((each) => (reverted.has(each.commit) ? { commit: each.commit, dropped: 'reverted' } : each));
}

async function screen(
  history: History,
  reader: SourceReader,
  { id, sources, hasUnreadSource, testFiles }: SourceAndTests,
  maxFiles: number,
): Promise<Screened> {
  const commit = await readCommit(history, id);
  if (!mayBeFix(commit.message)) return { commit: id, dropped: 'not-a-fix' };
  if (hasUnreadSource) return { commit: id, dropped: 'several-sources' };
  const paths = sources.flatMap(({ from, to }) => (from === undefined ? [] : (to ?? [])));
  if (paths.length < sources.length) return { commit: id, dropped: 'new-file' };
  const parent = await readCommit(history, commit.parents[0] ?? '');
  const sourceFiles = await withChangedCode(history, reader, { before: parent.id, after: id }, paths, maxFiles);
  if (sourceFiles.length > maxFiles) return { commit: id, dropped: 'several-sources' };
  const withoutNames = await history.nameRedactor();
  const texts = {
    subject: cleanSubject(commit.message, withoutNames),
    message: cleanMessage(commit.message, withoutNames),
    cleanDocumentation: (text: string): string => cleanDocumentation(text, withoutNames),
  };
  return { commit: id, candidate: { commit, parent, sourceFiles, testFiles, ...texts } };
}

/** Leaves out the files that only gain a comment or a version number, unless all do. Stops at one more than `maxFiles`. */
async function withChangedCode(
  history: History,
  reader: SourceReader,
  commits: BeforeAndAfter<string>,
  paths: string[],
  maxFiles: number,
): Promise<string[]> {
  if (paths.length === 1) return paths;
  const changed: string[] = [];
  for (const path of paths) {
    const [before, after] = await Promise.all([history.file(commits.before, path), history.file(commits.after, path)]);
    if (!before || !after || !reader.isSameCode({ before: String(before), after: String(after) })) changed.push(path);
    if (changed.length > maxFiles) break;
  }
  return changed.length > 0 ? changed : paths;
}

async function readCommit(history: History, id: string): Promise<Commit> {
  const commit = await history.commit(id);
  if (!commit) throw new MissingObject(`the commit ${id}`);
  return commit;
}

function pathsOf({ changes }: LoggedCommit): string[] {
  return changes.map(({ from, to }) => to ?? from ?? '');
}
