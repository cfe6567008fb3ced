import { resolve } from 'node:path';
import { historyOf } from './history.ts';
import { type Project, readProjects } from './projects.ts';
import { recordOf, type SampleRecord } from './record.ts';
import { writeRepository } from './repository.ts';

/** Builds each project at `dir/OWNER/NAME.git` and returns the records, oldest fix first. Writes only under `dir`. */
export async function buildSample(dir: string): Promise<SampleRecord[]> {
  const projects = await readProjects();
  const records = await Promise.all(projects.map((project) => buildProject(dir, project)));
  return records.flat().sort((a, b) => Date.parse(a.committed_at) - Date.parse(b.committed_at));
}

export function toJsonLines(records: SampleRecord[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join('');
}

async function buildProject(dir: string, project: Project): Promise<SampleRecord[]> {
  const commits = await writeRepository(resolve(dir, `${project.repo}.git`), historyOf(project));
  return commits.flatMap((commit, index) => {
    const parent = commits[index - 1];
    return commit.repair && parent ? [recordOf(project, commit.repair, commit, parent)] : [];
  });
}
