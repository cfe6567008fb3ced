import { resolve } from 'node:path';
import { historyOf } from './history.ts';
import { readProjects } from './projects.ts';
import { writeRepository } from './repository.ts';

/** Makes each project's repository at `dir/OWNER/NAME.git`, and returns the projects' names. */
export async function makeRepositories(dir: string): Promise<string[]> {
  const projects = await readProjects();
  await Promise.all(
    projects.map((project) => writeRepository(resolve(dir, `${project.repo}.git`), historyOf(project))),
  );
  return projects.map(({ repo }) => repo);
}
