import { changesSince, type Erratum } from '../ledger/errata.ts';
import { readLock } from '../ledger/lock.ts';
import { coveringEntry } from '../licenses/removed.ts';
import { DatasheetError } from '../model/failure.ts';
import { type Finding, finding } from '../model/finding.ts';
import { shellWord } from '../model/phrases.ts';
import { showPlace } from '../model/position.ts';
import {
  type Departure,
  departureFinding,
  digestCollector,
  hasMovedTo,
  unexcused,
  type Version,
  versionCollector,
} from '../promises/append-only.ts';
import type { BaseChoice } from '../source/bases.ts';
import { onlyGrew } from '../source/prefix.ts';
import type { Source } from '../source/source.ts';
import { tally } from '../tally/tally.ts';
import type { Dataset } from './dataset.ts';
import { apart, corpusAt, errataAt, HISTORY_ROLES, openBases } from './history.ts';

/** The records of a commit that have been edited or have left, and that no erratum or takedown covers. */
export async function departuresFrom(base: Source, corpus: Dataset, errata: Erratum[]): Promise<Departure[]> {
  const sets = apart(corpus.sets, corpus.config);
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
  const wasInCorpus = ({ position }: Version): boolean =>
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

export async function appendOnlyFindings(
  root: string,
  corpus: Dataset,
  { errata, digests, ...choice }: BaseChoice & { errata: Erratum[]; digests: Map<string, string> },
): Promise<Finding[]> {
  const unchecked = (why: string): Finding =>
    finding(
      'append-only-unchecked',
      `\`appendOnly\` was not checked: ${why}`,
      corpus.config.placeOf('promises', 'appendOnly'),
    );
  const bases = await openBases(root, choice);
  if (!bases) return [unchecked('this folder is in no git repository. Run the command in a clone.')];

  const findings = new Map<string, Finding>();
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
      for (const departure of await departuresFrom(base, corpus, errata)) {
        if (!findings.has(departure.before.digest))
          findings.set(departure.before.digest, departureFinding(departure, base.name, flags));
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
