// Reads what a commit adds to its project's changelog, or to its folder of news fragments.

import { diffArrays } from 'diff';
import { commonEnd, commonStart } from '../../dataset/upstream/common-ends.ts';
import type { History } from '../../dataset/upstream/history.ts';

export interface ChangelogEntry {
  /** The heading that the entry stands under, such as `Fixed` or `1.2.0`, or a news fragment's kind. May be empty. */
  section: string;
  /** The added lines of one list item or paragraph, without its bullet and indentation. */
  text: string;
}

const CHANGELOG = /(^|\/)(change[_-]?log|changes|history|news|release[_-]?notes|whats[_-]?new)(\.(md|rst|txt))?$/i;
/** A file in a folder of fragments, as towncrier, scriv and reno keep them, or of one page for each release. */
const FRAGMENT =
  /(?:^|\/)(?:change(?:log|s)(?:\.d)?|news(?:\.d|fragments)?|release[_-]?notes|whats[_-]?new|upcoming_changes)\/(?:.+\/)?([^/]+)$/i;
const CODE_OR_DATA = /\.(py|pyi|js|ts|html|jinja2?|j2|json|toml|png|svg)$/i;
/** The `bugfix` of `12.bugfix.rst`, `12.bugfix.1.md` or `12.bugfix`. */
const FRAGMENT_KIND = /\.(?!(?:md|rst|txt|ya?ml)$)([a-z_-]+)(?:\.\d+)?(?:\.\w+)?$/i;

const RULE = /^([=\-~^*+#"'`])\1{2,}$/;
/** `### Added`, or on a line of its own `**Added**` or `Bug fixes:`. */
const HEADING = /^(?:#+ +(.+?)[ #]*|\*\*([^*]+?):?\*\*:?|(\p{L}[\p{L}/&_-]*(?: [\p{L}/&_-]+){0,3}):)$/u;
const BULLET = /^\s*[-*+] +/;
/** How many characters of two versions' common end are compared, besides as many as differ. */
const MARGIN = 2000;

export function isChangelog(path: string): boolean {
  return CHANGELOG.test(path) || (FRAGMENT.test(path) && !CODE_OR_DATA.test(path));
}

/** Lists the entries that one commit adds, in the order of their files. */
export async function changelogEntries(history: History, parent: string, commit: string): Promise<ChangelogEntry[]> {
  const paths = (await history.changedPaths(parent, commit)).filter(isChangelog);
  const entries = paths.map(async (path) => {
    const files = await history.readFiles([parent, commit].map((id) => ({ commit: id, path })));
    const [before = [], after = []] = newerLines(files[0]?.toString(), files[1]?.toString());
    return addedEntries(before, after, FRAGMENT_KIND.exec(FRAGMENT.exec(path)?.[1] ?? '')?.[1] ?? '');
  });
  return (await Promise.all(entries)).flat();
}

/** Lists the lines of both versions, without the older releases with which both end. */
function newerLines(before?: string, after?: string): string[][] {
  const [old, current] = [before ?? '', after ?? ''];
  // A line that moved must be matched as it is in the whole files, so some of the common end is kept.
  const start = commonStart(old, current);
  const end = commonEnd(old.slice(start), current.slice(start));
  const cut = Math.max(end - (old.length + current.length - 2 * (start + end)) - MARGIN, 0);
  return [before, after].map((text) =>
    Array.from(text?.slice(0, text.length - cut).split(/\r\n?|\n/) ?? [], (line) => line.trimEnd()),
  );
}

function addedEntries(before: string[], after: string[], fragmentKind: string): ChangelogEntry[] {
  const isAdded = diffArrays(before, after).flatMap(({ added, removed, value }) =>
    removed ? [] : value.map(() => added),
  );
  const entries: ChangelogEntry[] = [];
  let section = '';
  let open: ChangelogEntry | undefined;
  for (const [index, line] of after.entries()) {
    const heading = RULE.test(after[index + 1] ?? '') ? line.trim() : HEADING.exec(line)?.slice(1).find(Boolean);
    // A fragment's name gives its kind, so a line in it that ends in a colon is prose.
    const isHeading = Boolean(heading) && !fragmentKind;
    if (isHeading) section = heading ?? '';
    if (isHeading || line === '' || RULE.test(line) || !isAdded[index]) open = undefined;
    else if (open && !BULLET.test(line)) open.text += `\n${line.trim()}`;
    else {
      open = { section: fragmentKind || section, text: line.replace(BULLET, '').trim() };
      entries.push(open);
    }
  }
  return entries;
}
