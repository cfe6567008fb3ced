import { type Config, loadConfig } from '../config/config.ts';
import { type CorpusFile, corpusFiles, setFiles } from '../corpus/files.ts';
import { readProjectTable } from '../corpus/project-table.ts';
import { readRecordFields } from '../corpus/record-fields.ts';
import { type BaseChoice, baseCommits } from '../source/bases.ts';
import { findCheckout, requireCheckout } from '../source/checkout.ts';
import { gitCommit } from '../source/snapshot.ts';
import type { Source } from '../source/source.ts';
import { type Erratum, readErrata } from '../stored/errata.ts';
import type { Corpus } from '../tally/tally.ts';

/**
 * The only roles that the `appendOnly` check reads. The date is left out, so that an invalid date in an old record does
 * no harm.
 */
export const HISTORY_ROLES = ['id', 'project', 'url'] as const;

/** Opens the commits that `appendOnly` compares the corpus with. Returns undefined outside a git repository. */
export async function openBases(root: string, choice: BaseChoice): Promise<Source[] | undefined> {
  const checkout = await (choice.base === undefined ? findCheckout(root) : requireCheckout(root, '`--base`'));
  return checkout && Promise.all((await baseCommits(checkout, choice)).map((commit) => gitCommit(checkout, commit)));
}

/**
 * Opens the corpus as it was at a commit, using that commit's config, or `currentConfig` if that cannot be loaded.
 * `files` is empty if the commit has no corpus.
 */
export async function corpusAt(source: Source, currentConfig: Config): Promise<Corpus> {
  const settings = await loadConfig(source).catch(() => currentConfig);
  const config = { ...settings, projectRows: await readProjectTable(source, settings).catch(() => undefined) };
  const options = { mayMatchNothing: true };
  const named = [
    ...(await corpusFiles(source, config, options)),
    ...setsWithOwnRecords(await setFiles(source, config, options), config),
  ];
  const opened = await Promise.all(named.map(({ path }) => source.open(path)));
  const files = named.filter((_, index) => opened[index]);
  const recordFields = await readRecordFields(source, files);
  return { source, config: { ...config, recordFields }, files, roles: HISTORY_ROLES };
}

/**
 * Returns the files of the sets that are not subsets of the corpus. A record that moves from the corpus to such a set
 * does not count as deleted.
 */
export function setsWithOwnRecords(sets: CorpusFile[], config: Config): CorpusFile[] {
  return sets.filter(({ set = '' }) => !config.sets[set]?.subset);
}

/** Reads the errata at a commit. A missing or unreadable file counts as empty. */
export async function errataAt(source: Source): Promise<Erratum[]> {
  return (await readErrata(source).catch(() => undefined))?.entries ?? [];
}
