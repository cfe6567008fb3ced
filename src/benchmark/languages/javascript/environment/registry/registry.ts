import { existsSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { memoized } from '../../../../../dataset/storage/cache/memoized.ts';
import { parseStored } from '../../../../../dataset/storage/formats/json.ts';
import { sha256 } from '../../../../../dataset/text/digest.ts';
import { distinct } from '../../../../../dataset/text/order.ts';
import type { IndexAddress } from '../../../download/connection.ts';
import type { IndexClient } from '../../../download/index-client.ts';
import { IndexError } from '../../../download/index-error.ts';
import { RequestFailure } from '../../../download/request-failure.ts';
import { saveFile } from '../../../download/save-file.ts';
import type { Env } from '../../../download/setting.ts';
import { javascriptCache } from '../paths.ts';
import { archivePath } from './addresses.ts';
import { type RegistrySettings, registrySettings } from './npmrc.ts';
import { type Releases, releasesSchema } from './releases.ts';

/** The npm registries that the user has configured. Only this class has their credentials, and asks no other host. */
export class Registry {
  readonly #settings: () => RegistrySettings;
  #openClient: Promise<IndexClient> | undefined;
  /** Lists a package's releases. Undefined if the registry lacks it. */
  readonly releases = memoized((name: string) => this.#list(name), String);
  /** Returns the path of a release's archive in the cache, after downloading it. Undefined if the registry lacks it. */
  readonly archive = memoized((name: string, version: string) => this.#download(name, version), archivePath);

  constructor(env: Env) {
    this.#settings = memoized(() => registrySettings(env), String);
  }

  /** A short digest of the registries' addresses, for the names of cache folders. */
  id(): string {
    const addresses = Array.from(this.#settings().registries, ([scope, { url }]) => `${scope} ${url}`);
    return sha256(distinct(addresses).join('\n')).slice(0, 12);
  }

  async close(): Promise<void> {
    await (await this.#openClient)?.close();
  }

  #list(name: string): Promise<Releases | undefined> {
    const headers = { accept: 'application/json', 'accept-encoding': 'gzip' };
    return this.#get(name, name.replace('/', '%2f'), headers, async ({ body, isGzipped }) => {
      const bytes = await buffer(body);
      const { data } = releasesSchema.safeParse(parseStored(isGzipped ? gunzipSync(bytes) : bytes));
      if (data) return data;
      throw new RequestFailure('the answer is not a list of releases', this.#settings().connection.remedies.checkUrl);
    });
  }

  async #download(name: string, version: string): Promise<string | undefined> {
    const path = javascriptCache('downloads', this.id(), name, `${version}.tgz`);
    if (existsSync(path)) return path;
    const save = (address: string): Promise<string | undefined> =>
      this.#get(name, address, { 'accept-encoding': 'identity' }, ({ body }) => saveFile(body, path).then(() => path));
    if (await save(archivePath(name, version))) return path;
    // Some registries keep their archives under another path.
    const listed = URL.parse((await this.releases(name))?.versions[version]?.dist.tarball ?? '');
    return listed?.origin === new URL(this.#registryOf(name).url).origin ? save(listed.href) : undefined;
  }

  async #get<Result>(
    name: string,
    address: string,
    headers: Record<string, string>,
    read: (reply: { body: AsyncIterable<Buffer>; isGzipped: boolean }) => Promise<Result>,
  ): Promise<Result | undefined> {
    const { connection, env } = this.#settings();
    // undici is slow to load, and most runs install nothing.
    this.#openClient ??= import('../../../download/index-client.ts').then(
      ({ IndexClient }) => new IndexClient(connection, env),
    );
    const registry = this.#registryOf(name);
    return (await this.#openClient).get(registry, new URL(address, registry.url), headers, read).catch((error) => {
      if (!(error instanceof RequestFailure)) throw error;
      if (error.status === 404) return undefined;
      throw new IndexError(`Cannot get ${name} from the registry ${registry.url}: ${error.message}. ${error.remedy}`);
    });
  }

  #registryOf(name: string): IndexAddress {
    const { registries } = this.#settings();
    return (registries.get(name.split('/')[0] ?? '') ?? registries.get('')) as IndexAddress;
  }
}
