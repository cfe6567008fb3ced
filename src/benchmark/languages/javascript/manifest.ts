import * as z from 'zod';
import { parseStored } from '../../../dataset/storage/formats/json.ts';

const text = z.string().optional().catch(undefined);
/** An entry that is no text is left out, as a comment such as `"//": […]` is. */
const texts = z
  .record(z.string(), text)
  .transform((all) =>
    Object.fromEntries(Object.entries(all).flatMap(([key, value]) => (value === undefined ? [] : [[key, value]]))),
  )
  .catch({});
const asGiven = z.unknown().optional();

/** The fields of a package.json that decide its packages and its tests. A field of the wrong type counts as absent. */
const manifestSchema = z.object({
  name: text,
  version: text,
  main: text,
  private: z.boolean().catch(false),
  scripts: texts,
  engines: texts,
  volta: texts,
  packageManager: text,
  dependencies: texts,
  devDependencies: texts,
  optionalDependencies: texts,
  peerDependencies: texts,
  peerDependenciesMeta: asGiven,
  workspaces: z
    .union([z.array(z.string()), z.looseObject({ packages: z.array(z.string()) })])
    .optional()
    .catch(undefined),
  overrides: asGiven,
  resolutions: asGiven,
  pnpm: z.record(z.string(), z.unknown()).catch({}),
  ...{ jest: asGiven, mocha: asGiven, babel: asGiven, nyc: asGiven },
});

export type Manifest = z.output<typeof manifestSchema>;

export const EMPTY_MANIFEST: Manifest = manifestSchema.parse({});

export const DEPENDENCY_FIELDS = ['dependencies', 'devDependencies', 'optionalDependencies'] as const;

/** Returns undefined unless the text is a JSON object. */
export function parseManifest(json: string | undefined): Manifest | undefined {
  return manifestSchema.safeParse(parseStored(json?.trim() ?? '')).data;
}

/** The names of all the packages that a manifest asks to have installed. */
export function dependencyNames(manifest: Manifest): string[] {
  return DEPENDENCY_FIELDS.flatMap((field) => Object.keys(manifest[field]));
}
