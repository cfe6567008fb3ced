import { openDataset } from '../../dataset/open.ts';
import { changesBetween } from '../../dataset/storage/formats/figures.ts';
import { formatReleases, RELEASES_FILE, readReleases, releaseNamed } from '../../dataset/storage/formats/releases.ts';
import type { Edit } from '../../dataset/storage/write/edit.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { quoted } from '../../dataset/text/phrases.ts';
import { countSourceOf } from '../build/counts/choose.ts';
import { isHeldOutOverlap } from '../build/plan-build.ts';
import { compareWithRelease } from '../build/version.ts';
import { toStored } from '../figures/stored-form.ts';
import { type Rebuilt, rebuildAfterEdit } from './rebuild.ts';
import { type EditOptions, runEdit } from './run-edit.ts';

/** The `release` command: saves today's date, the current figures and the files' hashes under a name. */
export async function release(name: string, options: EditOptions): Promise<Rebuilt> {
  if (!/^[\p{L}\d][\p{L}\d._+-]*$/u.test(name)) {
    throw new DatasheetError(
      'bad-usage',
      `${quoted(name)} cannot name a release. Use letters, digits and . _ + -, as in v1.0.`,
    );
  }
  return runEdit(options, ['release', name], (edit) => saveRelease(name, options, edit));
}

async function saveRelease(name: string, options: EditOptions, edit: Edit): Promise<Rebuilt> {
  const releases = await readReleases(edit.source);
  const dataset = await openDataset(options);
  const source = countSourceOf(dataset);
  // A release lists its projects, so none is saved while the corpus has a held-out one. The rebuild reports that.
  if (dataset.config.promises.heldOut && (await source.count(dataset)).findings.some(isHeldOutOverlap))
    return rebuildAfterEdit(options);
  const counted = await source.figures(dataset);
  const counts = toStored(counted.figures);
  const existingName = releaseNamed(releases, name) ?? name;
  const existing = releases.get(existingName);
  const refusal = (problem: string): DatasheetError =>
    new DatasheetError('bad-usage', `The release ${quoted(existingName)} has ${problem}. Choose a new name.`, {
      file: RELEASES_FILE,
    });
  if (existing && changesBetween(existing.counts, counts).length > 0)
    throw refusal('other figures, which prose may quote');
  if (existing && !(await compareWithRelease(dataset, counted, existing)).isSame) throw refusal('other records');
  if (!releases.has(name)) {
    const hashes = { corpus: Object.fromEntries(counted.digests), recordsDigest: await source.recordsDigest(dataset) };
    const date = existing ? existing.date : new Date().toISOString().slice(0, 10);
    edit.write(RELEASES_FILE, formatReleases(releases.set(name, { counts, date, ...hashes })));
    await edit.commit();
  }
  return rebuildAfterEdit(options);
}
