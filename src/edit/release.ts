import type { Dataset } from '../dataset/open.ts';
import { toStored } from '../figures/stored-form.ts';
import { DatasheetError } from '../model/failure.ts';
import { quoted } from '../model/phrases.ts';
import { type Entry, type Fields, isFields, type Value } from '../model/record.ts';
import { valueDigest } from '../model/record-digest.ts';
import { figures } from '../query/figures.ts';
import { formatReleases, RELEASES_FILE, readReleases } from '../stored/releases.ts';
import type { Edit } from '../writer/edit.ts';
import { exclusiveLabels } from './own-labels.ts';
import { type Rebuilt, rebuildAfterEdit } from './rebuild.ts';
import { type EditOptions, runEdit } from './run-edit.ts';

/** The `release` command: saves the current figures under a name, so that prose can quote them later. */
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
  const counts = toStored(await figures(options));
  const existing = releases.get(name);
  if (existing && valueDigest(existing) !== valueDigest(counts)) {
    throw new DatasheetError(
      'bad-usage',
      `The release ${quoted(name)} has other figures, which prose may quote. Choose a new name.`,
      { file: RELEASES_FILE },
    );
  }
  edit.write(RELEASES_FILE, formatReleases(releases.set(name, counts)));
  await edit.commit();
  return rebuildAfterEdit(options);
}

/**
 * Hides a taken-down name in every saved release, along with any custom figure's label that only its records give. The
 * rows stay, as "(removed)", so that no release's numbers change. Call this while the records are still in the corpus.
 */
export async function scrubReleases(
  dataset: Dataset,
  name: RegExp,
  isTakenDown: (entry: Entry) => boolean,
  edit: Edit,
): Promise<void> {
  const releases = await readReleases(dataset.source);
  if (releases.size === 0) return;
  const labels = await exclusiveLabels(dataset, isTakenDown);
  const scrub = (value: Value, isCustom = false): Value => {
    const hide = (text: string, mark = '(removed)'): string =>
      isCustom && labels.has(text) ? mark : text.replace(name, mark);
    if (typeof value === 'string') return hide(value);
    if (!isFields(value)) return Array.isArray(value) ? value.map((item) => scrub(item, isCustom)) : value;
    const usedKeys = new Set(Object.keys(value));
    const rename = (key: string): string => {
      let number = 1;
      let renamed = hide(key);
      while (renamed !== key && usedKeys.has(renamed)) renamed = hide(key, `(removed ${++number})`);
      usedKeys.add(renamed);
      return renamed;
    };
    const isRow = (item: Value): boolean => isFields(item) && typeof item.records === 'number';
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [
        isRow(item) ? rename(key) : key,
        scrub(item, isCustom || key === 'custom'),
      ]),
    );
  };
  const text = formatReleases(new Map(Array.from(releases, ([key, counts]) => [key, scrub(counts) as Fields])));
  if (text !== formatReleases(releases)) edit.write(RELEASES_FILE, text);
}
