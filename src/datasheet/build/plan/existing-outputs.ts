import type { Config } from '../../../dataset/config/config.ts';
import { ATTRIBUTION_PAGES, attributionPage, DOCUMENTS, EXPORTS } from '../../../dataset/config/output-files.ts';
import type { Dataset } from '../../../dataset/open.ts';
import { DatasheetError } from '../../../dataset/text/failure.ts';
import { distinct } from '../../../dataset/text/order.ts';
import { isWithin } from '../../../dataset/text/paths.ts';
import { latexPaths, requireUsableLatexPath } from './latex-file.ts';
import { fileOwner, folderOwner } from './ownership.ts';
import type { Plan } from './plan.ts';

/** What is already at the outputs' paths. A build deletes the files in `switchedOff`, unless it writes them again. */
interface ExistingOutputs extends Pick<Plan, 'folders' | 'switchedOff'> {
  /** The user's files and folders that are where an output must go. */
  inTheWay: string[];
  /**
   * The user's files that are named like attribution pages. They are in the way only if the build writes those pages.
   */
  usersPages: string[];
}

export async function findExistingOutputs(dataset: Dataset, shipsTexts: boolean): Promise<ExistingOutputs> {
  const { source, config, lock, files, sets } = dataset;
  requireUsableLatexPath(dataset);
  const outputs = { ...DOCUMENTS, ...EXPORTS, latex: await latexPaths(dataset) };
  const existing: ExistingOutputs = { folders: [], switchedOff: [], inTheWay: [], usersPages: [] };
  for (const [name, paths] of Object.entries(outputs) as [keyof Config['outputs'], string | string[]][]) {
    for (const path of [paths].flat()) {
      const found = await fileOwner(source, path);
      const owner = found === 'user' && lock?.exports.includes(path) ? 'tool' : found;
      if (config.outputs[name] && owner === 'user') existing.inTheWay.push(path);
      // A file without the marker may be the user's own by now, so it is never deleted.
      if (found === 'tool') existing.switchedOff.push(path);
    }
  }

  for (const { path } of await source.list(ATTRIBUTION_PAGES)) {
    const isPageName = path === attributionPage(Number(/(\d+)\.md$/.exec(path)?.[1]));
    if (!isPageName) continue;
    const owner = await fileOwner(source, path);
    if (owner === 'tool') existing.switchedOff.push(path);
    else if (owner === 'user') existing.usersPages.push(path);
  }

  const { directory } = config.licenses;
  for (const folder of distinct([directory, lock?.licenses ?? directory])) {
    const owner = await folderOwner(source, folder);
    const isWanted = shipsTexts && folder === directory;
    if (!isWanted && owner !== 'tool') continue;
    const input = [
      ...[...files, ...sets].map(({ path }) => path),
      ...Object.values(config.licenses.local),
      config.projects?.from ?? 'templates',
      'templates',
    ].find((path) => isWithin(path, folder));
    if (input) {
      const message = `The licence folder ${folder} would hold ${input} as well as licence texts. Choose another \`licenses.directory\`, or move the file.`;
      throw new DatasheetError('bad-config', message, config.placeOf('licenses', 'directory'));
    }
    existing.folders.push(folder);
    if (owner === 'user') existing.inTheWay.push(folder);
  }
  return existing;
}

/** Returns the message for a user's file or folder that is where an output must go. */
export function whyInTheWay(path: string): string {
  return `corpus-datasheet did not write this, so it is left alone. ${howToMakeRoom(path)}, or run \`datasheet build --force\` once, which keeps it as ${path}.orig.`;
}

function howToMakeRoom(path: string): string {
  if (path === DOCUMENTS.datasheet) return 'Move its prose to answers.md';
  if (path === DOCUMENTS.attribution) return 'Move its prose to templates/attribution.hbs';
  if (/\.(json|cff|svg)$/.test(path)) return 'Switch that export off under `outputs`';
  if (path.endsWith('.tex')) return 'Give `outputs.latex` another path';
  return path.endsWith('.md') ? 'Rename it' : 'Set `licenses.directory` to another folder';
}
