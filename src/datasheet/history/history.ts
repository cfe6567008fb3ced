import { type Config, loadConfig } from '../../dataset/config/config.ts';
import { type CorpusFile, corpusFiles, setFiles } from '../../dataset/corpus/files.ts';
import { readProjectTable } from '../../dataset/corpus/project-table.ts';
import { readRecordFields } from '../../dataset/corpus/record-fields.ts';
import { type Corpus, countRecords } from '../../dataset/count/count-records.ts';
import { type BaseChoice, baseCommits } from '../../dataset/git/bases.ts';
import { findCheckout, requireCheckout } from '../../dataset/git/checkout.ts';
import { fetchLfsCommand } from '../../dataset/git/fetch-advice.ts';
import { type CommitSource, gitCommit } from '../../dataset/git/snapshot.ts';
import type { Source } from '../../dataset/git/source.ts';
import type { Dataset } from '../../dataset/open.ts';
import type { Collector } from '../../dataset/records/collector.ts';
import { type Erratum, readErrata } from '../../dataset/storage/formats/errata.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { groupBy } from '../../dataset/text/order.ts';

/**
 * The only roles that the `appendOnly` check reads. The date is left out, so that an invalid date in an old record does
 * no harm.
 */
export const HISTORY_ROLES = ['id', 'project', 'url'] as const;

/** Opens the commits that `appendOnly` compares the corpus with. Returns undefined outside a git repository. */
export async function openBases(root: string, choice: BaseChoice): Promise<CommitSource[] | undefined> {
  const checkout = await (choice.base === undefined ? findCheckout(root) : requireCheckout(root, '`--base`'));
  return checkout && Promise.all((await baseCommits(checkout, choice)).map((commit) => gitCommit(checkout, commit)));
}

/** Whether an error is about what a file holds, as opposed to git being unable to supply the file. */
export function isContentError(error: unknown): error is DatasheetError {
  return error instanceof DatasheetError && (error.code === 'bad-input' || error.code === 'bad-config');
}

/** A `catch` handler that gives undefined for a file with invalid content, and lets every other error through. */
export function ignoreContentError(error: unknown): undefined {
  if (!isContentError(error)) throw error;
}

/** A corpus with the sets that have their own records among its `files`, and the files of its subsets apart. */
export interface ComparedCorpus extends Corpus {
  subsets: CorpusFile[];
}

/**
 * Opens the corpus as it was at a commit, using that commit's config, or `currentConfig` if that cannot be loaded.
 * `files` is empty if the commit has no corpus.
 */
export async function corpusAt(source: Source, currentConfig: Config): Promise<ComparedCorpus> {
  const settings = (await loadConfig(source).catch(ignoreContentError)) ?? currentConfig;
  const config = { ...settings, projectRows: await readProjectTable(source, settings).catch(ignoreContentError) };
  const options = { mayMatchNothing: true };
  const named = [...(await corpusFiles(source, config, options)), ...(await setFiles(source, config, options))];
  const opened = await Promise.all(named.map(({ path }) => source.open(path)));
  const files = named.filter((_, index) => opened[index]);
  const recordFields = await readRecordFields(source, files);
  return { source, config: { ...config, recordFields }, ...splitOffSubsets(files, config), roles: HISTORY_ROLES };
}

/** Opens the dataset's present corpus and sets in the form that `corpusAt` gives. */
export function corpusNow(dataset: Dataset): ComparedCorpus {
  const files = splitOffSubsets([...dataset.files, ...dataset.sets], dataset.config);
  return { ...dataset, ...files, roles: HISTORY_ROLES, onProgress: undefined };
}

/** A file that is named twice is listed once, so that its records are not counted as copies. */
function splitOffSubsets(named: CorpusFile[], config: Config): Pick<ComparedCorpus, 'files' | 'subsets'> {
  const isSubset = ({ set = '' }: CorpusFile): boolean => config.sets[set]?.subset ?? false;
  const once = (files: CorpusFile[]): CorpusFile[] =>
    Array.from(groupBy(files, ({ path }) => path).values(), ([first]) => first);
  return { files: once(named.filter((file) => !isSubset(file))), subsets: once(named.filter(isSubset)) };
}

/** Reads the errata at a commit. A missing or invalid file counts as empty. */
export async function errataAt(source: Source): Promise<Erratum[]> {
  return (await readErrata(source).catch(ignoreContentError))?.entries ?? [];
}

/** Runs a collector over a commit's corpus. If its Git LFS content was never downloaded, the error says how to get it. */
export async function countCommitted<State, Result>(
  { name, checkout, commit }: CommitSource,
  corpus: Corpus,
  collector: Collector<State, Result>,
): Promise<Result> {
  try {
    return (await countRecords(corpus, collector)).result;
  } catch (error) {
    if (!(error instanceof DatasheetError && error.code === 'lfs-pointer')) throw error;
    const fetch = await fetchLfsCommand(checkout, commit);
    throw new DatasheetError(
      'lfs-pointer',
      `\`appendOnly\` needs this file as ${name} had it, and Git LFS has not downloaded that version. Run \`${fetch}\`.`,
      { file: error.file },
    );
  }
}
