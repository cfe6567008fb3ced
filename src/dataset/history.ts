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

/** History is compared as it is stored, so a date that an old record got wrong does not matter. */
export const HISTORY_ROLES = ['id', 'project', 'url'] as const;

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
    ...setsWithOwnRecords(await setFiles(source, config, options), config),
  ];
  const isThere = await Promise.all(named.map(({ path }) => source.open(path)));
  const files = named.filter((_, index) => isThere[index]);
  const recordFields = await readRecordFields(source, files);
  return { source, config: { ...config, recordFields }, files, roles: HISTORY_ROLES };
}

/** The sets that hold records of their own. A record may move to one, and is then kept there. */
export function setsWithOwnRecords(sets: CorpusFile[], config: Config): CorpusFile[] {
  return sets.filter(({ set = '' }) => !config.sets[set]?.subset);
}

export async function errataAt(source: Source): Promise<Erratum[]> {
  return (await readErrata(source).catch(() => undefined))?.entries ?? [];
}
