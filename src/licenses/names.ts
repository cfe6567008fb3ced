import { posix } from 'node:path';
import { sha256 } from '../model/digest.ts';
import { projectKey } from '../model/project.ts';

/** Names that git, Windows or the tree itself has a use for. */
const RESERVED = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)|^index\.json$|^\.|\.$/i;
const LONGEST = 80;

/** A project's folder in the tree: lower case, and the same on every file system. */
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

/** Always `.txt`, so that no viewer renders a text and no formatter rewrites it. */
export function copyName(upstreamPath: string, digest: string, digits: number): string {
  const stem = portable(posix.basename(upstreamPath).replace(/\.(txt|md|markdown|rst)$/i, '')).replace(/^\./, '_');
  return `${stem}-${digest.slice(0, digits)}.txt`;
}

export function standardName(id: string): string {
  return `${id}.spdx-standard-text.txt`;
}

function portable(name: string): string {
  return name.replace(/[^\w.-]/g, '_').slice(0, LONGEST);
}
