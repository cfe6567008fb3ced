import picomatch from 'picomatch';
import type { Config } from '../config/config.ts';
import { hasSplits } from '../config/config.ts';
import type { Source } from '../git/source.ts';
import { DatasheetError } from '../text/failure.ts';
import { sortedBy } from '../text/order.ts';
import { quoted } from '../text/phrases.ts';
import { normalizedPattern } from './glob.ts';
import { withoutToolFiles } from './tool-files.ts';

export interface CorpusFile {
  path: string;
  split?: string;
  /** The name of the set that this file belongs to. Absent for a file of the corpus itself. */
  set?: string;
}

/** Lists the files that the `corpus` setting names, each once, sorted by path. */
export async function corpusFiles(
  source: Source,
  config: Config,
  { mayMatchNothing = false } = {},
): Promise<CorpusFile[]> {
  const { corpus } = config;
  const splits = hasSplits(corpus) ? Object.entries(corpus) : [[undefined, corpus] as const];
  const files = new Map<string, CorpusFile>();
  for (const [split, patterns] of splits) {
    for (const pattern of [patterns].flat()) {
      const paths = await expand(source, pattern, config);
      if (paths.length === 0 && !mayMatchNothing) {
        throw new DatasheetError(
          'bad-config',
          `No file in ${source.name} matches ${quoted(pattern)}. Correct \`corpus\`.`,
          config.placeOf('corpus'),
        );
      }
      for (const path of paths) {
        const otherSplit = files.get(path)?.split;
        if (otherSplit !== undefined && otherSplit !== split) {
          const message = `${path} is in two splits, ${quoted(otherSplit)} and ${quoted(split ?? '')}. Narrow one of them.`;
          throw new DatasheetError('bad-config', message, config.placeOf('corpus'));
        }
        files.set(path, { path, split });
      }
    }
  }
  return sortedBy(files.values(), ({ path }) => path);
}

/** Lists the files of every set under `sets` in the config. */
export async function setFiles(
  source: Source,
  config: Config,
  options: { mayMatchNothing?: boolean } = {},
): Promise<CorpusFile[]> {
  const sets = sortedBy(Object.entries(config.sets), ([name]) => name).map(async ([set, { corpus }]) => {
    const files = await corpusFiles(
      source,
      { ...config, corpus, placeOf: () => config.placeOf('sets', set, 'corpus') },
      options,
    );
    return files.map(({ path }) => ({ path, set }));
  });
  return (await Promise.all(sets)).flat();
}

/** Lists the files that a path or a glob names. A glob never takes one of the tool's own files. */
async function expand(source: Source, typedPattern: string, config: Config): Promise<string[]> {
  const pattern = normalizedPattern(typedPattern);
  if (/^(\/|[a-z]:)/i.test(pattern)) {
    const message = `${quoted(typedPattern)} would differ between machines. Give the path from the dataset's folder.`;
    throw new DatasheetError('bad-config', message, config.placeOf('corpus'));
  }
  const { isGlob, base } = picomatch.scan(pattern);
  if (!isGlob) return [pattern];

  const isMatch = picomatch(pattern);
  const paths = (await source.list(base || '.')).map(({ path }) => path);
  return withoutToolFiles(
    paths.filter((path) => path === pattern || isMatch(path)),
    source,
    config,
  );
}
