import { existsSync, lstatSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import { isLatexPath, latexPath } from '../../../dataset/config/output-files.ts';
import { reportFailure } from '../../../dataset/failures.ts';
import type { Dataset } from '../../../dataset/open.ts';
import { DatasheetError } from '../../../dataset/text/failure.ts';
import { distinct } from '../../../dataset/text/order.ts';
import { isWithin } from '../../../dataset/text/paths.ts';
import { fileOwner } from './ownership.ts';

/**
 * Lists the paths that the LaTeX export has or had. A path that the config no longer names counts only if its file
 * still has the marker, since the author may have put a file of their own there.
 */
export async function latexPaths({ source, config, lock }: Dataset): Promise<string[]> {
  const paths = config.outputs.latex ? [latexPath(config.outputs.latex)] : [];
  for (const path of lock?.exports.filter(isLatexPath) ?? [])
    if ((await fileOwner(source, path)) === 'tool') paths.push(path);
  return distinct(paths);
}

/** Fails if `outputs.latex` names an input, or a place where the file could not be kept and committed. */
export function requireUsableLatexPath(dataset: Dataset): void {
  const { config, failures } = dataset;
  if (!config.outputs.latex) return;
  const path = latexPath(config.outputs.latex);
  const problem = problemWith(path, dataset);
  if (!problem) return;
  const message = `${path} ${problem}. Give \`outputs.latex\` another path.`;
  reportFailure(failures, new DatasheetError('bad-config', message, config.placeOf('outputs', 'latex')));
}

function problemWith(path: string, { root, config, files, sets }: Dataset): string | undefined {
  const inputs = [
    ...[...files, ...sets].map((file) => file.path),
    ...Object.values(config.licenses.local),
    ...config.embed,
    config.projects?.from ?? [],
    config.promises.heldOut || [],
  ].flat();
  if (inputs.some((input) => posix.normalize(input) === path)) return 'is also an input, which a build would overwrite';
  if (isWithin(path, config.licenses.directory)) return 'is in the licence folder';

  for (let folder = posix.dirname(path); folder !== '.'; folder = posix.dirname(folder)) {
    if (!existsSync(resolve(root, folder))) continue;
    const found = lstatSync(resolve(root, folder));
    if (found.isFile()) return `needs a folder where the file ${folder} is`;
    if (found.isSymbolicLink() || existsSync(resolve(root, folder, '.git')))
      return `could not be committed with the corpus, because ${folder} is a symbolic link or another git repository`;
  }
  return undefined;
}
