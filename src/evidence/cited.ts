import type { Config } from '../config/config.ts';
import type { Dataset } from '../dataset/open.ts';
import { computeFigures } from '../measure/compute-figures.ts';
import { collectItems } from '../model/collector.ts';
import { type AboutRecord, recordDigests } from '../model/evidence.ts';
import { DatasheetError } from '../model/failure.ts';
import { distinct } from '../model/order.ts';
import { quoted } from '../model/phrases.ts';
import { escapesFolder, withoutCredentials } from '../model/project.ts';
import type { Entry } from '../model/record.ts';
import type { BuildOptions } from '../report/api.ts';
import { Remote } from '../upstream/fetch.ts';
import { History } from '../upstream/history.ts';
import { findMirror } from '../upstream/mirror.ts';
import type { Retries } from '../upstream/retries.ts';
import { fetchUrl } from '../upstream/url.ts';

/** The parts of a record that can be checked against its repository. */
export interface CitedRecord extends AboutRecord {
  /** The fix or, if `patchDigest` is set, the state before it. */
  commit: string;
  role: Entry['role'];
  /**
   * The commit's date as the record writes it. Absent if the record's date is of something else, like a pull request.
   */
  committedAt?: string;
}

/** Reads every record, with only the roles that `keepsRole` accepts. Throws if one names no project or commit id. */
export async function citedRecords(dataset: Dataset, keepsRole: (role: string) => boolean): Promise<CitedRecord[]> {
  const collector = collectItems((entry, position): CitedRecord => {
    const { fields, role, columns } = entry;
    const { id = null, project, commit = '' } = role;
    if (project === undefined || escapesFolder(project) || !/^[\da-f]{7,64}$/i.test(commit)) {
      throw new DatasheetError(
        'bad-input',
        `This record must name a project and a commit id, and has ${quoted(project ?? '')} and ${quoted(commit)}. Mend it, or set \`roles\`.`,
        position,
      );
    }
    const [column = ''] = columns.date ?? [];
    const committedAt = role.date && /commit/i.test(column) ? String(fields[column] ?? role.date) : undefined;
    const kept = Object.fromEntries(Object.entries(role).filter(([name]) => keepsRole(name)));
    return { id, project, ...recordDigests(entry), commit: commit.toLowerCase(), role: kept, committedAt };
  });
  return (await computeFigures(dataset, { collector })).extra;
}

/**
 * Opens the history of the project that these records cite, from the mirror or a cached clone. Throws an
 * `UpstreamError` if it is unavailable.
 */
export async function historyOf(
  records: [CitedRecord, ...CitedRecord[]],
  config: Config,
  { mirror, offline, githubToken }: BuildOptions,
  retries: Retries,
): Promise<History> {
  const [{ project, role }] = records;
  if (mirror) return new History(findMirror(mirror, project));
  const url = fetchUrl({ project, url: role.url && withoutCredentials(role.url) }, config);
  return History.cached(
    url,
    distinct(records.map(({ commit }) => commit)),
    offline ? undefined : new Remote(url, config.licenses.timeout, retries, githubToken),
  );
}

/**
 * Finds the file for a Python import path, in any folder. Prefers one that the commit changed, then the shortest path.
 */
export async function moduleFile(
  module: string,
  changed: string[],
  listAllFiles: () => Promise<string[]>,
): Promise<string | undefined> {
  const stem = module.replaceAll('.', '/');
  const endings = /\/|\.py$/.test(module) ? [module] : [`${stem}.py`, `${stem}/__init__.py`];
  const among = (paths: string[]): string | undefined =>
    paths
      .filter((path) => endings.some((ending) => `/${path}`.endsWith(`/${ending}`)))
      .sort((a, b) => a.length - b.length)[0];
  return among(changed) ?? among(await listAllFiles());
}
