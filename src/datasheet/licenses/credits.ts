import { posix } from 'node:path';
import { defaultUrl, projectKey } from '../../dataset/records/project.ts';
import { distinct, firstByCodePoint, groupBy, sortedBy } from '../../dataset/text/order.ts';
import type { LicenseClaim } from './claims.ts';
import { copyrightLines } from './copyright.ts';
import { joinYears } from './copyright-years.ts';
import type { DateRange } from './date-range.ts';
import { spdxSpelling } from './spdx.ts';
import type { ShippedFile } from './tree.ts';

/** One project's row in ATTRIBUTION.md. */
export interface Credit {
  value: string;
  url: string | null;
  licenses: string[];
  records: number;
  copyright: string[];
  texts: { label: string; path: string; isStandard: boolean; dates: DateRange | null }[];
}

export function creditProjects(claims: LicenseClaim[], copies: Map<string, ShippedFile[]>): Credit[] {
  const projects = groupBy(
    claims.filter(({ project }) => project),
    ({ project = '' }) => projectKey(project),
  );
  return sortedBy(projects, ([key]) => key).map(([key, group]) => {
    const value = group.map(({ project = '' }) => project).reduce(firstByCodePoint);
    const url = group.map((claim) => claim.url).reduce(firstByCodePoint) ?? defaultUrl(value);
    const texts = copies.get(key) ?? [];
    return {
      value,
      url: url ?? null,
      licenses: distinct(
        distinct(group.flatMap(({ license, identified }) => license ?? identified ?? [])).map(spdxSpelling),
      ),
      records: group.reduce((sum, { records, isOutside }) => sum + (isOutside ? 0 : records), 0),
      copyright: joinYears(texts.flatMap(({ bytes, isStandard }) => (isStandard ? [] : copyrightLines(bytes)))),
      texts: sortedBy(texts, ({ dates, isStandard }) => `${Number(isStandard)}${dates?.first ?? ''}`).map((copy) => ({
        label: labelOf(copy, texts),
        path: copy.path,
        isStandard: copy.isStandard,
        dates: copy.dates ?? null,
      })),
    };
  });
}

/** Returns a text's label: its upstream file name, or the copy's name if two of the project's texts share that name. */
function labelOf(copy: ShippedFile, all: ShippedFile[]): string {
  if (copy.isStandard) return `${copy.name} (SPDX's standard text)`;
  return all.some((other) => other !== copy && other.name === copy.name)
    ? posix.basename(copy.path, '.txt')
    : copy.name;
}
