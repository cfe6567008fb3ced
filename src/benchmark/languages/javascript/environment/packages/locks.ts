// Rewrites a lock file for an install. The locked versions and their checksums stay as they are.

import * as z from 'zod';
import { parseStored } from '../../../../../dataset/storage/formats/json.ts';
import { EnvironmentError } from '../../../toolchain/errors.ts';
import { DEPENDENCY_FIELDS, dependencyNames } from '../../manifest.ts';
import { parseMapping } from '../project.ts';
import { withGatewayAddresses } from '../registry/addresses.ts';
import type { Lock } from './managers.ts';
import type { InstallPlan } from './plan.ts';

const mapping = z.record(z.string(), z.unknown());
const mappings = z.record(z.string(), mapping).optional();
const lockSchema = z.looseObject({ lockfileVersion: z.unknown().optional(), packages: mappings, importers: mappings });

export function lockToInstall({ name, text }: Lock, { manager, manifests }: InstallPlan): string {
  const rewritten = withGatewayAddresses(text);
  if (name === 'yarn.lock') return rewritten;
  const { data: lock } = lockSchema.safeParse(
    manager.kind === 'npm' ? parseStored(rewritten) : parseMapping(rewritten),
  );
  if (!lock || Object.keys(lock).length === 0) throw new EnvironmentError(`${name} is damaged`);
  // The manager would pass over an optional package that does not support its own Node, which is not the tests' Node.
  for (const entry of Object.values(lock.packages ?? {})) delete entry.engines;
  if (manager.kind === 'npm') return JSON.stringify(lock);

  // pnpm chooses every package anew unless the lock agrees with the manifests, and with the absence of a pnpmfile.
  delete lock.pnpmfileChecksum;
  for (const [folder, importer] of Object.entries(lock.importers ?? { '.': lock })) {
    const manifest = manifests[folder];
    const wanted = manifest ? [...dependencyNames(manifest), ...Object.keys(manifest.peerDependencies)] : [];
    for (const field of [...DEPENDENCY_FIELDS, 'specifiers', 'dependenciesMeta']) {
      const entries = Object.entries(mapping.safeParse(importer[field]).data ?? {});
      if (field in importer) importer[field] = Object.fromEntries(entries.filter(([name]) => wanted.includes(name)));
    }
  }
  return JSON.stringify(lock);
}

/** The lock without the project's own version, which changes with every release. */
export function withoutOwnVersion({ name, text }: Lock): string {
  // npm writes it at the top, and in the entry of the root, which has no path.
  return name.endsWith('.json')
    ? text.replace(/((?:^|"":\s*)\{\s*"name": "[^"]*",)\s*"version": "[^"]*",/g, '$1')
    : text;
}

/** Whether a lock, in any of the formats, names a release. */
export function isLocked({ text }: Lock, name: string, version: string): boolean {
  const forms = [`${name.split('/').at(-1)}-${version}.tgz`, `${name}@${version}`, `${name}@npm:${version}`];
  return [...forms, `/${name}/${version}`].some((form) => text.includes(form));
}
