import { OtherObjectFormat } from './fetch-errors.ts';

/** The hash function that names a repository's objects. git fetches only between repositories that use the same. */
export type ObjectFormat = 'sha1' | 'sha256';

export function isFullId(commit: string, format: ObjectFormat): boolean {
  return /^[\da-f]+$/.test(commit) && commit.length === (format === 'sha1' ? 40 : 64);
}

/** Guesses a repository's format from the commits that records cite. A tag or a shortened id does not show it. */
export function likelyFormat(commits: string[]): ObjectFormat {
  return commits.some((commit) => isFullId(commit, 'sha256')) ? 'sha256' : 'sha1';
}

/** Runs a job with one format, and again with the other if the server turns out to use that. */
export function withEitherFormat<Result>(
  first: ObjectFormat,
  job: (format: ObjectFormat) => Promise<Result>,
): Promise<Result> {
  return job(first).catch((error) => {
    if (!(error instanceof OtherObjectFormat)) throw error;
    return job(first === 'sha1' ? 'sha256' : 'sha1');
  });
}
