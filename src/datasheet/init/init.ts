import { relative, resolve, sep } from 'node:path';
import picomatch from 'picomatch';
import { CONFIG_FILE, parseConfig } from '../../dataset/config/config.ts';
import { withListItem, withMapEntries } from '../../dataset/config/edit.ts';
import { DOCUMENTS } from '../../dataset/config/output-files.ts';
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
import { type AdoptedPage, adopt } from './adopt/adopt.ts';
import { readOriginals } from './adopt/original.ts';
import type { OriginalPage } from './adopt/page.ts';
import { findCorpus } from './find-corpus.ts';
import { type Inspection, inspect } from './inspect.ts';
import { starterAnswers, starterConfig } from './starter-files.ts';

export interface InitOptions extends FiguresOptions {
  /** Make hand-written pages follow the corpus: the Markdown files among the arguments, or else DATASHEET.md. */
  adopt?: boolean;
}

export interface InitResult {
  written: string[];
  /** Files that were there already, and were left as they are. */
  kept: string[];
  /** What `init` found in the corpus. Absent if there was a config already. */
  found?: Inspection;
  adopted?: ListedPage;
  /** Any further pages that were named, and the translations. */
  alsoAdopted: ListedPage[];
}

/** `file` has the adopted text. `original` is where a datasheet was moved to; an embedded page stays where it is. */
export type ListedPage = Omit<AdoptedPage, 'text'> & { original?: string };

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
  const originals = options.adopt ? await readOriginals(source, pages) : [];

  const oldConfig = await readUserFile(source, CONFIG_FILE);
  const corpus = async (): Promise<Inspection['corpus']> =>
    corpusFiles.length > 1 ? corpusFiles : (corpusFiles[0] ?? findCorpus(root));
  const found = oldConfig === undefined ? await inspect(root, await corpus(), options.onProgress) : undefined;
  const config = found ? starterConfig(found) : (oldConfig ?? '');
  const contents = new Map(found ? [[CONFIG_FILE, config]] : []);
  if ((await readText(source, ANSWERS_FILE)) === undefined) contents.set(ANSWERS_FILE, starterAnswers());

  const pagesAdopted =
    originals.length > 0
      ? await adopt(originals, found?.figures ?? (await figures(options)), await openWithConfig(options, config))
      : [];
  const [adopted, ...alsoAdopted] = pagesAdopted.map(({ text, ...page }): ListedPage => {
    const { isEmbedded, text: oldText } = originals.find(({ file }) => file === page.file) as OriginalPage;
    const newConfig = withAdoption(contents.get(CONFIG_FILE) ?? config, page, isEmbedded);
    if (newConfig !== config) contents.set(CONFIG_FILE, newConfig);
    if (!isEmbedded || text !== oldText) contents.set(isEmbedded ? page.file : ANSWERS_FILE, text);
    return isEmbedded ? page : { ...page, file: ANSWERS_FILE, original: freeName(root, `${page.file}.orig`) };
  });

  const moveTo = [adopted, ...alsoAdopted].find((page) => page?.original)?.original;
  await writeFiles(root, [
    ...Array.from(contents, ([file, content]) => ({ file, content })),
    ...(moveTo ? [{ file: DOCUMENTS.datasheet, moveTo }] : []),
  ]);
  const kept = [CONFIG_FILE, ANSWERS_FILE].filter((file) => !contents.has(file));
  return { written: [...contents.keys()], kept, found, adopted, alsoAdopted };
}

/** Opens the dataset with a config that may not be on the disk yet. */
function openWithConfig(options: InitOptions, config: string): Promise<Dataset> {
  const disk = workTree(resolve(options.cwd ?? '.'));
  const read: typeof disk.read = async (path) => (path === CONFIG_FILE ? Buffer.from(config) : disk.read(path));
  return openDataset(options, { source: { ...disk, read } });
}

/** Adds to the config's text what an adopted page needs. */
function withAdoption(config: string, { file, custom, omit }: Omit<AdoptedPage, 'text'>, isEmbedded: boolean): string {
  const settings = parseConfig(config);
  const added = Object.entries(custom).map(([name, entry]) => {
    // Two pages may each need other figures in the rows of one.
    const nested = { ...settings.custom[name]?.custom, ...entry.custom };
    return [name, Object.keys(nested).length > 0 ? { ...entry, custom: nested } : entry];
  });
  let text = added.length > 0 ? withMapEntries(config, 'custom', Object.fromEntries(added)) : config;
  for (const block of omit) if (!settings.omit.includes(block)) text = withListItem(text, 'omit', block);
  const isListed = settings.embed.some((entry) => !entry.startsWith('!') && picomatch.isMatch(file, entry));
  return isEmbedded && !isListed ? withListItem(text, 'embed', file) : text;
}
