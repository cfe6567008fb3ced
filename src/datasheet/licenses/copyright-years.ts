import { distinct, foldedKey, groupBy } from '../../dataset/text/order.ts';
import { ranges } from '../../dataset/text/phrases.ts';

const YEAR = '(?:19[6-9]\\d|20\\d\\d)';
const SPAN = `(${YEAR})(?: ?[-–—] ?(${YEAR}|\\d\\d\\b|present|now))?`;
/** A notice's years, such as "2010-2012, 2015". A number in a URL or a name is not one. */
const YEARS = new RegExp(`(?<![\\w/])${SPAN}(?:,? (?:and )?${SPAN}|,${SPAN})*(?![\\w/])`, 'gi');

/** Merges copyright lines that differ only in their years into one line that has all of those years, in the first's place. */
export function joinYears(lines: string[]): string[] {
  return Array.from(groupBy(lines, holderKey).values(), (group) => joinGroup(distinct(group)));
}

/** Returns a key that is the same for lines that differ only in their years. */
export function holderKey(line: string): string {
  return foldedKey(line.replace(YEARS, '')).replace(/\(c\)|©|[\s.,]/g, '');
}

/** Merges one group of lines. A line may list years for several holders, so years are merged holder by holder. */
function joinGroup(lines: string[]): string {
  const yearLists = lines.map((line) => line.match(YEARS) ?? []);
  const maxLists = Math.max(...yearLists.map((lists) => lists.length));
  const fullest = lines[yearLists.findLastIndex((lists) => lists.length === maxLists)] as string;
  if (yearLists.filter((lists) => lists.length > 0).length < 2) return fullest;
  let holder = -1;
  return fullest.replace(YEARS, () => {
    holder++;
    return allYears(yearLists.flatMap((lists) => lists[holder] ?? []));
  });
}

function allYears(lists: string[]): string {
  const years: number[] = [];
  let openSince = Infinity;
  for (const [, from = '', to = from] of lists.join(', ').matchAll(new RegExp(SPAN, 'gi'))) {
    const [first, last] = [Number(from), Number(to.length === 2 ? from.slice(0, 2) + to : to)];
    if (Number.isNaN(last)) openSince = Math.min(openSince, first);
    else for (let year = first; year <= Math.max(first, last); year++) years.push(year);
  }
  while (years.includes(openSince - 1)) openSince--;
  const closed = ranges(years.filter((year) => year < openSince));
  return [closed, openSince === Infinity ? '' : `${openSince}-present`].filter(Boolean).join(', ');
}
