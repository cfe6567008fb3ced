import type { Dataset } from '../dataset/open.ts';
import { coveringEntry, namePattern, targetKey } from '../licenses/removed.ts';
import { distinct } from '../model/order.ts';
import { type Fields, isFields, type Value } from '../model/record.ts';
import type { Erratum, NamedRecord } from '../stored/errata.ts';
import { namedIn } from '../stored/errata-ids.ts';
import type { Release } from '../stored/releases.ts';
import type { Move } from './find-moves.ts';

/** The names by which the dataset's files may refer to what a takedown removes. */
export interface RemovedNames {
  /** Finds the owner or project, but not a project that stays and whose name starts the same. */
  pattern: RegExp;
  /** The ids of its records. One that is only a number is left out, since other projects and prose have those too. */
  ids: Set<string>;
  covers(record: NamedRecord): boolean;
  /** Replaces each of the names and ids in a text with "(removed)". */
  hide(text: string): string;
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
  const listed = distinct(counted.flatMap(projectsOf));
  const names = distinct([
    targetKey(target),
    ...records.flatMap(({ project }) => project ?? []),
    ...listed.filter((project) => isCovered({ project })),
  ]);
  const pattern = namePattern(
    names,
    listed.filter((project) => !names.includes(project)),
  );
  const ids = new Set(records.flatMap(({ id }) => (id === undefined || /^\d+$/.test(id) ? [] : id)));
  const words = (text: string): string => ` ${text.toLowerCase().replace(/[^\p{L}\d]+/gu, ' ')} `;
  return {
    pattern,
    ids,
    covers: (record) => isCovered(record) || ids.has(record.id) || record.id.search(pattern) !== -1,
    hide: (text) =>
      text
        // An id that is a plain word, such as "a", is more likely to be prose.
        .replace(/[^\s`"'()[\],;]*[^\s`"'()[\],;.:!?]/g, (word) =>
          ids.has(word) && !/^\p{L}\p{Ll}*$/u.test(word) ? '(removed)' : word,
        )
        .replace(pattern, '(removed)'),
    isInPath: (path) => names.some((name) => words(path).includes(words(name.replace(/.*\//, '')))),
  };
}
