import pLimit from 'p-limit';
import { distinct } from '../../../dataset/text/order.ts';
import type { Commit, History } from '../../../dataset/upstream/history.ts';
import { cleanDocumentation, cleanMessage, cleanSubject, type Redactor } from '../../../dataset/upstream/message.ts';
import { MissingObject } from '../../../dataset/upstream/repository.ts';
import { findReverted } from '../../../dataset/upstream/reverts.ts';
import { nameOfFiles } from '../../run/language.ts';
import type { BeforeAndAfter, SourceReader } from '../../run/source-reader.ts';
import { mayBeFix } from './commit-kind.ts';
import { changesToSourceAndTests, pathOf, type SourceAndTests } from './source-and-tests.ts';

export interface Candidate extends Pick<SourceAndTests, 'language' | 'testFiles' | 'fixtures'> {
  commit: Commit;
  parent: Commit;
  /** The source files whose code the commit changes. Both commits have each of them. */
  sourceFiles: string[];
  /** The commit's subject, without people's names and addresses. */
  subject: string;
  /** The commit's whole message, likewise. */
  message: string;
  /** Takes people's names and addresses out of a function's documentation. */
  cleanDocumentation(text: string): string;
}

/**
 * A commit that changes source and tests. `not-a-fix` is a docs, style, refactor or revert commit, `new-file` one that
 * adds or deletes a source file, and `several-sources` one that changes too many, or one in a language that is not read.
 */
export type Screened =
  | { commit: string; candidate: Candidate }
  | { commit: string; dropped: 'several-sources' | 'not-a-fix' | 'new-file' | 'reverted' };

/** Enough to keep git busy, and few enough that their files take little memory. */
const COMMITS_AT_ONCE = 32;

/**
 * Screens every non-merge commit of the default branch that changes source and tests, newest first. `since` is the
 * first UTC day, by committer date. `maxFiles` is the most source files that a fix may change. `commits`
 * counts all that were looked at, and `languages` names those of the screened ones.
 */
export async function findCandidates(
  history: History,
  { since, maxFiles }: { since?: string; maxFiles: number },
): Promise<{ commits: number; languages: string[]; screened: Screened[] }> {
  const head = await history.head();
  if (!head) return { commits: 0, languages: [], screened: [] };
  const [log, withoutNames] = await Promise.all([
    history.log(since === undefined ? 0 : Date.parse(`${since}T00:00Z`) / 1000),
    history.nameRedactor(),
  ]);
  const found = await changesToSourceAndTests(history, log, await history.files(head.id));
  const screened = await pLimit(COMMITS_AT_ONCE).map(found, (each) => screen(history, each, maxFiles, withoutNames));
  return {
    commits: log.length,
    languages: distinct(found.map(({ language, sources }) => nameOfFiles(language, sources.map(pathOf)))),
    screened: await withoutReverted(history, screened),
  };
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
  { id, language, sources, hasUnreadSource, testFiles, fixtures }: SourceAndTests,
  maxFiles: number,
  withoutNames: Redactor,
): Promise<Screened> {
  const commit = await readCommit(history, id);
  if (!mayBeFix(commit.message)) return { commit: id, dropped: 'not-a-fix' };
  if (hasUnreadSource) return { commit: id, dropped: 'several-sources' };
  const paths = sources.flatMap(({ from, to }) => (from === undefined ? [] : (to ?? [])));
  if (paths.length < sources.length) return { commit: id, dropped: 'new-file' };
  const parent = await readCommit(history, commit.parents[0] ?? '');
  const reader = await language.reader();
  const sourceFiles = await withChangedCode(history, reader, { before: parent.id, after: id }, paths, maxFiles);
  if (sourceFiles.length > maxFiles) return { commit: id, dropped: 'several-sources' };
  const texts = {
    subject: cleanSubject(commit.message, withoutNames),
    message: cleanMessage(commit.message, withoutNames),
    cleanDocumentation: (text: string): string => cleanDocumentation(text, withoutNames),
  };
  return { commit: id, candidate: { language, commit, parent, sourceFiles, testFiles, fixtures, ...texts } };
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
    const [before, after] = await history.readFiles(
      [commits.before, commits.after].map((commit) => ({ commit, path })),
    );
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
