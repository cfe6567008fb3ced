// Fetches modules from the user's proxy. That runs none of their code.

import { existsSync, linkSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import picomatch from 'picomatch';
import * as z from 'zod';
import { builtFolder } from '../../../../dataset/storage/cache/built-folder.ts';
import { sha256 } from '../../../../dataset/text/digest.ts';
import { escapesFolder } from '../../../../dataset/text/paths.ts';
import { listFiles } from '../../../../dataset/upstream/folder-changes.ts';
import type { Reference } from '../../../run/environment.ts';
import type { RunnerContext } from '../../../run/settings.ts';
import { withFolder } from '../../../sandbox/files.ts';
import { EnvironmentError, MachineError, NotCached } from '../../toolchain/errors.ts';
import { withoutPaths } from '../../toolchain/without-paths.ts';
import { printedObjects } from '../json-stream.ts';
import { goCache, runGo, type Toolchain } from '../toolchain.ts';
import { type DownloadList, downloadList } from './download-list.ts';
import type { GoModule } from './project.ts';

const downloadSchema = z.object({ Path: z.string(), Version: z.string().default(''), Error: z.string().optional() });

/**
 * Returns a module cache that has what a module needs with its fix and without it, and nothing else: the cache that all
 * projects share may hold a later release of this one.
 */
export async function moduleCache(
  context: RunnerContext,
  toolchain: Toolchain,
  { history, tree, withoutFix }: Reference,
  module: GoModule,
): Promise<string> {
  const trees = module.isVendored ? [] : [tree, withoutFix];
  const all = await Promise.all(trees.map((each) => downloadList(history, each, module)));
  const lists = new Map(
    all.filter(({ modules }) => modules.length > 0).map((list) => [JSON.stringify([...list.files]), list]),
  );
  const path = goCache('module-sets', sha256(String([...lists.keys()])).slice(0, 20));
  if (lists.size > 0 && !context.settings.install && !existsSync(path)) throw new NotCached();
  return builtFolder(path, async (folder) => {
    for (const list of lists.values()) {
      const downloaded = await download(context, toolchain, list, module);
      const sources = downloaded.flatMap(({ path, version }) => {
        const name = escaped(`${path}@${version}`);
        return existsSync(goCache('modules', name)) ? listFiles(goCache('modules'), `${name}/`) : [];
      });
      const descriptions = [...list.modules, ...downloaded].flatMap(({ path, version }) =>
        ['mod', 'info', 'ziphash'].map((ending) => escaped(`cache/download/${path}/@v/${version}.${ending}`)),
      );
      for (const file of [...sources, ...descriptions]) link(file, folder);
    }
  });
}

function download(
  { settings, scratch }: RunnerContext,
  toolchain: Toolchain,
  { files, modules }: DownloadList,
  { folder, workFile }: GoModule,
): Promise<DownloadList['modules']> {
  const proxies = allowedProxies(toolchain, modules);
  return withFolder(scratch, async (root) => {
    for (const [path, text] of files) {
      if (escapesFolder(path)) throw new EnvironmentError(`the project has a manifest at ${path}`);
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
    }
    const { ok, stdout, error } = await runGo(toolchain.executable, ['mod', 'download', '-json'], {
      cwd: join(root, folder),
      env: {
        ...settings.env,
        ...{ GOROOT: toolchain.root, GOMODCACHE: goCache('modules'), GOFLAGS: '-modcacherw', GO111MODULE: 'on' },
        GOWORK: workFile ? join(root, workFile) : 'off',
        // go.sum is what vouches for a module, so no checksum database is asked.
        ...{ GOPROXY: proxies, GONOPROXY: 'none', GOVCS: '*:off', GOSUMDB: 'off' },
      },
    });
    const results = printedObjects(stdout, downloadSchema);
    if (ok) return results.map(({ Path, Version }) => ({ path: Path, version: Version }));
    // The reason is stored, and a proxy's address may hold a login or a token.
    const said = (results.find((each) => each.Error)?.Error ?? error).replace(
      /\b(https?|file):\/\/[^\s"]*[^\s":]/g,
      'the proxy',
    );
    const reason = withoutPaths(said, root).replace(/\s+/g, ' ').slice(0, 300);
    throw new MachineError(`its modules cannot be downloaded (${reason})`);
  });
}

/** Returns the user's GOPROXY without `direct`, with which Go would contact whatever host a module's path names. */
export function allowedProxies(
  { GOPROXY, GONOPROXY }: Pick<Toolchain, 'GOPROXY' | 'GONOPROXY'>,
  modules: Pick<DownloadList['modules'][number], 'path'>[],
): string {
  const proxies = GOPROXY.replace(/(^|[,|])\s*(direct|off)\s*([,|].*)?$/, '');
  if (!proxies) throw new MachineError('modules are fetched only from a proxy, and GOPROXY names none. Set it to one');
  // Even the name of a private module is not for a proxy that the user has kept it from.
  const patterns = GONOPROXY.split(',').flatMap((pattern) => pattern.trim().replace(/\/$/, '') || []);
  const isPrivate = picomatch(patterns.flatMap((pattern) => [pattern, `${pattern}/**`]));
  const secret = modules.find(({ path }) => isPrivate(path));
  if (!secret) return proxies;
  throw new MachineError(
    `modules are fetched only from a proxy, and GOPRIVATE or GONOPROXY keeps ${secret.path} from it. Set GONOPROXY=none if yours has it`,
  );
}

/** A module cache writes each capital as `!` and its small letter. */
function escaped(path: string): string {
  return path.replace(/[A-Z]/g, (letter) => `!${letter.toLowerCase()}`);
}

/** Gives a file of the shared cache a second name in `folder`, if it is there. */
function link(file: string, folder: string): void {
  const [from, to] = [goCache('modules', file), join(folder, file)];
  if (escapesFolder(file) || !existsSync(from) || existsSync(to)) return;
  mkdirSync(dirname(to), { recursive: true });
  linkSync(from, to);
}
