// Takes a removed owner or project out of `mine.projects`, so that a takedown leaves no name there.

import { isScalar, isSeq, parseDocument } from 'yaml';
import type { Config } from '../../dataset/config/config.ts';
import { editYaml } from '../../dataset/config/edit-yaml.ts';
import { parseProject, withoutComment } from '../../dataset/config/project-address.ts';
import { coveringEntry } from '../../dataset/config/removed.ts';
import { normalizedPattern } from '../../dataset/corpus/glob.ts';
import type { Edit } from '../../dataset/storage/write/edit.ts';
import { escapesFolder } from '../../dataset/text/paths.ts';

/** Returns the config's text without the items of `mine.projects` that `target` covers. Other lines are kept. */
export function withoutListedProjects(text: string, target: string): string {
  const list = parseDocument(text).getIn(['mine', 'projects'], true);
  if (!isSeq(list)) return text;
  // An item with an anchor may be used elsewhere in the file, so it is left for the user.
  const index = list.items.findIndex(
    (item) => isScalar(item) && item.anchor === undefined && isCovered(String(item.value), target),
  );
  return index === -1 ? text : withoutListedProjects(editYaml(text, { path: ['mine', 'projects', index] }), target);
}

/** Deletes the lines that `target` covers from the file of `mine.projects`. Returns the file's path if it had any. */
export async function unlistFromFile(edit: Edit, { mine }: Config, target: string): Promise<string | undefined> {
  const file = typeof mine.projects === 'string' ? normalizedPattern(mine.projects) : undefined;
  // Other datasets may share a file that is outside this one's folder.
  if (file === undefined || escapesFolder(file)) return undefined;
  edit.watch(file);
  // Latin-1 keeps every byte, so a file that is not UTF-8 cannot hold up the takedown.
  const lines = Buffer.from((await edit.source.read(file)) ?? [])
    .toString('latin1')
    .split(/(?<=\n|\r(?!\n))/)
    .map((line) => Buffer.from(line, 'latin1'));
  const kept = lines.filter((line) => !isCovered(withoutComment(line.toString()), target));
  if (kept.length === lines.length) return undefined;
  edit.write(file, Buffer.concat(kept));
  return file;
}

function isCovered(typed: string, target: string): boolean {
  const project = parseProject(typed, []);
  return project !== undefined && coveringEntry([target], { project: project.name, url: project.url }) !== undefined;
}
