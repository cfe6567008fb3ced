import { posix } from 'node:path';
import { COPY_ENDING, STANDARD_TEXT_ENDING } from '../../dataset/config/output-files.ts';
import { projectKey } from '../../dataset/records/project.ts';
import { sha256 } from '../../dataset/text/digest.ts';

/** File names that are special to git, to Windows or to the licence folder itself. */
const RESERVED = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)|^index\.json$|^\.|\.$/i;
const MAX_NAME_LENGTH = 80;
/** How many digits of its sha256 a copy's name has, unless two names would then be the same. */
export const SHORT_DIGEST = 8;

/** Returns a project's path inside the licence folder. The path is lower case, and valid on every file system. */
export function projectFolder(project: string): string {
  return projectKey(project)
    .split('/')
    .map((part) => {
      const safe = portable(part);
      // The digest keeps apart two names that differ only in what was replaced.
      return safe === part && !RESERVED.test(part) ? part : `${safe.replaceAll('.', '_')}-${sha256(part).slice(0, 8)}`;
    })
    .join('/');
}

/**
 * Returns the file name for a copy of an upstream text. The name always ends in `.txt`, so that no viewer renders the
 * text and no formatter rewrites it.
 */
export function copyName(upstreamPath: string, digest: string, digits: number): string {
  const stem = portable(posix.basename(upstreamPath).replace(/\.(txt|md|markdown|rst)$/i, '')).replace(/^\./, '_');
  return `${stem}-${digest.slice(0, digits)}.txt`;
}

/** Returns the leading digits of the sha256 that `copyName` put in a copy's name, or undefined if it has none. */
export function digestInName(copy: string): string | undefined {
  return COPY_ENDING.exec(copy)?.[1];
}

export function standardName(id: string): string {
  return id + STANDARD_TEXT_ENDING;
}

function portable(name: string): string {
  return name.replace(/[^\w.-]/g, '_').slice(0, MAX_NAME_LENGTH);
}
