import { homedir } from 'node:os';
import { isAbsolute, posix, relative, resolve } from 'node:path';
import { CONFIG_FILE, type Config, loadConfig, parseConfig } from '../../../dataset/config/config.ts';
import { type CorpusFile, corpusFiles } from '../../../dataset/corpus/files.ts';
import { eachPiece, openCorpusFile } from '../../../dataset/corpus/open.ts';
import { readProjectTable } from '../../../dataset/corpus/project-table.ts';
import { readRecordFields } from '../../../dataset/corpus/record-fields.ts';
import { fieldValue } from '../../../dataset/corpus/roles.ts';
import type { Corpus } from '../../../dataset/count/count-records.ts';
import { isDownloaded } from '../../../dataset/downloaded.ts';
import type { Source } from '../../../dataset/git/source.ts';
import { workTree } from '../../../dataset/git/work-tree.ts';
import type { Dataset } from '../../../dataset/open.ts';
import { DatasheetError } from '../../../dataset/text/failure.ts';
import { quoted } from '../../../dataset/text/phrases.ts';

/** A corpus under `compare`. `folder` leads from the dataset's folder to the one that its paths start in. */
interface OtherCorpus extends Corpus {
  folder: string;
}

/**
 * Opens the corpus that `compare.NAME` gives as a file, a glob, or a folder with its own config. It is always read from
 * the disk, since it need not be in git. Returns undefined if it has not been downloaded.
 */
export async function openOtherCorpus(dataset: Dataset, name: string): Promise<OtherCorpus | undefined> {
  const { root, config, countOptions } = dataset;
  const typed = (config.compare[name] ?? '').replace(/^~(?=\/)/, homedir());
  const path = (isAbsolute(typed) ? relative(root, typed) : typed).replaceAll('\\', '/');
  const hasConfig = (await workTree(root).read(posix.join(path, CONFIG_FILE))) !== undefined;
  const folder = hasConfig ? path : '.';
  const source = workTree(resolve(root, folder));
  const refusal = (problem: string): DatasheetError =>
    new DatasheetError('bad-config', `\`compare.${name}\` ${problem}`, config.placeOf('compare', name));
  if (!hasConfig && (await source.list(path)).length > 0)
    throw refusal(
      `is a folder with no ${CONFIG_FILE}. Name its files, as in ${quoted(posix.join(path, '*.parquet'))}.`,
    );

  const own = hasConfig ? await inFolder(folder, loadConfig(source)) : { ...parseConfig(''), corpus: path };
  const files = await corpusFiles(source, own, { mayMatchNothing: true });
  if (files.length === 0) return undefined;
  for (const file of files) if (!(await isDownloaded(source, file.path))) return undefined;
  const ours = new Set([...dataset.files, ...dataset.sets].map((file) => resolve(root, file.path)));
  const shared = files.find((file) => ours.has(resolve(root, folder, file.path)));
  if (shared)
    throw refusal(`has ${shared.path}, which is also part of this dataset. Narrow \`corpus\`, or move the file.`);

  const load = async (): Promise<Config> => ({
    ...own,
    roles: hasConfig ? own.roles : await rolesThatFit(config, source, files),
    projectRows: await readProjectTable(source, own),
    recordFields: await readRecordFields(source, files),
  });
  // The files may be on this machine alone, so a cluster cannot read them.
  const local = { ...countOptions, cluster: undefined };
  return { source, folder, files, config: await inFolder(folder, load()), countOptions: local };
}

/** Makes an error in the other corpus name its file by the path from the dataset's folder. */
export function inFolder<Result>(folder: string, reading: Promise<Result>): Promise<Result> {
  return reading.catch((error) => {
    if (!(error instanceof DatasheetError)) throw error;
    const isAboutConfig = folder === '.' && /datasheet\.yaml|`(roles|jsonRecords)\b/.test(error.message);
    const hint = isAboutConfig
      ? ` This file is under \`compare\`: put that setting in a ${CONFIG_FILE} beside it, with its \`corpus\`, and compare with that folder.`
      : '';
    const file = error.file && posix.join(folder, error.file);
    throw new DatasheetError(error.code, error.message + hint, { file, line: error.line });
  });
}

/** Picks our own role settings whose columns the other corpus has too, as an earlier version of ours would. */
async function rolesThatFit({ roles }: Config, source: Source, [file]: CorpusFile[]): Promise<Config['roles']> {
  for await (const { fields } of eachPiece(file && (await openCorpusFile(source, file.path, {})))) {
    if (!fields) continue;
    const fitting = Object.entries(roles).filter(([, setting]) => {
      const columns = setting ? [typeof setting === 'string' ? setting : setting.from].flat() : [];
      return columns.length > 0 && columns.every((column) => fieldValue(fields, column) !== undefined);
    });
    return Object.fromEntries(fitting);
  }
  return {};
}
