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
  type RecordChange,
  type RecordVersion,
  unexcused,
  versionCollector,
} from './record-versions.ts';

/** The records of a commit that have been edited or have left, and that no erratum or takedown covers. */
export async function changesFrom(base: Source, corpus: Dataset, errata: Erratum[]): Promise<RecordChange[]> {
  const sets = setsWithOwnRecords(corpus.sets, corpus.config);
  const then = await corpusAt(base, corpus.config);
  const now = { ...corpus, files: [...corpus.files, ...sets], roles: HISTORY_ROLES, onProgress: undefined };
  const paths = new Set(now.files.map(({ path }) => path));
  let isIntact = true;
  for (const { path } of then.files)
    isIntact &&= paths.has(path) && (await onlyGrew(path, base, now.records ?? now.source));
  if (isIntact) return [];

  const { result: present } = await tally(now, digestCollector);
  const { result: missing } = await tally(
    then,
    versionCollector((digest) => !present.has(digest)),
  );
  const { result: inSets } = await tally(
    { ...now, files: missing.length > 0 ? sets : [] },
    versionCollector(() => true),
  );
  const wasInCorpus = ({ position }: RecordVersion): boolean =>
    then.files.some(({ path, set }) => path === position.file && !set);
  const gone = missing.filter(
    (version) =>
      !coveringEntry(corpus.config.removed, version) &&
      !(wasInCorpus(version) && inSets.some((other) => hasMovedTo(version, other))),
  );
  if (gone.length === 0) return [];
  const ids = new Set(gone.map(({ id }) => id));
  const { result: successors } = await tally(
    now,
    versionCollector((_, id) => id !== undefined && ids.has(id)),
  );
  const byId = new Map(successors.map((version) => [version.id, version]));
  const departures = gone.map((before) => ({ before, after: byId.get(before.id) }));
  return unexcused(departures, changesSince(errata, await errataAt(base)), present);
}

async function hasChangedUnseen(base: Source, { config }: Dataset, digests: Map<string, string>): Promise<boolean> {
  const locked = Object.entries((await readLock(base))?.corpus ?? {});
  return (
    locked.some(([file, digest]) => digests.get(file) !== digest) && (await corpusAt(base, config)).files.length === 0
  );
}

export interface HistoryOptions extends BaseChoice {
  errata: Erratum[];
  /** Each corpus file's sha256 today. */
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
    const flags = choice.base
      ? ` --base ${shellWord(choice.base)}`
      : index > 0 && choice.ci
        ? ` --base ${base.name.replace('commit ', '')}`
        : '';
    if (await hasChangedUnseen(base, corpus, digests)) {
      findings.set(
        base.name,
        unchecked(`the corpus has changed since ${base.name}, and git does not hold its records.`),
      );
    }
    try {
      for (const departure of await changesFrom(base, corpus, errata)) {
        if (!findings.has(departure.before.digest))
          findings.set(departure.before.digest, changeViolation(departure, base.name, flags));
      }
    } catch (error) {
      // Otherwise a damaged line, once committed, would block the commit that mends it.
      if (!(error instanceof DatasheetError && error.code === 'bad-input')) throw error;
      findings.set(
        base.name,
        unchecked(`${showPlace(error)} cannot be read as ${base.name} had it. Check by hand that no record was lost.`),
      );
    }
  }
  return [...findings.values()];
}
