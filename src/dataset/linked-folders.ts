// git stores a symbolic link, and not the files behind it. Records that are reached through a link to a folder would
// therefore be in the work tree, and missing from the index and from every commit.

import { lstatSync } from 'node:fs';
import { posix } from 'node:path';
import picomatch from 'picomatch';
import { type Config, hasSplits } from './config/config.ts';
import { folderMatcher, normalizedPattern } from './corpus/glob.ts';
import type { Source } from './git/source.ts';
import { DatasheetError } from './text/failure.ts';
import { quoted } from './text/phrases.ts';

/** Throws if a symbolic link to a folder would hide files of the corpus or of a set from `source` or from git. */
export async function refuseLinkedFolders(source: Source, config: Config): Promise<void> {
  const { corpus, sets } = config;
  const settings = [
    { keys: ['corpus'], patterns: hasSplits(corpus) ? Object.values(corpus).flat() : [corpus].flat() },
    ...Object.entries(sets).map(([name, set]) => ({ keys: ['sets', name, 'corpus'], patterns: [set.corpus].flat() })),
  ];
  for (const { keys, patterns } of settings) {
    for (const typed of patterns) {
      const pattern = normalizedPattern(typed);
      const link = (await linkBeforeWildcard(source, pattern, config)) ?? (await linkAtWildcard(source, pattern));
      if (link === undefined) continue;
      const remedy = `In \`${keys.join('.')}\`, name the folder that the link leads to, or put that folder in the link's place.`;
      const message = `${quoted(typed)} goes through the symbolic link ${link}, and git holds no files behind a link. ${remedy}`;
      throw new DatasheetError('bad-config', message, config.placeOf(...keys));
    }
  }
}

/**
 * Finds a link among the folders that a pattern spells out. The disk follows such a link, so it is a problem only where
 * the records must be read from git.
 */
async function linkBeforeWildcard(source: Source, pattern: string, config: Config): Promise<string | undefined> {
  if (config.external && !config.promises.appendOnly) return undefined;
  const { isGlob, base } = picomatch.scan(pattern);
  const parts = (isGlob ? base : posix.dirname(pattern)).split('/').filter((part) => part !== '' && part !== '.');
  const folders = parts.map((_, index) => parts.slice(0, index + 1).join('/'));
  const { pathOnDisk } = source;
  if (pathOnDisk) {
    if (!config.promises.appendOnly) return undefined;
    return folders.find((folder) => lstatSync(pathOnDisk(folder), { throwIfNoEntry: false })?.isSymbolicLink());
  }
  if (isGlob ? (await source.list(base || '.')).length > 0 : await source.open(pattern)) return undefined;
  for (const folder of folders) {
    if ((await source.list(posix.dirname(folder))).some(({ path, isLink }) => isLink && path === folder)) return folder;
  }
  return undefined;
}

/** Finds a link that a wildcard would have to follow. No source follows those, so a loop of links does no harm. */
async function linkAtWildcard(source: Source, pattern: string): Promise<string | undefined> {
  const { isGlob, base } = picomatch.scan(pattern);
  if (!isGlob) return undefined;
  const isMatch = picomatch(pattern);
  const mayHoldMatch = folderMatcher(pattern);
  const mayBeLinkedFolder = async (path: string): Promise<boolean> => mayHoldMatch(path) && !(await source.open(path));

  for (const { path: link, isLink } of await source.list(base || '.')) {
    if (!isLink || isMatch(link) || !(await mayBeLinkedFolder(link))) continue;
    if (!source.pathOnDisk) return link;
    // The disk shows what is behind the link, so one with no match there, as in node_modules, is let through.
    for (const behind of await source.list(link)) {
      if (isMatch(behind.path) || (behind.isLink && (await mayBeLinkedFolder(behind.path)))) return link;
    }
  }
  return undefined;
}
