import { satisfies } from '@renovatebot/pep440';
import type { Manifests } from './read.ts';

const releaseDays: Record<string, string> = {
  '3.6': '2016-12-23',
  '3.7': '2018-06-27',
  '3.8': '2019-10-14',
  '3.9': '2020-10-05',
  '3.10': '2021-10-04',
  '3.11': '2022-10-24',
  '3.12': '2023-10-02',
  '3.13': '2024-10-07',
  '3.14': '2025-10-07',
};
// The list starts at 3.6 because uv installs into no older Python.
const minors = Array.from({ length: 35 }, (_, index) => `3.${6 + index}`);
const patches = Array.from({ length: 30 }, (_, patch) => patch);
// Packages take about this long to publish wheels for a new Python.
const halfYearMs = 183 * 24 * 60 * 60 * 1000;

/** Returns the minor versions to try for a commit of this day (YYYY-MM-DD), best first, and at most three. */
export function pythonsFor(manifests: Manifests, day: string): string[] {
  const { requiresPython, listedPythons } = manifests;
  const allowed = minors.filter(
    (minor) => !requiresPython || patches.some((patch) => satisfies(`${minor}.${patch}`, requiresPython)),
  );
  const newestListed = minors.findLastIndex((minor) => listedPythons.includes(minor));
  const fitting = allowed.filter(
    (minor) =>
      Date.parse(releaseDay(minor)) + halfYearMs <= Date.parse(day) &&
      (newestListed < 0 || minors.indexOf(minor) <= newestListed),
  );
  return fitting.length > 0 ? fitting.reverse().slice(0, 3) : allowed.slice(0, 1);
}

/** Returns the day of X.Y.0, for 3.6 or later. After the table ends, PEP 602's release each October is assumed. */
export function releaseDay(minor: string): string {
  return releaseDays[minor] ?? `${2011 + Number(minor.split('.')[1])}-10-07`;
}
