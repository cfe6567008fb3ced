import { satisfies } from '@renovatebot/pep440';
import type { Manifests } from './read.ts';

const releaseDays: Record<string, string> = {
  '2.7': '2010-07-03',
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
  const allowed = allowedPythons(manifests);
  const newestListed = minors.findLastIndex((minor) => manifests.listedPythons.includes(minor));
  const fitting = allowed.filter(
    (minor) =>
      Date.parse(releaseDay(minor)) + halfYearMs <= Date.parse(day) &&
      (newestListed < 0 || minors.indexOf(minor) <= newestListed),
  );
  return fitting.length > 0 ? fitting.reverse().slice(0, 3) : allowed.slice(0, 1);
}

/** Returns the version that came out in the half year before this day, if the project already listed it. */
export function recentPython({ listedPythons }: Manifests, day: string): string | undefined {
  return minors.find((minor) => {
    const age = Date.parse(day) - Date.parse(releaseDay(minor));
    return age >= 0 && age < halfYearMs && listedPythons.includes(minor);
  });
}

/** Returns the other released versions that the project allows, the nearest to the best of `wanted` first. */
export function substitutePythons(manifests: Manifests, wanted: string[]): string[] {
  const distance = (minor: string): number => Math.abs(minors.indexOf(minor) - minors.indexOf(wanted[0] ?? ''));
  return allowedPythons(manifests)
    .filter((minor) => !wanted.includes(minor) && Date.parse(releaseDay(minor)) <= Date.now())
    .sort((a, b) => distance(a) - distance(b));
}

function allowedPythons({ requiresPython }: Manifests): string[] {
  return minors.filter(
    (minor) => !requiresPython || patches.some((patch) => satisfies(`${minor}.${patch}`, requiresPython)),
  );
}

/** Returns the day of X.Y.0, for 2.7, or 3.6 or later. After the table ends, PEP 602's release each October is assumed. */
export function releaseDay(minor: string): string {
  return releaseDays[minor] ?? `${2011 + Number(minor.split('.')[1])}-10-07`;
}
