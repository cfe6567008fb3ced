import { posix } from 'node:path';
import { CONFIG_FILE, type Config } from '../config/config.ts';
import {
  ATTRIBUTION_PAGE,
  COPY_ENDING,
  DOCUMENTS,
  EXPORTS,
  LICENSE_FOLDER_FILES,
  LOCK_FILE,
  latexPath,
  MARKER,
  STANDARD_TEXT_ENDING,
} from '../config/output-files.ts';
import { isPrivatePath, STORED_FILES } from '../config/stored-files.ts';
import { readLeniently, type Source } from '../git/source.ts';
import { isWithin } from '../text/paths.ts';

/** The files at the top of a dataset's folder that mean something to the tool. */
const TOP_FILES = new Set<string>([
  CONFIG_FILE,
  ...Object.values(DOCUMENTS),
  ...Object.values(EXPORTS).flat(),
  ...Object.values(STORED_FILES),
]);
const LICENSE_FOLDER_NAMES: string[] = Object.values(LICENSE_FOLDER_FILES);

/** Leaves out the files that the tool writes or keeps, whether or not the config has that output switched on. */
export async function withoutToolFiles(paths: string[], source: Source, config: Config): Promise<string[]> {
  const kept: string[] = [];
  for (const path of paths) {
    const isToolFile =
      TOP_FILES.has(path.replace(/\.orig$/, '')) ||
      posix.basename(path) === LOCK_FILE ||
      ATTRIBUTION_PAGE.test(path) ||
      isPrivatePath(path) ||
      (/\.tex(\.orig)?$/.test(path) && (await isLatexExport(path, source, config))) ||
      (hasLicenseFileName(path) && (await isInLicenseFolder(path, source, config)));
    if (!isToolFile) kept.push(path);
  }
  return kept;
}

/** The LaTeX export is known by its marker, since the config may have named another path when it was written. */
async function isLatexExport(path: string, source: Source, { outputs }: Config): Promise<boolean> {
  if (outputs.latex && path === `${latexPath(outputs.latex)}.orig`) return true;
  return new RegExp(`^% ${MARKER}`, 'm').test(await readLeniently(source, path));
}

function hasLicenseFileName(path: string): boolean {
  return (
    LICENSE_FOLDER_NAMES.includes(posix.basename(path)) || COPY_ENDING.test(path) || path.endsWith(STANDARD_TEXT_ENDING)
  );
}

/** A licence folder that the config no longer names is known by the marker in its `.gitattributes`. */
async function isInLicenseFolder(path: string, source: Source, config: Config): Promise<boolean> {
  if (isWithin(path, config.licenses.directory)) return true;
  for (let folder = posix.dirname(path); !folder.endsWith('.'); folder = posix.dirname(folder)) {
    if ((await readLeniently(source, `${folder}/${LICENSE_FOLDER_FILES.attributes}`)).startsWith(`# ${MARKER}`))
      return true;
  }
  return false;
}
