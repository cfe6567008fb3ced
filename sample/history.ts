import { licenseText } from './license-text.ts';
import type { Project } from './projects.ts';

export interface Commit {
  at: string;
  subject: string;
  /** Only the files this commit writes, by path. */
  files: Record<string, string>;
}

/** The project's commits, oldest first. */
export function historyOf(project: Project): Commit[] {
  const moduleFile = `${project.module}.py`;
  const licenseAt = (at: string): Commit['files'] => ({ [project.license_file]: licenseText(project, at) });
  const commits: Commit[] = [
    {
      at: project.started_at,
      subject: `Add ${project.module}`,
      files: {
        [moduleFile]: project.source,
        ...licenseAt(project.started_at),
        ...(project.notice === undefined ? {} : { NOTICE: project.notice }),
      },
    },
  ];

  let before = project.source;
  let tests = `import ${project.module}\n`;
  for (const fix of project.fixes) {
    if (fix.copyright_updated_at !== undefined) {
      const at = fix.copyright_updated_at;
      commits.push({ at, subject: 'Update the copyright year', files: licenseAt(at) });
    }
    // A callback, so that a `$` in the snippet is not read as a replacement pattern.
    const after = before.replaceAll(fix.old, () => fix.new);
    if (after === before) throw new Error(`${project.repo}: "${fix.subject}" changes nothing in ${moduleFile}`);
    tests += `\n\n${fix.test}`;
    const files = { [moduleFile]: after, [`tests/test_${moduleFile}`]: tests };
    commits.push({ at: fix.at, subject: fix.subject, files });
    before = after;
  }
  return commits;
}
