import type { Config } from '../config/config.ts';
import type { Dataset } from '../dataset/open.ts';
import { DatasheetError } from '../model/failure.ts';
import { distinct } from '../model/order.ts';
import { ATTRIBUTION_PAGES, attributionPage, DOCUMENTS, EXPORTS, isWithin, type Plan } from '../model/plan.ts';
import { fileOwner, folderOwner } from './ownership.ts';

/** Who has the places that the outputs need, and which files of the tool's own go unless they are planned. */
export interface ExistingOutputs extends Pick<Plan, 'folders' | 'gone'> {
  inTheWay: string[];
  /** The user's own files that have the name of a page of a split attribution. */
  usersPages: string[];
}

export async function findExistingOutputs(
  { source, config, lock, files, sets }: Dataset,
  shipsTexts: boolean,
): Promise<ExistingOutputs> {
  const territory: ExistingOutputs = { folders: [], gone: [], inTheWay: [], usersPages: [] };
  for (const [name, paths] of Object.entries({ ...DOCUMENTS, ...EXPORTS }) as [
    keyof Config['outputs'],
    string | string[],
  ][]) {
    for (const path of [paths].flat()) {
      const found = await fileOwner(source, path);
      const owner = found === 'user' && lock?.exports.includes(path) ? 'tool' : found;
      if (config.outputs[name] && owner === 'user') territory.inTheWay.push(path);
      if (owner === 'tool') territory.gone.push(path);
    }
  }

  for (const { path } of await source.list(ATTRIBUTION_PAGES)) {
    const owner =
      path === attributionPage(Number(/(\d+)\.md$/.exec(path)?.[1])) ? await fileOwner(source, path) : 'free';
    if (owner !== 'free') (owner === 'tool' ? territory.gone : territory.usersPages).push(path);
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
      const message = `The licence folder ${folder} would hold ${input}, and a build clears that folder. Choose another \`licenses.directory\`, or move the file.`;
      throw new DatasheetError('bad-config', message, config.placeOf('licenses', 'directory'));
    }
    territory.folders.push(folder);
    if (owner === 'user') territory.inTheWay.push(folder);
  }
  return territory;
}

export function whyInTheWay(path: string): string {
  const keep =
    path === DOCUMENTS.datasheet
      ? 'Move its prose to answers.md'
      : path === DOCUMENTS.attribution
        ? 'Move its prose to templates/attribution.hbs'
        : /\.(json|cff|svg)$/.test(path)
          ? 'Switch that export off under `outputs`'
          : path.endsWith('.md')
            ? 'Rename it'
            : 'Set `licenses.directory` to another folder';
  return `corpus-datasheet did not write this, so it is left alone. ${keep}, or run \`datasheet build --force\` once, which keeps it as ${path}.orig.`;
}
