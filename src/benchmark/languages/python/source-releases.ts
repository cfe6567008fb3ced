import type { PackageRelease, ReleaseFile } from './index/package-index.ts';

/**
 * Returns the source distribution that a release may be built from, for a Python such as `3.8`. A release whose
 * compiled wheels stop short of that Python is not built if a later one has such a wheel. Without this rule, a conflict
 * would have the solver compile every old release of a package like pandas.
 */
export function buildableSource(
  release: PackageRelease,
  laterReleases: PackageRelease[],
  minor: string,
): ReleaseFile | undefined {
  const hasWheel = ({ files }: PackageRelease, tag: RegExp): boolean =>
    files.some(({ filename }) => tag.test(filename));
  const forThisPython = new RegExp(`-cp${minor.replace('.', '')}-.*(linux|macosx).*\\.whl$`);
  if (hasWheel(release, /(linux|macosx).*\.whl$/) && laterReleases.some((later) => hasWheel(later, forThisPython)))
    return undefined;
  return release.files.find(({ kind }) => kind === 'sdist');
}
