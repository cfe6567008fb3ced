// Writes the manifests from which `go mod download` works. It runs outside the sandbox, so it never sees a project's own.

import { posix } from 'node:path';
import type { History } from '../../../../dataset/upstream/history.ts';
import { EnvironmentError } from '../../toolchain/errors.ts';
import { type Directive, folderIn, parseManifest } from './manifest.ts';
import type { GoModule } from './project.ts';

export interface DownloadList {
  /** The text of each file, by its path in the tree. */
  files: Map<string, string>;
  /** Every version of a module that those files name. */
  modules: { path: string; version: string }[];
}

/** What decides the versions of modules. `toolchain` is not here, since it would have Go fetch and start another Go. */
const KEPT_VERBS = ['module', 'go', 'require', 'exclude', 'replace', 'use'];
const PLAIN_WORD = /^(=>|(?!.*\/[/*])[\w.~+/-]+)$/;

/**
 * Copies a module's manifests, and those of the folders that they point to, with only the directives that are understood.
 * Throws if one points out of the tree.
 */
export async function downloadList(
  history: History,
  tree: string,
  { folder, workFile }: GoModule,
): Promise<DownloadList> {
  const files = new Map<string, string>();
  const modules: DownloadList['modules'] = [];
  const read = async (path: string): Promise<string | undefined> => (await history.file(tree, path))?.toString();

  // Go obeys a `replace` only in a main module, which is the tested one or any that its workspace uses.
  const add = async (path: string, isMain: boolean): Promise<void> => {
    const text = isMain || !files.has(path) ? await read(path) : undefined;
    if (text === undefined) return;
    const isKept = ([verb]: Directive): boolean =>
      KEPT_VERBS.includes(verb) && (verb === 'use' ? path === workFile : verb !== 'replace' || isMain);
    const directives = parseManifest(text).filter(isKept);
    const unread = directives.find((words) => !words.every((word) => PLAIN_WORD.test(word)));
    if (unread) throw new EnvironmentError(`${path} has a line that is not understood: ${unread.join(' ')}`);
    files.set(path, directives.map((words) => `${words.join(' ')}\n`).join(''));

    const sumFile = path === workFile ? `${path}.sum` : path.replace(/mod$/, 'sum');
    const sums = (isMain && (await read(sumFile))) || '';
    if (sums) files.set(sumFile, sums);
    for (const [, name = '', version = ''] of `${files.get(path)}${sums}`.matchAll(/(\w[\w.~/-]*) (v\d[\w.+-]*)/g))
      modules.push({ path: name, version });

    for (const directive of directives) {
      const target = folderIn(directive);
      if (target === undefined) continue;
      const manifest = posix.join(posix.dirname(path), target, 'go.mod');
      if (posix.isAbsolute(target) || manifest.startsWith('../'))
        throw new EnvironmentError(`${path} needs ${target}, which is outside the repository`);
      await add(manifest, directive[0] === 'use');
    }
  };
  await add(workFile ?? posix.join(folder, 'go.mod'), true);
  return { files, modules };
}
