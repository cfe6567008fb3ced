import { createHash } from 'node:crypto';
import { createServer } from 'node:http';
import { execaSync } from 'execa';
import { Folder } from './folder.ts';

/** An npm registry on loopback. With a `token`, it refuses every request that lacks it. */
export class NpmRegistry {
  url = '';
  requests = [];
  /** The body for each path, or the status to answer with. */
  routes = new Map();
  #server;

  static async start(token = undefined) {
    const registry = new NpmRegistry();
    registry.#server = createServer(({ url, headers }, response) => {
      const path = decodeURIComponent(url).slice(1);
      registry.requests.push(path);
      const isRefused = token && headers.authorization !== `Bearer ${token}`;
      const route = isRefused ? 401 : (registry.routes.get(path) ?? 404);
      if (typeof route === 'number') response.writeHead(route).end();
      else response.end(route);
    });
    await new Promise((resolve) => registry.#server.listen(0, '127.0.0.1', resolve));
    registry.url = `http://127.0.0.1:${registry.#server.address().port}/`;
    return registry;
  }

  /** Publishes a package whose module exports its name and version. Returns the address of its archive. */
  publish(name, version, day, { files = {}, ...manifest } = {}) {
    const about = { name, version, ...manifest };
    const content = { 'package.json': JSON.stringify(about), 'index.js': `module.exports = '${name}@${version}';` };
    const folder = new Folder();
    folder.sub('package', { ...content, ...files });
    execaSync('tar', ['--mtime=2020-01-01', '--sort=name', '-czf', 'archive', 'package'], { cwd: folder.root });
    const archive = folder.bytes('archive');
    const path = `${name}/-/${name.split('/').at(-1)}-${version}.tgz`;
    const dist = {
      tarball: this.url + path,
      shasum: createHash('sha1').update(archive).digest('hex'),
      integrity: `sha512-${createHash('sha512').update(archive).digest('base64')}`,
    };
    const { versions, time } = JSON.parse(this.routes.get(name) ?? '{}');
    const list = {
      name,
      'dist-tags': { latest: version },
      versions: { ...versions, [version]: { ...about, dist } },
      time: { ...time, ...(day && { [version]: `${day}T12:00:00.000Z` }) },
    };
    this.routes.set(path, archive).set(name, JSON.stringify(list));
    return dist.tarball;
  }

  close() {
    this.#server.close().closeAllConnections();
  }
}
