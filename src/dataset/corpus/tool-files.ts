import { posix } from 'node:path';
import { CONFIG_FILE, type Config } from '../config/config.ts';
import { ATTRIBUTION_PAGES, DOCUMENTS, EXPORTS, LOCK_FILE, latexPath, MARKER } from '../config/output-files.ts';
import { readLeniently, type Source } from '../git/source.ts';
import { isWithin } from '../text/paths.ts';

/** The files at the top of a dataset's folder that mean something to the tool. Later layers define the last six. */
const TOP_FILES = new Set<string>([
  CONFIG_FILE,
  ...Object.values(DOCUMENTS),
  ...Object.values(EXPORTS).flat(),
  'answers.md',
  'datasheet.decisions',
  'errata.yaml',
  'releases.json',
  'caveats.jsonl',
  'verdicts.jsonl',
]);
const ATTRIBUTION_PAGE = new RegExp(`^${ATTRIBUTION_PAGES}/page-\\d+\\.md$`);
/** The withheld records, the miner's private files, and the scratch files of a command that writes. */
const HIDDEN = /(^|\/)(\.withheld\/|\.mining\/|\.datasheet[-./])/;
const IN_LICENSE_FOLDER =
  /(^|\/)(index\.json|\.gitattributes|\.gitignore)$|(-[\da-f]{8}|-[\da-f]{64}|\.spdx-standard-text)\.txt$/;

/** Leaves out the files that the tool writes or keeps, whether or not the config has that output switched on. */
export async function withoutToolFiles(paths: string[], source: Source, config: Config): Promise<string[]> {
  const kept: string[] = [];
  for (const path of paths) {
    const isToolFile =
      TOP_FILES.has(path.replace(/\.orig$/, '')) ||
      posix.basename(path) === LOCK_FILE ||
      ATTRIBUTION_PAGE.test(path) ||
      HIDDEN.test(path) ||
      (/\.tex(\.orig)?$/.test(path) && (await isLatexExport(path, source, config))) ||
      (IN_LICENSE_FOLDER.test(path) && (await isInLicenseFolder(path, source, config)));
    if (!isToolFile) kept.push(path);
  }
  return kept;
}

/** The LaTeX export is known by its marker, since the config may have named another path when it was written. */
async function isLatexExport(path: string, source: Source, { outputs }: Config): Promise<boolean> {
  if (outputs.latex && path === `${latexPath(outputs.latex)}.orig`) return true;
  return new RegExp(`^% ${MARKER}`, 'm').test(await readLeniently(source, path));
}

/** A licence folder that the config no longer names is known by the marker in its `.gitattributes`. */
async function isInLicenseFolder(path: string, source: Source, config: Config): Promise<boolean> {
  if (isWithin(path, config.licenses.directory)) return true;
  for (let folder = posix.dirname(path); !folder.endsWith('.'); folder = posix.dirname(folder)) {
    if ((await readLeniently(source, `${folder}/.gitattributes`)).startsWith(`# ${MARKER}`)) return true;
  }
  return false;
}
