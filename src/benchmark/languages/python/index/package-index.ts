import { memoized } from '../../../../dataset/storage/cache/memoized.ts';
import { sha256 } from '../../../../dataset/text/digest.ts';
import type { IndexClient } from '../../download/index-client.ts';
import { IndexError } from '../../download/index-error.ts';
import { RequestFailure } from '../../download/request-failure.ts';
import { saveFile } from '../../download/save-file.ts';
import type { Env } from '../../download/setting.ts';
import { normalizedPackageName } from '../package-name.ts';
import { type Index, type IndexSettings, indexSettings } from './index-settings.ts';
import { projectReleases } from './project-releases.ts';
import type { PackageRelease, ReleaseFile } from './releases.ts';

export { IndexError, type PackageRelease, type ReleaseFile };

/** The Python package indexes that the user has configured for uv or pip, read as one. */
export class PackageIndex {
  readonly #env: Env;
  readonly #retryDelayMs: number | undefined;
  readonly #findOnce = memoized((project: string) => this.#find(project), String);
  /** The index that listed each file, by the file's URL. Its credentials are the ones to download the file with. */
  readonly #listedBy = new Map<string, Index>();
  #loadedSettings: IndexSettings | undefined;
  #openClient: IndexClient | undefined;

  constructor(env: Env, { retryDelayMs }: { retryDelayMs?: number } = {}) {
    this.#env = env;
    this.#retryDelayMs = retryDelayMs;
  }

  /** A short digest of the index URLs without their credentials, for the names of cache folders. */
  id(): string {
    return sha256(
      this.#settings()
        .indexes.map(({ url }) => url)
        .join('\n'),
    ).slice(0, 12);
  }

  /** The releases in the first index that has the project, the lowest version first. Empty if none has it. */
  releases(name: string): Promise<PackageRelease[]> {
    return this.#findOnce(normalizedPackageName(name));
  }

  /** Saves a file of `releases` at `path`, which never holds a partial file or one with the wrong digest. */
  async download(file: ReleaseFile, path: string): Promise<void> {
    const index = this.#listedBy.get(file.url) as Index;
    // Some servers label a .tar.gz as gzip-encoded, so the body is saved as it is sent.
    await (await this.#client())
      .get(index, new URL(file.url), { 'accept-encoding': 'identity' }, ({ body }) => saveFile(body, path, file.sha256))
      .catch(failWith(`Cannot download ${file.filename} from the package index ${index.url}`));
  }

  async close(): Promise<void> {
    await this.#openClient?.close();
  }

  async #find(project: string): Promise<PackageRelease[]> {
    if (!/^[a-z\d][a-z\d-]*$/.test(project)) return [];
    for (const index of this.#settings().indexes) {
      const releases = await projectReleases(await this.#client(), index, project).catch(
        failWith(`Cannot list ${project} in the package index ${index.url}`),
      );
      if (!releases) continue;
      for (const { url } of releases.flatMap(({ files }) => files)) this.#listedBy.set(url, index);
      return releases;
    }
    return [];
  }

  #settings(): IndexSettings {
    this.#loadedSettings ??= indexSettings(this.#env);
    return this.#loadedSettings;
  }

  async #client(): Promise<IndexClient> {
    const { noIndexSource } = this.#settings();
    if (noIndexSource) {
      throw new IndexError(
        `No package index may be used, because no-index is set (${noIndexSource}). Remove that setting to install packages.`,
      );
    }
    // undici is slow to load, and most runs install nothing.
    const { IndexClient } = await import('../../download/index-client.ts');
    this.#openClient ??= new IndexClient(this.#settings(), this.#env, this.#retryDelayMs);
    return this.#openClient;
  }
}

function failWith(what: string): (error: unknown) => never {
  return (error) => {
    throw error instanceof RequestFailure ? new IndexError(`${what}: ${error.message}. ${error.remedy}`) : error;
  };
}
