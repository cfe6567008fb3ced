import type { Dataset } from '../../../dataset/open.ts';
import { DatasheetError } from '../../../dataset/text/failure.ts';
import { findExistingOutputs, readInputs } from '../../../datasheet/for-benchmark.ts';
import type { KnownRecords } from './known-records.ts';

/** Where a mined record's id, project and commit can be read from. */
const NAMING_FIELDS = ['id', 'fingerprint', 'repo', 'repo_url', 'commit', 'parent', 'commit_url', '$file'];

/** Throws for a fault that would otherwise show only at the first record, or in the build after hours of mining. */
export async function requireMinable(dataset: Dataset, { firstWithoutProject }: KnownRecords): Promise<void> {
  const { config } = dataset;
  for (const role of ['id', 'project', 'commit'] as const) {
    const setting = config.roles[role];
    if (setting === undefined) continue;
    const from = [typeof setting === 'object' ? setting.from : setting].flat();
    if (from.every((name) => name && NAMING_FIELDS.includes(name))) continue;
    const message = `With this setting, a mined record would have no ${role}. Remove it, or mine into a dataset of its own.`;
    throw new DatasheetError('bad-config', message, config.placeOf('roles', role));
  }
  if (firstWithoutProject) {
    const message =
      'This record names no project, so it cannot share a corpus with mined records. Mine in another folder, or fill that in.';
    throw new DatasheetError('bad-input', message, firstWithoutProject);
  }
  await readInputs(dataset);
  const [file] = (await findExistingOutputs(dataset, config.licenses.texts)).inTheWay;
  if (file === undefined) return;
  const message =
    'Mining ends with a build that writes here, and corpus-datasheet did not write this. Move it away, or mine in another folder.';
  throw new DatasheetError('in-the-way', message, { file });
}
