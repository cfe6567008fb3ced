import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import type { IndexClient } from '../../download/index-client.ts';
import { RequestFailure } from '../../download/request-failure.ts';
import { type Index, REMEDIES } from './index-settings.ts';
import { listedFiles, uploadTimes } from './project-page.ts';
import { type PackageRelease, releasesOf } from './releases.ts';

const SIMPLE_TYPES = 'application/vnd.pypi.simple.v1+json, application/vnd.pypi.simple.v1+html;q=0.2, text/html;q=0.1';

/** Reads a project's releases from one index. Gives undefined if that index lacks the project. */
export async function projectReleases(
  client: IndexClient,
  index: Index,
  project: string,
): Promise<PackageRelease[] | undefined> {
  const isLocal = index.url.startsWith('file:');
  const readPage = <Page>(path: string, accept: string, parse: (text: string, url: URL) => Page): Promise<Page> =>
    client.get(
      index,
      new URL(path, index.url),
      { accept, 'accept-encoding': 'gzip' },
      async ({ url, isGzipped, body }) => {
        const bytes = await buffer(body);
        try {
          return parse(new TextDecoder().decode(isGzipped ? gunzipSync(bytes) : bytes), url);
        } catch {
          throw new RequestFailure('the answer is not a list of files', REMEDIES.checkUrl);
        }
      },
    );

  const files = await readPage(`${project}/${isLocal ? 'index.html' : ''}`, SIMPLE_TYPES, listedFiles).catch(
    (error: unknown) => {
      if (error instanceof RequestFailure && index.missingStatuses.includes(error.status ?? 0)) return undefined;
      throw error;
    },
  );
  const releases = releasesOf(project, files ?? []);
  if (!files || releases.length === 0) return undefined;
  if (releases.every(({ day }) => day) || !/\/\+?simple\/$/.test(index.url)) return releases;

  // Many mirrors leave upload times out of the simple API, but serve PyPI's JSON API beside it.
  const times = await readPage(`../pypi/${project}/json`, 'application/json', uploadTimes).catch((error: unknown) => {
    if (error instanceof RequestFailure) return undefined;
    throw error;
  });
  if (!times) return releases;
  return releasesOf(
    project,
    files.map((file) => ({ ...file, uploadTime: file.uploadTime ?? times.get(file.filename) })),
  );
}
