import { posix } from 'node:path';
import { type Citation, citationKey, type LicenseText } from '../model/citation.ts';
import { type DateRange, joinRanges } from '../model/date-range.ts';
import { groupBy, sortedBy } from '../model/order.ts';
import { MARKER } from '../model/plan.ts';
import { projectKey } from '../model/project.ts';
import { formatIndex, type IndexEntry, LICENSE_INDEX_FILE } from '../stored/license-index.ts';
import { copyName, projectFolder, standardName } from './names.ts';
import { RULES_REVISION } from './resolve.ts';
import type { StoredLicenseTexts } from './stored-texts.ts';

/** A citation whose texts are at hand. */
export interface CitedTexts extends Citation {
  texts: LicenseText[];
  /** The revision of the rules that chose the texts, where it is not today's. */
  rules?: number;
  dates?: DateRange;
  /** The texts are from the dataset's own folder, so the index has no need of them. */
  isLocal?: boolean;
  /** Licence id → SPDX's text of it, for those that only a header stands for. */
  standard: Map<string, string>;
}

/** One file of the tree. */
export interface ShippedFile {
  /** From the dataset's folder. */
  path: string;
  bytes: Uint8Array;
  /** Its name upstream, or for a standard text the licence's id. */
  name: string;
  isStandard: boolean;
  /** The dates of the records that cite it. */
  dates?: DateRange;
}

export interface LicenseTree {
  files: Map<string, string | Uint8Array>;
  /** By project key. */
  copies: Map<string, ShippedFile[]>;
}

export const ATTRIBUTES_NAME = '.gitattributes';

/** Lays out the licence folder. `lost` entries stay in the index although their bytes are not at hand. */
export function planTree(
  directory: string,
  shipments: CitedTexts[],
  lost: IndexEntry[],
  stored: StoredLicenseTexts,
): LicenseTree {
  // The marked file goes first: it makes the folder the tool's own, should the build be killed after it.
  const files: LicenseTree['files'] = new Map([
    [posix.join(directory, ATTRIBUTES_NAME), `# ${MARKER}. Licence texts keep their line ends.\n* -text\n`],
    [posix.join(directory, '.gitignore'), `# ${MARKER}. No ignore rule may drop a licence text.\n!*\n`],
  ]);
  const copies: LicenseTree['copies'] = new Map();
  const entries = new Map(lost.map((entry) => [citationKey(entry), entry]));
  const earlier = groupBy(stored.entries.values(), ({ project }) => project);

  for (const [project, group] of groupBy(shipments, ({ project }) => projectKey(project))) {
    const folder = projectFolder(project);
    const named = nameTexts(group, earlier.get(project) ?? []);
    const copyOf = (digest: string): string => posix.join(folder, named.get(digest)?.name ?? '');
    for (const shipment of group.filter(({ isLocal }) => !isLocal)) {
      const texts = shipment.texts.map(({ kind, path, sha256 }) => ({ kind, path, sha256, copy: copyOf(sha256) }));
      entries.set(citationKey(shipment), {
        project,
        commit: shipment.commit,
        file: shipment.file,
        rules: shipment.rules ?? RULES_REVISION,
        texts,
      });
    }
    const dates = new Map<string, DateRange | undefined>();
    for (const shipment of group)
      for (const { sha256 } of shipment.texts) dates.set(sha256, joinRanges(dates.get(sha256), shipment.dates));
    const upstream = [...named.values()].map(({ text }) => ({
      path: posix.join(directory, copyOf(text.sha256)),
      bytes: text.bytes,
      name: posix.basename(text.path),
      isStandard: false,
      dates: dates.get(text.sha256),
    }));
    const standard = [...new Map(group.flatMap((shipment) => [...shipment.standard]))].map(([id, text]) => ({
      path: posix.join(directory, folder, standardName(id)),
      bytes: Buffer.from(text),
      name: id,
      isStandard: true,
    }));
    const all = [upstream, standard].flatMap((kind: ShippedFile[]) => sortedBy(kind, ({ path }) => path));
    copies.set(project, all);
    for (const { path, bytes } of all) files.set(path, bytes);
  }
  files.set(posix.join(directory, LICENSE_INDEX_FILE), formatIndex(entries.values()));
  return { files, copies };
}

/** One file for each distinct text. A text that already has a name keeps it, so appending never renames. */
function nameTexts(shipments: CitedTexts[], earlier: IndexEntry[]): Map<string, { text: LicenseText; name: string }> {
  const given = new Map(
    earlier.flatMap(({ texts }) => texts.map(({ sha256, copy }) => [sha256, posix.basename(copy)])),
  );
  const named = new Map<string, { text: LicenseText; name: string }>();
  const taken = new Set<string>();
  const texts = shipments.flatMap((shipment) => shipment.texts);
  const ordered = sortedBy(texts, ({ path, sha256 }) => `${Number(!given.has(sha256))}${path}\0${sha256}`);
  for (const [digest, versions] of groupBy(ordered, ({ sha256 }) => sha256)) {
    const [text] = versions;
    const short = copyName(text.path, digest, 8);
    const name = given.get(digest) ?? (taken.has(short.toLowerCase()) ? copyName(text.path, digest, 64) : short);
    taken.add(name.toLowerCase());
    named.set(digest, { text, name });
  }
  return named;
}
