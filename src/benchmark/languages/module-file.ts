import { LANGUAGES } from './table.ts';

/**
 * Finds the file for a record's `module`, which is a path or an import path, in any folder. Prefers one that the commit
 * changed, then one of the earliest language in the table, then the shortest path.
 */
export async function moduleFile(
  module: string,
  changed: string[],
  listAllFiles: () => Promise<string[]>,
): Promise<string | undefined> {
  const readings = module.includes('/') ? [[module]] : LANGUAGES.map((language) => language.filesOfModule(module));
  const among = (paths: string[]): string | undefined =>
    readings.flatMap((endings) =>
      paths
        .filter((path) => endings.some((ending) => `/${path}`.endsWith(`/${ending}`)))
        .sort((a, b) => a.length - b.length),
    )[0];
  return among(changed) ?? among(await listAllFiles());
}
