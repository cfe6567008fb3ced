import type { Config } from '../config/config.ts';
import type { Dataset, InternalOptions } from '../dataset/open.ts';
import { computeFigures } from '../measure/compute-figures.ts';
import { collectItems } from '../model/collector.ts';
import type { AboutRecord } from '../model/evidence.ts';
import { DatasheetError } from '../model/failure.ts';
import { distinct } from '../model/order.ts';
import { quoted } from '../model/phrases.ts';
import { escapesFolder, withoutCredentials } from '../model/project.ts';
import type { Entry } from '../model/record.ts';
import { valueDigest } from '../model/record-digest.ts';
import type { CommonOptions } from '../report/api.ts';
import { History } from '../upstream/history.ts';
import { findMirror } from '../upstream/mirror.ts';
import { fetchUrl } from '../upstream/url.ts';

/** A record, as far as it says something that its repository can confirm. */
export interface Cited extends AboutRecord {
  commit: string;
  role: Entry['role'];
  /** The commit's date as the record writes it. A date of anything else, such as a pull request, is left out. */
  committedAt?: string;
}

/** Every record, with the roles that pass a test. */
export async function citedRecords(dataset: Dataset, keeps: (role: string) => boolean): Promise<Cited[]> {
  const collector = collectItems(({ fields, role, columns }, position): Cited => {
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
    const kept = Object.fromEntries(Object.entries(role).filter(([name]) => keeps(name)));
    return { id, project, digest: valueDigest(fields), commit: commit.toLowerCase(), role: kept, committedAt };
  });
  return (await computeFigures(dataset, { collector })).extra;
}

/** The history of the project that some records cite. Throws an `UpstreamFault`. */
export async function historyOf(
  records: [Cited, ...Cited[]],
  config: Config,
  { mirror, offline, retryDelayMs }: CommonOptions & InternalOptions,
): Promise<History> {
  const [{ project, role }] = records;
  if (mirror) return new History(findMirror(mirror, project));
  const url = fetchUrl({ project, url: role.url && withoutCredentials(role.url) }, config);
  return History.cached(
    url,
    distinct(records.map(({ commit }) => commit)),
    offline ? undefined : { url, timeout: config.licenses.timeout, retryDelayMs },
  );
}

/** The file behind an import path, under any prefix. One that the commit changed comes first, then the shallowest. */
export async function moduleFile(
  module: string,
  changed: string[],
  all: () => Promise<string[]>,
): Promise<string | undefined> {
  const stem = module.replaceAll('.', '/');
  const endings = /\/|\.py$/.test(module) ? [module] : [`${stem}.py`, `${stem}/__init__.py`];
  const among = (paths: string[]): string | undefined =>
    paths
      .filter((path) => endings.some((ending) => `/${path}`.endsWith(`/${ending}`)))
      .sort((a, b) => a.length - b.length)[0];
  return among(changed) ?? among(await all());
}
