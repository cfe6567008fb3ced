import { relative, resolve, sep } from 'node:path';
import picomatch from 'picomatch';
import { CONFIG_FILE, parseConfig } from '../../dataset/config/config.ts';
import { withListItem, withMapEntries } from '../../dataset/config/edit.ts';
import { readText } from '../../dataset/git/source.ts';
import { workTree } from '../../dataset/git/work-tree.ts';
import { type Dataset, openDataset } from '../../dataset/open.ts';
import type { FiguresOptions } from '../../dataset/report/api.ts';
import { freeName } from '../../dataset/storage/write/free-name.ts';
import { writeFiles } from '../../dataset/storage/write/write-files.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { figures } from '../query/figures.ts';
import { isMarkdownFile } from '../render/markers.ts';
import { ANSWERS_FILE } from '../render/template/load.ts';
import { readUserFile } from '../render/user-files.ts';
import { type Adoption, adopt, type OriginalPage } from './adopt/adopt.ts';
import { readOriginal } from './adopt/original.ts';
import { findCorpus } from './find-corpus.ts';
import { type Inspection, inspect } from './inspect.ts';
import { starterAnswers, starterConfig } from './starter-files.ts';

export interface InitOptions extends FiguresOptions {
  /** Make a hand-written page follow the corpus: the Markdown file among the arguments, or else DATASHEET.md. */
  adopt?: boolean;
}

export interface InitResult {
  written: string[];
  /** Files that were there already, and were left as they are. */
  kept: string[];
  /** What `init` found in the corpus. Absent if there was a config already. */
  found?: Inspection;
  /** `file` has the adopted text. `original` is where a datasheet was moved to; an embedded page stays where it is. */
  adopted?: Omit<Adoption, 'text'> & { file: string; original?: string };
}

/** The `init` command: inspects the corpus, and writes whichever of datasheet.yaml and answers.md is missing. */
export async function init(files: string[], options: InitOptions): Promise<InitResult> {
  const root = resolve(options.cwd ?? '.');
  const source = workTree(root);
  const paths = files.map((file) => relative(root, resolve(root, file)).replaceAll(sep, '/'));
  const [pages, corpusFiles] = [paths.filter(isMarkdownFile), paths.filter((path) => !isMarkdownFile(path))];
  if (pages[0] !== undefined && !options.adopt)
    throw new DatasheetError('bad-usage', 'This is a page, not a corpus. To adopt it, add `--adopt`.', {
      file: pages[0],
    });
  const original = options.adopt ? await readOriginal(source, pages) : undefined;

  const oldConfig = await readUserFile(source, CONFIG_FILE);
  const corpus = async (): Promise<Inspection['corpus']> =>
    corpusFiles.length > 1 ? corpusFiles : (corpusFiles[0] ?? findCorpus(root));
  const found = oldConfig === undefined ? await inspect(root, await corpus(), options.onProgress) : undefined;
  const config = found ? starterConfig(found) : (oldConfig ?? '');
  const contents = new Map(found ? [[CONFIG_FILE, config]] : []);
  if ((await readText(source, ANSWERS_FILE)) === undefined) contents.set(ANSWERS_FILE, starterAnswers());

  let adopted: InitResult['adopted'];
  if (original) {
    const open = (): Promise<Dataset> => openWithConfig(options, config);
    const { text, ...adoption } = await adopt(original, found?.figures ?? (await figures(options)), open);
    adopted = original.isEmbedded
      ? { ...adoption, file: original.file }
      : { ...adoption, file: ANSWERS_FILE, original: freeName(root, `${original.file}.orig`) };
    const newConfig = withAdoption(config, original, adoption);
    if (newConfig !== config) contents.set(CONFIG_FILE, newConfig);
    if (!original.isEmbedded || text !== original.text) contents.set(adopted.file, text);
  }

  await writeFiles(root, [
    ...Array.from(contents, ([file, content]) => ({ file, content })),
    ...(original && adopted?.original ? [{ file: original.file, moveTo: adopted.original }] : []),
  ]);
  const kept = [CONFIG_FILE, ANSWERS_FILE].filter((file) => !contents.has(file));
  return { written: [...contents.keys()], kept, found, adopted };
}

/** Opens the dataset with a config that may not be on the disk yet. */
function openWithConfig(options: InitOptions, config: string): Promise<Dataset> {
  const disk = workTree(resolve(options.cwd ?? '.'));
  const read: typeof disk.read = async (path) => (path === CONFIG_FILE ? Buffer.from(config) : disk.read(path));
  return openDataset(options, { source: { ...disk, read } });
}

/** Adds to the config's text what an adopted page needs. */
function withAdoption(
  config: string,
  { file, isEmbedded }: OriginalPage,
  { custom, omit }: Omit<Adoption, 'text'>,
): string {
  const settings = parseConfig(config);
  let text = Object.keys(custom).length > 0 ? withMapEntries(config, 'custom', custom) : config;
  for (const block of omit) if (!settings.omit.includes(block)) text = withListItem(text, 'omit', block);
  const isListed = settings.embed.some((entry) => !entry.startsWith('!') && picomatch.isMatch(file, entry));
  return isEmbedded && !isListed ? withListItem(text, 'embed', file) : text;
}
