// nyc measures coverage, and is not run here. But many projects also have it load the compiler of their tests.

import { posix } from 'node:path';
import { parse } from 'yaml';
import * as z from 'zod';

const SETTINGS_FILES = ['.nycrc', '.nycrc.json', '.nycrc.yml', '.nycrc.yaml'];
const settingsSchema = z.object({ require: z.union([z.string(), z.array(z.string())]) });

/** Lists the modules that nyc's settings have it load. `inManifest` is the `nyc` of the folder's package.json. */
export async function nycModules(
  read: (path: string) => Promise<string>,
  folder: string,
  inManifest: unknown,
): Promise<string[]> {
  const texts = await Promise.all(SETTINGS_FILES.map((name) => read(posix.join(folder, name))));
  // YAML includes JSON. The log level keeps a damaged file from throwing.
  const settings = [...texts.map((text) => text && parse(text, { logLevel: 'silent' })), inManifest];
  return settings.flatMap((each) => settingsSchema.safeParse(each).data?.require ?? []);
}
