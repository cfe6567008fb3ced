import { utcDay } from '../../dataset/corpus/dates.ts';

/** The share of a column's values that must pass a test. A few odd ones, such as "unknown", are tolerated. */
const MIN_SHARE = 0.9;

const COMMIT_WORD = /\b(commit|commits|sha|rev|revision)\b/;
const NOT_COMMIT_WORD =
  /\b(blob|tree|file|content|code|source|text|patch|diff|func|function|digest|checksum|md5|sha256|hexsha|fingerprint|uid|uuid|token|key|author|user|email)\b|^id$/;
/** Such as "prompt hash": the hash of something that has nothing to do with a fix. */
const HASH_OF_CONTENT = /^(?!.*\b(commit|git|rev\w*|fix\w*|bug\w*|vuln\w*|parent|base|head|merge)\b).+ hash$/;
const DATE_WORD = /\b(date|datetime|timestamp|created|published|committed|merged|updated|modified)\b|\bat$/;
const NOT_DATE_WORD = /\b(version|tag|id|birth)\b/;
const GITHUB_PAGES = /^(orgs|users|advisories|sponsors|topics|apps|marketplace)\//i;

/** A column's name as lower-case words with a space between them: "fixCommit.SHA" is "fix commit sha". */
export function columnWords(column: string): string {
  return column
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, ' ')
    .trim();
}

/** Whether nearly all of the items pass a test. False if there are no items. */
export function mostly<Item>(items: Item[], test: (item: Item) => boolean): boolean {
  return items.length > 0 && items.filter(test).length >= MIN_SHARE * items.length;
}

/**
 * Whether a column holds commit ids. A hash of content looks the same, so a name such as "blob" rules a column out.
 * Shortened ids count only under a name such as "commit".
 */
export function holdsCommits(column: string, values: string[]): boolean {
  const words = columnWords(column);
  if (NOT_COMMIT_WORD.test(words) && !/\b(commit|revision)\b(?!.*\b(tree|blob|file|author)\b)/.test(words))
    return false;
  if (HASH_OF_CONTENT.test(words)) return false;
  const pattern = COMMIT_WORD.test(words) ? /^([\da-f]{7,12}|[\da-f]{40}|[\da-f]{64})$/i : /^[\da-f]{40}$/i;
  return mostly(values, (value) => pattern.test(value)) && values.some((value) => /[a-f]/i.test(value));
}

/** Whether the values are URLs of repositories. The URL of a page inside one, such as an issue, does not count. */
export function holdsRepositoryUrls(values: string[]): boolean {
  return mostly(values, (value) => {
    const [, host, path = ''] =
      /^(?:https?|git|ssh):\/\/(?:[^/@]*@)?(?:www\.)?([^/]+)\/([^?#\s]+?)\/?$/i.exec(value) ?? [];
    if (host === undefined) return /^git@[\w.-]+:\S+$/.test(value);
    if (/^(github\.com|bitbucket\.org|codeberg\.org|gitee\.com)$/i.test(host))
      return /^[^/]+\/[^/]+$/.test(path) && !GITHUB_PAGES.test(path);
    if (/^gitlab\./i.test(host))
      return path.includes('/') && !/\/(-|issues|commits?|merge_requests|blob|tree)(\/|$)/.test(path);
    return path.endsWith('.git');
  });
}

/**
 * Whether a column holds dates. Plain numbers count only if its name suggests a date, since a size or a version can
 * look like one.
 */
export function holdsDates(column: string, values: string[]): boolean {
  const words = columnWords(column);
  const isNamedDate = DATE_WORD.test(words);
  if (!isNamedDate && NOT_DATE_WORD.test(words)) return false;
  return mostly(values, (value) => {
    if (!isNamedDate && (/^[\d.,]+$/.test(value) || !/\d{4}|[a-z]{3}/i.test(value))) return false;
    const day = utcDay(value);
    return typeof day === 'string' || day.needs === 'order' || (day.needs === 'serial' && /\bdate\b/.test(words));
  });
}
