import { clean, compare } from '@renovatebot/pep440';
import { normalizedPackageName } from '../package-name.ts';
import type { IndexFile } from './project-page.ts';

export interface ReleaseFile {
  filename: string;
  url: string;
  kind: 'wheel' | 'sdist';
  sha256?: string;
  requiresPython?: string;
  isYanked: boolean;
}

export interface PackageRelease {
  version: string;
  /** The UTC day (YYYY-MM-DD) of the release's first upload, or undefined if the index does not say. */
  day?: string;
  files: ReleaseFile[];
}

const SAFE_FILE_NAME = /^[a-z\d][\w.+!-]{0,254}$/i;
const WHEEL = /^([^-]+-[^-]+)(?:-\d[^-]*)?(?:-[^-]+){3}\.whl$/;
const SDIST = /^(.+)\.(?:tar\.gz|zip|tar\.bz2|tgz)$/;

/** Groups a project's wheels and source distributions into releases, the lowest version first. */
export function releasesOf(project: string, files: IndexFile[]): PackageRelease[] {
  const releases = new Map<string, PackageRelease>();
  for (const { uploadTime, ...file } of files) {
    const version = versionOf(project, file.filename);
    if (!version) continue;
    // 1.0 and 1.0.0 are the same version.
    const key = version.replace(/^[\d!.]*\d/, (numbers) => numbers.replace(/(\.0)+$/, ''));
    const release = releases.get(key) ?? { version, files: [] };
    releases.set(key, release);
    release.files.push({ ...file, kind: file.filename.endsWith('.whl') ? 'wheel' : 'sdist' });
    const day = dayOf(uploadTime);
    if (day && (!release.day || day < release.day)) release.day = day;
  }
  return [...releases.values()].sort((a, b) => compare(a.version, b.version));
}

function versionOf(project: string, filename: string): string | undefined {
  const stem = (WHEEL.exec(filename) ?? SDIST.exec(filename))?.[1];
  if (!stem || !SAFE_FILE_NAME.test(filename)) return undefined;
  // In an old source distribution, both the name and the version can have hyphens.
  const hyphen = [...stem.matchAll(/-/g)].find(({ index }) => normalizedPackageName(stem.slice(0, index)) === project);
  return (hyphen && clean(stem.slice(hyphen.index + 1))) ?? undefined;
}

function dayOf(time = ''): string | undefined {
  if (!/^\d{4}-\d\d-\d\d/.test(time)) return undefined;
  // A time with no zone is in UTC, but Date would read it as local.
  const date = new Date(/[T ][\d:.]+$/.test(time) ? `${time}Z` : time);
  return Number.isNaN(date.getTime()) ? undefined : date.toISOString().slice(0, 10);
}
