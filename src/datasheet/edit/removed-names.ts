import { coveringEntry, namePattern, targetKey } from '../../dataset/config/removed.ts';
import type { Dataset } from '../../dataset/open.ts';
import { type Fields, isFields, type Value } from '../../dataset/records/record.ts';
import type { Erratum, NamedRecord } from '../../dataset/storage/formats/errata.ts';
import { namedIn } from '../../dataset/storage/formats/errata-ids.ts';
import type { Release } from '../../dataset/storage/formats/releases.ts';
import { distinct } from '../../dataset/text/order.ts';
import type { Move } from './find-moves.ts';
import { nameFinder } from './name-spellings.ts';

/** The names by which the dataset's files may refer to what a takedown removes. */
export interface RemovedNames {
  /** The ids of its records. One that has no letter is left out, since other projects and prose have those too. */
  ids: Set<string>;
  /** Whether a project's name or URL is one of those that are removed. */
  isProject(name: string): boolean;
  covers(record: NamedRecord): boolean;
  /**
   * Puts a mark in place of what can only mean a removed project: its name with its owner's, its URL or a record's id.
   * A lone word, such as an owner's name, may mean something else, and stays.
   */
  hide(text: string, mark?: string): string;
  /** Finds where a text may name it, in any spelling. Returns -1 if it does not. */
  findMention(text: string): number;
  /** Whether a path has the last part of a name among its words, as data/acme__widget.jsonl has. */
  isInPath(path: string): boolean;
}

/** Gathers the names from the records that are leaving, and from the files that remember those which left earlier. */
export function removedNames(
  target: string,
  { lock }: Dataset,
  known: { moves: Move[]; errata: Erratum[]; releases: Map<string, Release> },
): RemovedNames {
  const isCovered = (record: { project?: string }): boolean => coveringEntry([target], record) !== undefined;
  const projectsOf = (counts: Fields | undefined): string[] =>
    Object.keys(isFields(counts?.byProject) ? counts.byProject : {});
  const records = [...known.moves, ...known.errata.flatMap(namedIn).filter(isCovered)];
  const counted = [
    lock?.figures as Record<string, Value>,
    ...Array.from(known.releases.values(), ({ counts }) => counts),
  ];
  const listed = distinct(counted.flatMap(projectsOf).map(targetKey));
  const names = distinct([
    targetKey(target),
    ...records.flatMap(({ project }) => (project ? targetKey(project) : [])),
    ...listed.filter((project) => isCovered({ project })),
  ]);
  const others = listed.filter((project) => !names.includes(project));
  const certain = namePattern(
    names.filter((name) => name.includes('/')),
    others,
  );
  const ids = new Set(records.flatMap(({ id = '' }) => (/\p{L}/u.test(id) ? id : [])));
  const isProject = (project: string): boolean =>
    isCovered({ project: targetKey(project) }) || names.includes(targetKey(project));
  const words = (text: string): string => ` ${text.toLowerCase().replace(/[^\p{L}\d]+/gu, ' ')} `;
  return {
    ids,
    isProject,
    covers: ({ id, project }) => (project && isProject(project)) || ids.has(id) || id.search(certain) !== -1,
    hide: (text, mark = '(removed)') =>
      text
        // An id that is a plain word, such as "a", is more likely to be prose.
        .replace(/[^\s`"'()[\],;]*[^\s`"'()[\],;.:!?]/g, (word) =>
          ids.has(word) && !/^\p{L}\p{Ll}*$/u.test(word) ? mark : word,
        )
        .replace(/https?:\/\/[^\s`"'<>()[\]]*[^\s`"'<>()[\],;.:!?]/g, (url) => (isProject(url) ? mark : url))
        .replace(certain, mark),
    findMention: nameFinder(names, others),
    isInPath: (path) => names.some((name) => words(path).includes(words(name.replace(/.*\//, '')))),
  };
}
