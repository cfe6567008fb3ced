import type { Dataset } from '../../dataset/open.ts';
import { type Entry, type Fields, isFields, type Value } from '../../dataset/records/record.ts';
import { formatReleases, RELEASES_FILE, type Release } from '../../dataset/storage/formats/releases.ts';
import type { Edit } from '../../dataset/storage/write/edit.ts';
import { exclusiveLabels } from './exclusive-labels.ts';
import type { RemovedNames } from './removed-names.ts';

/**
 * Hides a taken-down name in every saved release, along with any custom figure's label that only its records give. The
 * rows stay, as "(removed)", so that no release's numbers change. Call this while the records are still in the corpus.
 */
export async function scrubReleases(
  dataset: Dataset,
  releases: Map<string, Release>,
  names: RemovedNames,
  isTakenDown: (entry: Entry) => boolean,
  edit: Edit,
): Promise<void> {
  if (releases.size === 0) return;
  const labels = await exclusiveLabels(dataset, isTakenDown);
  // `figure` is the key that holds `value`. A lone word is certainly a project only in a figure that lists projects.
  const scrub = (value: Value, figure = '', isCustom = false): Value => {
    const hide = (text: string, mark = '(removed)'): string => {
      if (isCustom) return labels.has(text) || names.ids.has(text) ? mark : names.hide(text, mark);
      if (figure === 'byProject' || figure === 'projects') return names.isProject(text) ? mark : text;
      if (figure === 'byUpstream')
        return text.replace(/^.+(?= at \w+$)/, (name) => (names.isProject(name) ? mark : name));
      return names.hide(text, mark);
    };
    if (typeof value === 'string') return hide(value);
    if (!isFields(value)) return Array.isArray(value) ? value.map((item) => scrub(item, figure, isCustom)) : value;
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
        scrub(item, key, isCustom || key === 'custom'),
      ]),
    );
  };
  const scrubbed = ({ counts, corpus, ...rest }: Release): Release => ({
    ...rest,
    counts: scrub(counts) as Fields,
    corpus: corpus && withoutNamedPaths(corpus, names),
  });
  const text = formatReleases(new Map(Array.from(releases, ([key, release]) => [key, scrubbed(release)])));
  if (text !== formatReleases(releases)) edit.write(RELEASES_FILE, text);
}

function withoutNamedPaths(corpus: Record<string, string>, { isInPath }: RemovedNames): Record<string, string> {
  let number = Object.keys(corpus).filter((path) => path.startsWith('(removed')).length;
  return Object.fromEntries(
    Object.entries(corpus).map(([path, sha256]) => [isInPath(path) ? `(removed ${++number})` : path, sha256]),
  );
}
