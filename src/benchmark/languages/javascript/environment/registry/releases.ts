// A registry's list of a package's releases, which npm calls a packument.

import { maxSatisfying } from 'semver';
import * as z from 'zod';
import { archivePath, GATEWAY, isFromRegistry } from './addresses.ts';

const ranges = z.record(z.string(), z.string()).optional().catch(undefined);
const asGiven = z.unknown().optional();

/** Has only what installing needs. It leaves out `engines` and `deprecated`, by which today's machine would sway the choice. */
const releaseSchema = z.object({
  dependencies: ranges,
  optionalDependencies: ranges,
  peerDependencies: ranges,
  peerDependenciesMeta: asGiven,
  bundleDependencies: asGiven,
  bin: asGiven,
  os: asGiven,
  cpu: asGiven,
  libc: asGiven,
  dist: z.object({ tarball: z.string().catch(''), integrity: asGiven, shasum: asGiven }).catch({ tarball: '' }),
});

export const releasesSchema = z.object({
  'dist-tags': ranges,
  versions: z.record(z.string(), releaseSchema).default({}),
  time: z.record(z.string(), z.unknown()).catch({}),
});
export type Releases = z.output<typeof releasesSchema>;

/**
 * Returns the list as it was at the end of a day, with the gateway's addresses. A release of unknown age stays.
 * Dependencies that no registry has are left out.
 */
export function releasesAsOf(name: string, releases: Releases, day: string): Releases & { name: string } {
  const isOut = (version: string): boolean => String(releases.time[version] ?? '').slice(0, 10) <= day;
  const fromRegistry = (all: Record<string, string> = {}): Record<string, string> =>
    Object.fromEntries(Object.entries(all).filter(([, range]) => isFromRegistry(range)));
  const versions = Object.entries(releases.versions)
    .filter(([version]) => isOut(version))
    .map(([version, release]) => ({
      ...release,
      name,
      version,
      dependencies: fromRegistry(release.dependencies),
      optionalDependencies: fromRegistry(release.optionalDependencies),
      dist: { ...release.dist, tarball: GATEWAY + archivePath(name, version) },
    }));
  const numbers = versions.map(({ version }) => version);
  // As with `npm install --before`, a tag that has moved on falls back to the highest release below it.
  const tags = Object.entries(releases['dist-tags'] ?? {}).map(([tag, version]) => [
    tag,
    isOut(version) ? version : (maxSatisfying(numbers, `<=${version}`) ?? numbers.at(-1)),
  ]);
  return {
    name,
    'dist-tags': Object.fromEntries(tags),
    versions: Object.fromEntries(versions.map((release) => [release.version, release])),
    time: releases.time,
  };
}
