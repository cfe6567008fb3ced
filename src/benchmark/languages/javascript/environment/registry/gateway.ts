// A package manager runs in the sandbox, without the network or the user's credentials. It gets packages from this
// gateway, over a Unix socket. A request can name only a package and a version, so no other host is ever asked.

import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { withFolder } from '../../../../sandbox/files.ts';
import type { SandboxCommand } from '../../../../sandbox/sandbox.ts';
import { environmentScript } from '../paths.ts';
import { GATEWAY, type PackageRequest, parseRequest } from './addresses.ts';
import type { Registry } from './registry.ts';
import { releasesAsOf } from './releases.ts';

const DAY_MS = '86400000';

export interface Gateway extends Required<Pick<SandboxCommand, 'readable' | 'env'>> {
  /** The archives that were asked for. */
  served: Required<PackageRequest>[];
}

/**
 * Runs a job with a gateway, which lists each package's releases as of `dayFor` it. If the user's registry failed, this
 * throws whatever the job made of it, since a package manager passes over an optional package that it cannot get.
 */
export function withGateway<Result>(
  { registry, scratch, dayFor }: { registry: Registry; scratch: string; dayFor(name: string): string },
  job: (gateway: Gateway) => Promise<Result>,
): Promise<Result> {
  const served: Gateway['served'] = [];
  const failures: unknown[] = [];

  async function answer({ name, version }: PackageRequest): Promise<Buffer | string | undefined> {
    if (version === undefined) {
      const releases = await registry.releases(name);
      return releases && JSON.stringify(releasesAsOf(name, releases, dayFor(name)));
    }
    served.push({ name, version });
    const path = await registry.archive(name, version);
    return path && readFile(path);
  }

  const server = createServer(async ({ method, url = '' }, response) => {
    const request = method === 'GET' && failures.length === 0 ? parseRequest(url) : undefined;
    const body = request && (await answer(request).catch((error) => void failures.push(error)));
    const type = typeof body === 'string' ? 'application/json' : 'application/octet-stream';
    response.writeHead(body ? 200 : 404, { 'content-type': type, 'content-length': Buffer.byteLength(body ?? '') });
    response.end(body);
  });
  // A busy package manager may not notice in time that an idle connection was closed.
  server.keepAliveTimeout = 0;

  return withFolder(scratch, async (folder) => {
    const [socket, preload] = [join(folder, 'socket'), environmentScript('use-gateway.cjs')];
    await once(server.listen(socket), 'listening');
    const env = {
      GATEWAY_SOCKET: socket,
      NODE_OPTIONS: `--require ${JSON.stringify(preload)}`,
      npm_config_registry: GATEWAY,
      // An answer comes only once its download is whole, and that download has a time limit of its own.
      npm_config_fetch_timeout: DAY_MS,
      npm_config_network_timeout: DAY_MS,
      YARN_HTTP_TIMEOUT: DAY_MS,
      // Without the sandbox, git would still reach the network.
      GIT_ALLOW_PROTOCOL: 'none',
    };
    return job({ readable: [socket, preload], env, served }).finally(() => {
      server.close();
      server.closeAllConnections();
      if (failures.length > 0) throw failures[0];
    });
  });
}
