import { posix } from 'node:path';
import { citationKey, type LicenseText } from '../model/citation.ts';
import { sha256 } from '../model/digest.ts';
import { distinct } from '../model/order.ts';
import type { Source } from '../source/source.ts';
import { type IndexEntry, LICENSE_INDEX_FILE, parseIndex } from '../stored/license-index.ts';
import { OLDEST_USABLE_RULES } from './resolve.ts';

/** What earlier builds fetched. */
export interface StoredLicenseTexts {
  /** By citation key. */
  entries: Map<string, IndexEntry>;
  /** Whether the bytes with this sha256 are at hand. */
  has(digest: string): boolean;
  /** An entry's texts, or nothing if the bytes of one are lost or the rules that chose them are too old. */
  textsOf(key: string): LicenseText[] | undefined;
}

/**
 * Reads the licence trees in some folders. A text is found by its digest, so a copy that was edited
 * or deleted is made good from any other: another project's, or the one in `spare`.
 */
export async function readStoredTexts(
  source: Source,
  folders: string[],
  spare: () => Promise<Source | undefined>,
): Promise<StoredLicenseTexts> {
  const entries = new Map<string, IndexEntry>();
  const contents = new Map<string, Uint8Array>();
  const copies: { path: string; sha256: string }[] = [];

  const gather = async (from: Source, paths: string[]): Promise<void> => {
    for (const bytes of await Promise.all(distinct(paths).map((path) => from.read(path)))) {
      if (bytes) contents.set(sha256(bytes), bytes);
    }
  };

  for (const folder of folders) {
    const file = posix.join(folder, LICENSE_INDEX_FILE);
    const bytes = await source.read(file);
    for (const entry of (bytes && parseIndex(bytes, file)) ?? []) {
      entries.set(citationKey(entry), entry);
      copies.push(...entry.texts.map(({ copy, sha256 }) => ({ path: posix.join(folder, copy), sha256 })));
    }
  }
  await gather(
    source,
    copies.map(({ path }) => path),
  );
  const lost = copies.filter((copy) => !contents.has(copy.sha256));
  const other = lost.length > 0 ? await spare() : undefined;
  if (other)
    await gather(
      other,
      lost.map(({ path }) => path),
    );

  return {
    entries,
    has: (digest) => contents.has(digest),
    textsOf(key) {
      const entry = entries.get(key);
      if (!entry || entry.rules < OLDEST_USABLE_RULES || !entry.texts.every((text) => contents.has(text.sha256)))
        return undefined;
      return entry.texts.map(({ kind, path, sha256 }) => ({
        kind,
        path,
        sha256,
        bytes: contents.get(sha256) as Uint8Array,
      }));
    },
  };
}
