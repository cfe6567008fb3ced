// Finds the fixes that the default branch has undone. The code decides where it can, so a revert needs no particular
// message, and a revert that was itself reverted does not count.

import pLimit from 'p-limit';
import { groupBy } from '../text/order.ts';
import type { CommitChanges } from './changes.ts';
import { compareLogic, type FixPassages, stateIn, wordsOfNewLines } from './fix-state.ts';
import type { Commit, History } from './history.ts';
import { type Logic, LogicReader } from './logic.ts';
import { type FileVersion, Mainline } from './mainline.ts';
import { subjectOf } from './message.ts';

export interface CodeChange {
  /** The commit that the change was made on. */
  before: string;
  /** The commit that made it or, for a patch, the tree that it gives. */
  after: string;
  /** The files that hold the fix. Undoing only its tests or its entry in a changelog does not revert it. */
  paths: string[];
}

/** One commit of a longer piece of work. */
export interface HistoryStep extends Pick<CommitChanges, 'files'> {
  commit: Commit;
}

/** What became of a fix in one file. */
interface Fate {
  /** The last position at which the file had the fix. */
  fixedUntil?: number;
  /** The first position after that at which it had the old code. */
  undoneAt?: number;
  /** The words that the fix's new lines have, and the lines that they replace do not. */
  addedWords: string[];
  /** False if the fix only added lines, or only deleted some. */
  replacesLines: boolean;
}

/** The search for the last version of one file that has the fix. */
interface Search {
  edits: FixPassages;
  /** The versions that are still to be read, oldest first. */
  versions: FileVersion[];
  fate: Fate;
}

const NAMES_REVERTED = /\brevert(?:s|ed|ing)?:?\s+(?:commit\s+|of\s+)?([\da-f]{7,64})\b/gi;
const IS_REVERT = /\b(revert(s|ed|ing)?|undo|(back|roll)(ed)?[ -]?(out|back))\b/i;
const TESTS_OR_DOCS =
  /(^|[/_.-])(tests?|testing|testdata|conftest|specs?|docs?|news|changes|changelog|authors)([/_.-]|$)|\.(md|rst|txt)$/i;
/** Added code that is deleted later than this has served its purpose, as a deprecation warning does. */
const SOON_SECONDS = 30 * 86_400;
/** git reads the versions of one file while those of another are searched. */
const FILES_AT_ONCE = 8;
const FIXES_AT_ONCE = 8;
const VERSIONS_AT_ONCE = 16;

/** Picks the paths that may hold a fix, for a record that does not say which do. */
export function codePaths(paths: string[]): string[] {
  return paths.filter((path) => !TESTS_OR_DOCS.test(path) && !/Tests?\.\w+$/.test(path));
}

/** Returns those of the changes that the default branch has undone, and not made again. */
export async function findReverted<Item extends CodeChange>(history: History, changes: Item[]): Promise<Set<Item>> {
  const head = await history.head();
  if (!head || changes.length === 0) return new Set();
  const mainline = new Mainline(
    history,
    head.id,
    await history.graph([head.id, ...changes.map(({ before }) => before)]),
  );
  const earliest = changes.reduce((least, { before }) => Math.min(least, mainline.forkOf(before)), Infinity);
  const [versionsOf, revertOf] = await Promise.all([
    mainline.versionsSince(earliest),
    statedReverts(history, mainline),
  ]);

  const fates = new Map(changes.map((change): [Item, Fate[]] => [change, []]));
  const fixes = changes.flatMap((change) => change.paths.map((path) => ({ change, path })));
  const versionsAfter = ({ change, path }: (typeof fixes)[number]): FileVersion[] =>
    versionsOf(path, mainline.forkOf(change.before));
  // Two fixes are to the same file, whatever it was called then, if their versions end alike.
  const byFile = groupBy(fixes, (fix) => {
    const last = versionsAfter(fix).at(-1);
    return `${last?.to} ${last?.path}`;
  });
  const limit = pLimit(FILES_AT_ONCE);
  await limit.map(byFile.values(), async (ofFile) => {
    const reader = new LogicReader();
    const searches: Search[] = [];
    await pLimit(FIXES_AT_ONCE).map(ofFile, async ({ change, path }) => {
      const [before, after] = await history.readFiles(
        [change.before, change.after].map((commit) => ({ commit, path })),
      );
      if (!before || !after) return;
      const { edits, words } = compareLogic(reader, reader.read(before), reader.read(after));
      if (edits.length === 0) return;
      const fate = {
        replacesLines: words.unfixed.size > 0 && words.fixed.size > 0,
        addedWords: [...words.fixed].filter((word) => !words.unfixed.has(word)),
      };
      const arrival = mainline.arrivalOf(change.after) ?? 0;
      searches.push({ edits, fate, versions: versionsAfter({ change, path }).filter(({ to }) => to >= arrival) });
      fates.get(change)?.push(fate);
    });
    await searchBackwards(history, reader, searches);
  });

  const isReverted = await limit.map(fates, ([change, found]) => {
    const stated = revertOf(change.after);
    const stands = found.length > 0 && found.every(({ fixedUntil = -1 }) => fixedUntil >= (stated ?? 0));
    return (stated !== undefined && !stands) || isUndone(history, mainline, change, found);
  });
  return new Set([...fates.keys()].filter((_, index) => isReverted[index]));
}

/**
 * Whether every file of a change is back to its old code. That is no revert if the commit that did it wrote much the
 * same elsewhere, since it then only moved or rewrote the fix.
 */
async function isUndone(history: History, mainline: Mainline, change: CodeChange, found: Fate[]): Promise<boolean> {
  const arrival = mainline.arrivalOf(change.after);
  // Only the code can show that the branch ever had a patch, or a commit that was merged by squashing it.
  const isBack = ({ undoneAt, fixedUntil }: Fate): boolean =>
    undoneAt !== undefined && (arrival ?? fixedUntil) !== undefined;
  if (found.length === 0 || !found.every(isBack)) return false;
  const commit = await history.commit(
    mainline.at(Math.max(arrival ?? 0, ...found.map(({ undoneAt = 0 }) => undoneAt))),
  );
  if (!commit || IS_REVERT.test(subjectOf(commit))) return true;
  const arrived = await history.commit(mainline.at(arrival ?? mainline.forkOf(change.before)));
  const seconds = (commit.times.at(-1) ?? 0) - (arrived?.times.at(-1) ?? 0);
  if (seconds > SOON_SECONDS && !found.some(({ replacesLines }) => replacesLines)) return false;

  const paths = codePaths(mainline.pathsWrittenBy(commit.id));
  const reader = new LogicReader();
  const logicAt = async (id: string, some: string[]): Promise<Logic> =>
    (await history.readFiles(some.map((path) => ({ commit: id, path })))).map((file) => reader.read(file)).join('');
  const old =
    (await logicAt(commit.parents[0] ?? `${commit.id}^`, paths)) + (await logicAt(change.before, change.paths));
  const written = wordsOfNewLines(reader, await logicAt(commit.id, paths), old);
  const words = found.flatMap(({ addedWords }) => addedWords);
  return words.length === 0 || 2 * words.filter((word) => written.has(word)).length < words.length;
}

/**
 * Given pieces of work that have several commits, such as tickets, returns those whose every commit has been undone. A
 * revert among them, which mentions the same ticket, need not be.
 */
export async function revertedWork<Work>(history: History, pieces: Map<Work, HistoryStep[]>): Promise<Work[]> {
  const changes = [...pieces.values()].flat().flatMap(({ commit: { id, parents }, files = [] }) => {
    const paths = codePaths(files.flatMap(({ to }) => to ?? []));
    return parents.slice(0, 1).map((before) => ({ before, after: id, paths }));
  });
  const reverted = new Set(Array.from(await findReverted(history, changes), ({ after }) => after));
  return [...pieces].flatMap(([work, steps]) => {
    const standing = steps.filter(({ commit }) => !reverted.has(commit.id));
    const isUndone = standing.every(({ commit }) => IS_REVERT.test(subjectOf(commit)));
    return isUndone && steps.some(({ commit }) => reverted.has(commit.id) && !IS_REVERT.test(subjectOf(commit)))
      ? [work]
      : [];
  });
}

/** Reads a file's versions from the newest back, each once for all the searches that need it. */
async function searchBackwards(history: History, reader: LogicReader, searches: Search[]): Promise<void> {
  // Most fixes are found in the newest version, so the first round reads only that.
  for (let depth = 1, open = searches; open.length > 0; depth = Math.min(2 * depth, VERSIONS_AT_ONCE)) {
    const versions = [...new Set(open.flatMap((search) => search.versions.slice(-depth)))];
    const files = await history.readFiles(versions);
    const logicOf = new Map(versions.map((version, index) => [version, reader.read(files[index])]));
    for (const { edits, versions, fate } of open) {
      for (const version of versions.splice(-depth).reverse()) {
        const state = fate.fixedUntil === undefined ? stateIn(logicOf.get(version) ?? '', edits) : undefined;
        if (state === 'unfixed') fate.undoneAt = version.from;
        if (state === 'fixed') fate.fixedUntil = version.to;
      }
    }
    open = open.filter(({ fate, versions }) => fate.fixedUntil === undefined && versions.length > 0);
  }
}

/**
 * Returns a function that gives the position of the commit that says that it reverts a commit, or the merge that brought
 * that commit in. This finds a revert whose code is not simply the old code, as after a conflict.
 */
async function statedReverts(history: History, mainline: Mainline): Promise<(commit: string) => number | undefined> {
  const notes = [...(await history.messagesWith('revert'))].flatMap(([by, message]) =>
    Array.from(message.matchAll(NAMES_REVERTED), async ([, name = '']) => ({
      by,
      of: (await history.commit(name))?.id,
    })),
  );
  const reverts = await Promise.all(notes);
  const covers = (named: string, commit: string): boolean =>
    named === commit || (mainline.has(named) && mainline.arrivalOf(named) === mainline.arrivalOf(commit));
  const revertOf = (commit: string, seen: string[] = []): number | undefined => {
    const path = [...seen, commit];
    const standing = reverts.find(
      ({ by, of }) => of && covers(of, commit) && !path.includes(by) && revertOf(by, path) === undefined,
    );
    return standing && mainline.arrivalOf(standing.by);
  };
  return revertOf;
}
