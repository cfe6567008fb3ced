import type { Config } from '../../dataset/config/config.ts';
import { type Project, parseProject, withoutComment } from '../../dataset/config/project-address.ts';
import { normalizedPattern } from '../../dataset/corpus/glob.ts';
import { readText } from '../../dataset/git/source.ts';
import { workTree } from '../../dataset/git/work-tree.ts';
import { projectKey } from '../../dataset/records/project.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { groupBy } from '../../dataset/text/order.ts';
import { quoted } from '../../dataset/text/phrases.ts';
import type { Place } from '../../dataset/text/position.ts';

export type { Project };

/** A project as the user wrote it. */
interface ListedProject {
  text: string;
  /** What an error calls the entry, if it must not quote it. */
  label: string;
  /** Absent for an argument of the command. */
  place?: Place;
}

const EXAMPLE = '`datasheet mine OWNER/NAME`';

/** Returns the command line's projects if there are any, and otherwise the config's. Each comes once, in the order given. */
export async function projectsToMine(args: string[], config: Config, root: string): Promise<Project[]> {
  const typed =
    args.length > 0
      ? args.map((text, index) => ({ text, label: `Argument ${index + 1}` }))
      : await configuredProjects(config, root);
  if (typed.length === 0) {
    const message = `There is no project to mine. Name one, as in ${EXAMPLE}, or add \`mine: { projects: [OWNER/NAME] }\` to datasheet.yaml.`;
    throw new DatasheetError('bad-usage', message);
  }
  const projects = typed.map((entry) => requireProject(entry, config));
  return Array.from(groupBy(projects, ({ name }) => projectKey(name)).values(), ([first]) => first);
}

async function configuredProjects(config: Config, root: string): Promise<ListedProject[]> {
  const { projects = [] } = config.mine;
  if (typeof projects !== 'string') {
    return projects.map((text, index) => ({
      text,
      label: `Item ${index + 1} of \`mine.projects\``,
      place: config.placeOf('mine', 'projects', index),
    }));
  }
  const file = normalizedPattern(projects);
  const content = await readText(workTree(root), file);
  if (content === undefined) {
    const shown = config.mine.heldOut > 0 ? '' : ` ${quoted(projects)}`;
    const message = `\`mine.projects\` names a file${shown} that does not exist. Create it with one project on each line, or give a list, as in \`projects: [OWNER/NAME]\`.`;
    throw new DatasheetError('bad-config', message, config.placeOf('mine', 'projects'));
  }
  const entries = content
    .split('\n')
    .map((line, index) => ({ text: withoutComment(line), label: 'This line', place: { file, line: index + 1 } }))
    .filter(({ text }) => text !== '');
  if (entries.length > 0) return entries;
  const message = `This file lists no project. Write one OWNER/NAME or URL on each line, or name one, as in ${EXAMPLE}.`;
  throw new DatasheetError('bad-usage', message, { file });
}

function requireProject({ text, label, place }: ListedProject, config: Config): Project {
  const project = parseProject(text, config.licenses.protocols);
  if (project) return project;
  // Text with an `@` may hold a password.
  const subject = config.mine.heldOut > 0 || text.includes('@') ? label : quoted(text);
  const remedy = /^[./~]|^[a-z]:\\/i.test(text)
    ? 'For a clone at DIR/OWNER/NAME, write OWNER/NAME and pass `--mirror DIR`.'
    : "Write one project as OWNER/NAME, or as its repository's URL.";
  throw new DatasheetError(place ? 'bad-config' : 'bad-usage', `${subject} is not a project. ${remedy}`, place);
}
