import { posix } from 'node:path';
import { defaultUrl, projectKey } from '../../dataset/records/project.ts';
import { distinct, firstByCodePoint, groupBy, sortedBy } from '../../dataset/text/order.ts';
import type { LicenseClaim } from './claims.ts';
import { holderKey, joinYears } from './copyright-years.ts';
import type { DateRange } from './date-range.ts';
import { spdxSpelling } from './spdx.ts';
import type { ShippedFile } from './tree.ts';

/** One project's row in ATTRIBUTION.md. */
export interface Credit {
  value: string;
  url: string | null;
  licenses: string[];
  records: number;
  /** Every copyright line, with the project's own holders first. */
  copyright: string[];
  /** The lines that fit in the table, and the path of a text that has more, if any are left out or shortened. */
  excerpt: { lines: string[]; restIn: string | null };
  texts: { label: string; path: string; isStandard: boolean; dates: DateRange | null }[];
}

const MAX_LINES = 5;
const MAX_LINE_LENGTH = 300;

export function creditProjects(claims: LicenseClaim[], copies: Map<string, ShippedFile[]>): Credit[] {
  const projects = groupBy(
    claims.filter(({ project }) => project),
    ({ project = '' }) => projectKey(project),
  );
  return sortedBy(projects, ([key]) => key).map(([key, group]) => {
    const value = group.map(({ project = '' }) => project).reduce(firstByCodePoint);
    const url = group.map((claim) => claim.url).reduce(firstByCodePoint) ?? defaultUrl(value);
    const texts = copies.get(key) ?? [];
    const ranked = texts.flatMap((text) => text.copyright).sort((a, b) => a.rank - b.rank);
    const copyright = joinYears(ranked.map(({ line }) => line));
    return {
      value,
      url: url ?? null,
      licenses: distinct(
        distinct(group.flatMap(({ license, identified }) => license ?? identified ?? [])).map(spdxSpelling),
      ),
      records: group.reduce((sum, { records, isOutside }) => sum + (isOutside ? 0 : records), 0),
      copyright,
      excerpt: excerptOf(copyright, texts),
      texts: sortedBy(texts, ({ dates, isStandard }) => `${Number(isStandard)}${dates?.first ?? ''}`).map((copy) => ({
        label: labelOf(copy, texts),
        path: copy.path,
        isStandard: copy.isStandard,
        dates: copy.dates ?? null,
      })),
    };
  });
}

function excerptOf(copyright: string[], texts: ShippedFile[]): Credit['excerpt'] {
  const shown = copyright.slice(0, MAX_LINES);
  const whole = new Set(shown.filter((line) => line.length <= MAX_LINE_LENGTH).map(holderKey));
  const countLeftOut = (text: ShippedFile): number =>
    text.copyright.filter(({ line }) => !whole.has(holderKey(line))).length;
  const [fullest] = whole.size < copyright.length ? texts.toSorted((a, b) => countLeftOut(b) - countLeftOut(a)) : [];
  const shorten = (line: string): string =>
    `${[...line]
      .slice(0, MAX_LINE_LENGTH)
      .join('')
      .replace(/\s+\S*$/, '')} …`;
  return {
    lines: shown.map((line) => (line.length > MAX_LINE_LENGTH ? shorten(line) : line)),
    restIn: fullest?.path ?? null,
  };
}

/** Returns a text's label: its upstream file name, or the copy's name if two of the project's texts share that name. */
function labelOf(copy: ShippedFile, all: ShippedFile[]): string {
  if (copy.isStandard) return `${copy.name} (SPDX's standard text)`;
  const isShared = all.some((other) => other !== copy && other.name === copy.name);
  const name = isShared ? posix.basename(copy.path, '.txt') : copy.name;
  return copy.isDeclaration ? `${name} (its declaration)` : name;
}
