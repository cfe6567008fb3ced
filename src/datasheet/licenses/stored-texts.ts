import { posix } from 'node:path';
import type { Source } from '../../dataset/git/source.ts';
import { citationKey } from '../../dataset/records/citation.ts';
import { type IndexEntry, LICENSE_INDEX_FILE, parseIndex } from '../../dataset/storage/formats/license-index.ts';
import { sha256 } from '../../dataset/text/digest.ts';
import { distinct } from '../../dataset/text/order.ts';
import { OLDEST_USABLE_RULES } from './choose-files.ts';
import { digestInName, SHORT_DIGEST } from './copy-names.ts';
import type { LicenseText } from './license-text.ts';

/** The licence texts that earlier builds fetched into the licence folder. */
export interface StoredLicenseTexts {
  /** The entries of the licence index, by citation key. */
  entries: Map<string, IndexEntry>;
  /** Whether a text with this sha256 was found. */
  has(digest: string): boolean;
  /** Returns an entry's texts, or undefined if one is missing or the rules that chose them are too old. */
  textsOf(key: string): LicenseText[] | undefined;
}

/**
 * Reads the licence index and texts in each folder. Texts are looked up by digest, so an edited or deleted copy is
 * replaced by any intact one: another project's, or the one in the fallback source. A copy's name has the start of
 * its digest too, so a text that was edited together with its digest in the index also counts as edited.
 */
export async function readStoredTexts(
  source: Source,
  folders: string[],
  openFallback: () => Promise<Source | undefined>,
): Promise<StoredLicenseTexts> {
  const entries = new Map<string, IndexEntry>();
  const contents = new Map<string, Uint8Array>();
  const copies: { path: string; sha256: string }[] = [];

  const readContents = async (from: Source, paths: string[]): Promise<void> => {
    for (const bytes of await Promise.all(distinct(paths).map((path) => from.read(path)))) {
      if (bytes) contents.set(sha256(bytes), bytes);
    }
  };

  for (const folder of folders) {
    const file = posix.join(folder, LICENSE_INDEX_FILE);
    const bytes = await source.read(file);
    for (const listed of (bytes && parseIndex(bytes, file)) ?? []) {
      const entry = { ...listed, texts: listed.texts.map(withCheckedDigest) };
      entries.set(citationKey(entry), entry);
      copies.push(...entry.texts.map(({ copy, sha256 }) => ({ path: posix.join(folder, copy), sha256 })));
    }
  }
  await readContents(
    source,
    copies.map(({ path }) => path),
  );
  const missing = copies.filter((copy) => !contents.has(copy.sha256));
  const other = missing.length > 0 ? await openFallback() : undefined;
  if (other)
    await readContents(
      other,
      missing.map(({ path }) => path),
    );
  for (const text of [...entries.values()].flatMap(({ texts }) => texts)) {
    if (text.sha256.length !== SHORT_DIGEST) continue;
    text.sha256 = [...contents.keys()].find((digest) => digest.startsWith(text.sha256)) ?? text.sha256;
  }

  return {
    entries,
    has: (digest) => contents.has(digest),
    textsOf(key) {
      const entry = entries.get(key);
      if (!entry || entry.rules < OLDEST_USABLE_RULES || !entry.texts.every((text) => contents.has(text.sha256)))
        return undefined;
      return entry.texts.map(({ copy, ...text }) => ({ ...text, bytes: contents.get(text.sha256) as Uint8Array }));
    },
  };
}

/**
 * Where the index and the copy's name disagree, replaces the digest with the digits in the name. Only the text that was
 * fetched starts with those. A name without digits leaves an empty digest, which no text has.
 */
function withCheckedDigest(text: IndexEntry['texts'][number]): IndexEntry['texts'][number] {
  const digits = digestInName(text.copy) ?? '';
  return digits !== '' && text.sha256.startsWith(digits) ? text : { ...text, sha256: digits };
}
