import type { Dataset } from '../dataset/open.ts';
import { namePattern } from '../licenses/removed.ts';
import { type Entry, type Fields, isFields, type Value } from '../model/record.ts';
import { formatReleases, RELEASES_FILE, type Release, readReleases } from '../stored/releases.ts';
import type { Edit } from '../writer/edit.ts';
import { exclusiveLabels } from './own-labels.ts';

/**
 * Hides a taken-down name in every saved release, along with any custom figure's label that only its records give. The
 * rows stay, as "(removed)", so that no release's numbers change. Call this while the records are still in the corpus.
 */
export async function scrubReleases(
  dataset: Dataset,
  names: string[],
  isTakenDown: (entry: Entry) => boolean,
  edit: Edit,
): Promise<void> {
  const releases = await readReleases(dataset.source);
  if (releases.size === 0) return;
  const name = namePattern(names);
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
  const scrubbed = ({ counts, corpus, recordsDigest }: Release): Release => ({
    counts: scrub(counts) as Fields,
    corpus: corpus && withoutNamedPaths(corpus, names),
    recordsDigest,
  });
  const text = formatReleases(new Map(Array.from(releases, ([key, release]) => [key, scrubbed(release)])));
  if (text !== formatReleases(releases)) edit.write(RELEASES_FILE, text);
}

/** Hides each path that has the last part of a taken-down name among its words, as data/acme__widget.jsonl has. */
function withoutNamedPaths(corpus: Record<string, string>, names: string[]): Record<string, string> {
  const words = (text: string): string => ` ${text.toLowerCase().replace(/[^\p{L}\d]+/gu, ' ')} `;
  const isNamed = (path: string): boolean =>
    names.some((name) => words(path).includes(words(name.replace(/.*\//, ''))));
  let number = Object.keys(corpus).filter((path) => path.startsWith('(removed')).length;
  return Object.fromEntries(
    Object.entries(corpus).map(([path, sha256]) => [isNamed(path) ? `(removed ${++number})` : path, sha256]),
  );
}
