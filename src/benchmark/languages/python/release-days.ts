import type { PackageRelease } from './index/package-index.ts';

/** This many releases within two days of a package's first upload show that its past was uploaded again. */
const REUPLOADED_RELEASES = 5;
const TWO_DAYS_MS = 2 * 86_400_000;

/**
 * Returns the releases that may have been out on a day. Those of unknown age are included, without their `day`: the
 * index gives none, or the package was deleted and uploaded again, as `atomicwrites` was in 2022.
 */
export function releasesAsOf(releases: PackageRelease[], day: string): PackageRelease[] {
  const out = releases.filter((release) => (release.day ?? '') <= day);
  if (out.length > 0) return out;
  const uploadedAt = (release: PackageRelease): number => Date.parse(release.day ?? '');
  const first = Math.min(...releases.map(uploadedAt));
  const earliest = releases.filter((release) => uploadedAt(release) - first <= TWO_DAYS_MS);
  return earliest.length >= REUPLOADED_RELEASES ? earliest.map((release) => ({ ...release, day: undefined })) : [];
}
