import { coveringEntry } from '../licenses/removed.ts';
import { DatasheetError } from '../model/failure.ts';
import { shellWord } from '../model/phrases.ts';
import { showPlace } from '../model/position.ts';
import type { Violation } from '../promises/promise.ts';
import type { BaseChoice } from '../source/bases.ts';
import { onlyGrew } from '../source/prefix.ts';
import type { Source } from '../source/source.ts';
import { changesSince, type Erratum } from '../stored/errata.ts';
import { readLock } from '../stored/lock.ts';
import { tally } from '../tally/tally.ts';
import { corpusAt, errataAt, HISTORY_ROLES, openBases, setsWithOwnRecords } from './history.ts';
import type { Dataset } from './open.ts';
import {
  changeViolation,
  digestCollector,
  hasMovedTo,
  notCoveredByErrata,
  type RecordChange,
  type RecordVersion,
  versionCollector,
} from './record-versions.ts';

/**
 * Finds the records of the `base` commit that have since been edited or deleted. Leaves out those that an erratum or a
 * takedown covers, and those that moved to a set.
 */
export async function uncoveredChangesSince(base: Source, corpus: Dataset, errata: Erratum[]): Promise<RecordChange[]> {
  const sets = setsWithOwnRecords(corpus.sets, corpus.config);
  const oldCorpus = await corpusAt(base, corpus.config);
  const newCorpus = { ...corpus, files: [...corpus.files, ...sets], roles: HISTORY_ROLES, onProgress: undefined };
  const paths = new Set(newCorpus.files.map(({ path }) => path));
  let isOnlyAppended = true;
  for (const { path } of oldCorpus.files)
    isOnlyAppended &&= paths.has(path) && (await onlyGrew(path, base, newCorpus.records ?? newCorpus.source));
  if (isOnlyAppended) return [];

  const { result: currentDigests } = await tally(newCorpus, digestCollector);
  const { result: missing } = await tally(
    oldCorpus,
    versionCollector((digest) => !currentDigests.has(digest)),
  );
  const { result: inSets } = await tally(
    { ...newCorpus, files: missing.length > 0 ? sets : [] },
    versionCollector(() => true),
  );
  const wasInCorpus = ({ position }: RecordVersion): boolean =>
    oldCorpus.files.some(({ path, set }) => path === position.file && !set);
  const gone = missing.filter(
    (version) =>
      !coveringEntry(corpus.config.removed, version) &&
      !(wasInCorpus(version) && inSets.some((other) => hasMovedTo(version, other))),
  );
  if (gone.length === 0) return [];
  const ids = new Set(gone.map(({ id }) => id));
  const { result: successors } = await tally(
    newCorpus,
    versionCollector((_, id) => id !== undefined && ids.has(id)),
  );
  const byId = new Map(successors.map((version) => [version.id, version]));
  const changes = gone.map((before) => ({ before, after: byId.get(before.id) }));
  return notCoveredByErrata(changes, changesSince(errata, await errataAt(base)), currentDigests);
}

/**
 * Whether the corpus differs from the hashes in the lock at `base`, while `base` has no corpus files to compare with.
 */
async function hasChangedOutsideGit(base: Source, { config }: Dataset, digests: Map<string, string>): Promise<boolean> {
  const locked = Object.entries((await readLock(base))?.corpus ?? {});
  return (
    locked.some(([file, digest]) => digests.get(file) !== digest) && (await corpusAt(base, config)).files.length === 0
  );
}

export interface HistoryOptions extends BaseChoice {
  errata: Erratum[];
  /** The current sha256 of each corpus file. */
  digests: Map<string, string>;
}

type HistoryViolation = Violation<'not-append-only' | 'append-only-unchecked'>;

/** Checks `appendOnly` against each base commit. */
export async function compareWithHistory(
  corpus: Dataset,
  { errata, digests, ...choice }: HistoryOptions,
): Promise<HistoryViolation[]> {
  const unchecked = (why: string): HistoryViolation => ({
    code: 'append-only-unchecked',
    message: `\`appendOnly\` was not checked: ${why}`,
    place: corpus.config.placeOf('promises', 'appendOnly'),
  });
  const bases = await openBases(corpus.root, choice);
  if (!bases) return [unchecked('this folder is in no git repository. Run the command in a clone.')];

  const findings = new Map<string, HistoryViolation>();
  for (const [index, base] of bases.entries()) {
    // A suggested `erratum` command needs `--base` to compare with the same commit.
    let flags = '';
    if (choice.base) flags = ` --base ${shellWord(choice.base)}`;
    else if (index > 0 && choice.ci) flags = ` --base ${base.name.replace('commit ', '')}`;
    if (await hasChangedOutsideGit(base, corpus, digests)) {
      findings.set(
        base.name,
        unchecked(`the corpus has changed since ${base.name}, and git does not hold its records.`),
      );
    }
    try {
      for (const change of await uncoveredChangesSince(base, corpus, errata)) {
        if (!findings.has(change.before.digest))
          findings.set(change.before.digest, changeViolation(change, base.name, flags));
      }
    } catch (error) {
      // Unreadable input is reported, not thrown. Otherwise a damaged line, once committed,
      // would block the commit that mends it.
      if (!(error instanceof DatasheetError && error.code === 'bad-input')) throw error;
      findings.set(
        base.name,
        unchecked(`${showPlace(error)} cannot be read as ${base.name} had it. Check by hand that no record was lost.`),
      );
    }
  }
  return [...findings.values()];
}
