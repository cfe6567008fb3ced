import { posix } from 'node:path';
import { LICENSE_FOLDER_FILES, MARKER } from '../../dataset/config/output-files.ts';
import { type Citation, citationKey } from '../../dataset/records/citation.ts';
import { projectKey } from '../../dataset/records/project.ts';
import { formatIndex, type IndexEntry, LICENSE_INDEX_FILE } from '../../dataset/storage/formats/license-index.ts';
import { groupBy, sortedBy } from '../../dataset/text/order.ts';
import { RULES_REVISION } from './choose-files.ts';
import { copyName, projectFolder, SHORT_DIGEST, standardName } from './copy-names.ts';
import { type DateRange, joinRanges } from './date-range.ts';
import { isDeclaration } from './declarations.ts';
import { type RankedLine, rankedCopyright } from './holder-order.ts';
import { type LicenseText, statesLicense } from './license-text.ts';
import type { StoredLicenseTexts } from './stored-texts.ts';
import type { LicenseReader } from './text/reader.ts';

/** A citation with the licence texts to ship for it. */
export interface CitedTexts extends Citation {
  texts: LicenseText[];
  /** The revision of the rules that chose the texts, if it is older than `RULES_REVISION`. */
  rules?: number;
  dates?: DateRange;
  /** The texts are from the dataset's own folder, so the licence index does not list them. */
  isLocal?: boolean;
  /** Licence id → SPDX's text, for each licence that the project names without including its full text. */
  standard: Map<string, string>;
}

/** A licence text in the licence folder. */
export interface ShippedFile {
  /** The path, relative to the dataset's folder. */
  path: string;
  bytes: Uint8Array;
  /** The file's name upstream or, for a standard text, the licence's id. */
  name: string;
  isStandard: boolean;
  isDeclaration: boolean;
  copyright: RankedLine[];
  /** The dates of the records that cite it. */
  dates?: DateRange;
}

export interface LicenseTree {
  files: Map<string, string | Uint8Array>;
  /** Each project's licence texts, by project key. */
  copies: Map<string, ShippedFile[]>;
}

export const ATTRIBUTES_NAME = LICENSE_FOLDER_FILES.attributes;

/** Plans the files of the licence folder. `missingEntries` stay in the index although their texts are unavailable. */
export function planTree(
  directory: string,
  citedTexts: CitedTexts[],
  missingEntries: IndexEntry[],
  stored: StoredLicenseTexts,
  reader: LicenseReader,
): LicenseTree {
  // A file with the marker is written first, so that the tool recognises the folder as its own after a killed build.
  const files: LicenseTree['files'] = new Map([
    [posix.join(directory, ATTRIBUTES_NAME), `# ${MARKER}. Licence texts keep their line ends.\n* -text\n`],
    [posix.join(directory, LICENSE_FOLDER_FILES.ignore), `# ${MARKER}. No ignore rule may drop a licence text.\n!*\n`],
  ]);
  const copies: LicenseTree['copies'] = new Map();
  const entries = new Map(missingEntries.map((entry) => [citationKey(entry), entry]));
  const earlier = groupBy(stored.entries.values(), ({ project }) => project);

  for (const [project, group] of groupBy(citedTexts, ({ project }) => projectKey(project))) {
    const folder = projectFolder(project);
    const named = nameTexts(group, earlier.get(project) ?? []);
    const copyOf = (digest: string): string => posix.join(folder, named.get(digest)?.name ?? '');
    for (const cited of group.filter(({ isLocal }) => !isLocal)) {
      const texts = cited.texts.map(({ kind, path, scope, sha256 }) => ({
        kind,
        path,
        scope,
        sha256,
        copy: copyOf(sha256),
      }));
      entries.set(citationKey(cited), {
        project,
        commit: cited.commit,
        file: cited.file,
        locations: cited.locations,
        rules: cited.rules ?? RULES_REVISION,
        noneFound: texts.some(statesLicense) ? undefined : true,
        texts,
      });
    }
    const dates = new Map<string, DateRange | undefined>();
    for (const cited of group)
      for (const { sha256 } of cited.texts) dates.set(sha256, joinRanges(dates.get(sha256), cited.dates));
    const upstream = [...named.values()].map(({ text }) => ({
      path: posix.join(directory, copyOf(text.sha256)),
      bytes: text.bytes,
      name: posix.basename(text.path),
      isStandard: false,
      isDeclaration: isDeclaration(text),
      copyright: rankedCopyright(text, reader),
      dates: dates.get(text.sha256),
    }));
    const standard = [...new Map(group.flatMap((cited) => [...cited.standard]))].map(([id, text]) => ({
      path: posix.join(directory, folder, standardName(id)),
      bytes: Buffer.from(text),
      name: id,
      isStandard: true,
      isDeclaration: false,
      copyright: [],
    }));
    const all = [upstream, standard].flatMap((kind: ShippedFile[]) => sortedBy(kind, ({ path }) => path));
    copies.set(project, all);
    for (const { path, bytes } of all) files.set(path, bytes);
  }
  files.set(posix.join(directory, LICENSE_INDEX_FILE), formatIndex(entries.values()));
  return { files, copies };
}

/** Gives each distinct text a file name. A text keeps its earlier name, so adding records never renames a file. */
function nameTexts(citedTexts: CitedTexts[], earlier: IndexEntry[]): Map<string, { text: LicenseText; name: string }> {
  const earlierNames = new Map(
    earlier.flatMap(({ texts }) => texts.map(({ sha256, copy }) => [sha256, posix.basename(copy)])),
  );
  const named = new Map<string, { text: LicenseText; name: string }>();
  const taken = new Set<string>();
  const texts = citedTexts.flatMap((cited) => cited.texts);
  const ordered = sortedBy(texts, ({ path, sha256 }) => `${Number(!earlierNames.has(sha256))}${path}\0${sha256}`);
  for (const [digest, versions] of groupBy(ordered, ({ sha256 }) => sha256)) {
    const [text] = versions;
    const short = copyName(text.path, digest, SHORT_DIGEST);
    const name = earlierNames.get(digest) ?? (taken.has(short.toLowerCase()) ? copyName(text.path, digest, 64) : short);
    taken.add(name.toLowerCase());
    named.set(digest, { text, name });
  }
  return named;
}
