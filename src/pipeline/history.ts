import { type Config, loadConfig } from '../config/config.ts';
import { type CorpusFile, corpusFiles, setFiles } from '../corpus/files.ts';
import { readProjectTable } from '../corpus/project-table.ts';
import { changesSince, type Erratum, readErrata } from '../ledger/errata.ts';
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
import { type BaseChoice, baseCommits } from '../source/bases.ts';
import { findCheckout, requireCheckout } from '../source/checkout.ts';
import { onlyGrew } from '../source/prefix.ts';
import { gitCommit } from '../source/snapshot.ts';
import type { Source } from '../source/source.ts';
import { type Corpus, tally } from '../tally/tally.ts';
import type { Dataset } from './dataset.ts';

/** History is compared as it is stored, so a date that an old record got wrong does not matter. */
const ROLES = ['id', 'project', 'url'] as const;

/** The commits to compare with, or nothing outside a git repository. */
export async function openBases(root: string, choice: BaseChoice): Promise<Source[] | undefined> {
  const checkout = await (choice.base === undefined ? findCheckout(root) : requireCheckout(root, '`--base`'));
  return checkout && Promise.all((await baseCommits(checkout, choice)).map((commit) => gitCommit(checkout, commit)));
}

/** The corpus as a commit had it, under that commit's own config. It has no files if there was none yet. */
export async function corpusAt(source: Source, today: Config): Promise<Corpus> {
  const settings = await loadConfig(source).catch(() => today);
  const config = { ...settings, projectRows: await readProjectTable(source, settings).catch(() => undefined) };
  const options = { mayMatchNothing: true };
  const named = [
    ...(await corpusFiles(source, config, options)),
    ...apart(await setFiles(source, config, options), config),
  ];
  const isThere = await Promise.all(named.map(({ path }) => source.open(path)));
  return { source, config, files: named.filter((_, index) => isThere[index]), roles: ROLES };
}

/** The sets that hold records of their own. A record may move to one, and is then kept there. */
function apart(sets: CorpusFile[], config: Config): CorpusFile[] {
  return sets.filter(({ set = '' }) => !config.sets[set]?.subset);
}

export async function errataAt(source: Source): Promise<Erratum[]> {
  return (await readErrata(source).catch(() => undefined))?.entries ?? [];
}

/** The records of a commit that have been edited or have left, and that no erratum or takedown covers. */
export async function departuresFrom(base: Source, corpus: Dataset, errata: Erratum[]): Promise<Departure[]> {
  const sets = apart(corpus.sets, corpus.config);
  const then = await corpusAt(base, corpus.config);
  const now = { ...corpus, files: [...corpus.files, ...sets], roles: ROLES, onProgress: undefined };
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
