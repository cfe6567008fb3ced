import { readdir, readFile } from 'node:fs/promises';
import { parse } from 'yaml';
import * as z from 'zod';

const FOLDER = new URL('projects/', import.meta.url);

// Kept as text, because a Date would lose the offset that the commit carries.
const timestamp = z.iso.datetime({ offset: true, precision: 0 }).regex(/[+-]\d\d:\d\d$/);

const fixSchema = z.strictObject({
  at: timestamp,
  /** Adds a commit ahead of the fix that moves the copyright line to this date's year. */
  copyright_updated_at: timestamp.optional(),
  subject: z.string(),
  /** Every occurrence is replaced, so one fix can change several functions. */
  old: z.string().min(1),
  new: z.string(),
  /** Appended to the project's test file, which imports the module. */
  test: z.string(),
});

const projectSchema = z.strictObject({
  repo: z.string().regex(/^[\w-]+\/[\w-]+$/),
  license: z.enum(['MIT', 'Apache-2.0', 'BSD-2-Clause', 'BSD-3-Clause', 'ISC']),
  license_file: z.string(),
  notice: z.string().optional(),
  started_at: timestamp,
  module: z.string(),
  source: z.string(),
  fixes: z.array(fixSchema).min(1),
});

export type Project = z.infer<typeof projectSchema>;

export async function readProjects(): Promise<Project[]> {
  const names = (await readdir(FOLDER)).filter((name) => name.endsWith('.yaml'));
  return Promise.all(names.sort().map(readProject));
}

async function readProject(name: string): Promise<Project> {
  const result = projectSchema.safeParse(parse(await readFile(new URL(name, FOLDER), 'utf8')));
  if (!result.success) throw new Error(`sample/projects/${name}\n${z.prettifyError(result.error)}`);
  return result.data;
}
