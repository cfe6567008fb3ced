import { type Collector, mergeMaps, readingOnly } from '../records/collector.ts';
import type { PartChooser, RecordParts } from '../records/feed.ts';
import { isFields, normalizedName, type Value } from '../records/record.ts';
import { asNumber } from '../text/numbers.ts';
import { sortedBy } from '../text/order.ts';
import { counted, quoted } from '../text/phrases.ts';
import { byPosition, type Position } from '../text/position.ts';
import type { Violation } from './promise.ts';
import { definePromise } from './promise.ts';

const PERSON = '(?:authors?|committers?|authoredby|committedby|signedoffby)';
const IDENTITY =
  '(?:full|user|display|first|last|github)?(?:names?|e?mails?|(?:e?mail)?address(?:es)?|logins?|handles?|ids?|urls?)';
const PERSON_NAME = new RegExp(`${PERSON}$`);
const IDENTITY_NAME = new RegExp(`^${IDENTITY}$`);
const FIELD_NAME = new RegExp(`${PERSON}${IDENTITY}$`);

type Occurrences = Map<string, { records: number; position: Position }>;

/** Finds the fields whose names identify an author. Addresses inside text are left to the `emails` figure. */
const authorFieldCollector: Collector<Occurrences, Violation<'author-metadata'>[]> = {
  start: () => new Map(),
  add(occurrences, { fields }, position) {
    for (const path of new Set(authorFields(fields, '', false)))
      mergeMaps(occurrences, new Map([[path, { records: 1, position }]]), join);
  },
  merge: (a, b) => mergeMaps(a, b, join),
  finish: (occurrences) =>
    sortedBy(occurrences, ([path]) => path).map(([path, { records, position }]) => {
      const remedy = 'Delete the field, or switch off `promises.noAuthorMetadata`.';
      const message = `The field ${quoted(path)}, in ${counted(records, 'record')}, identifies an author or a committer. ${remedy}`;
      return { code: 'author-metadata', message, place: position };
    }),
};

export const noAuthorMetadataPromise = definePromise({
  setting: 'switch',
  description: "No field holds a commit author's or committer's name, address or login.",
  findings: { 'author-metadata': { severity: 'error', meaning: 'A field identifies an author or a committer.' } },
  offer: { value: true, comment: "no field for an author's name, address or login" },
  checkRecords: () => readingOnly(suspectFields, authorFieldCollector),
});

/** Picks the fields that may identify a person by their name or by a name inside them. Most records have none. */
function suspectFields(shape: Parameters<PartChooser>[0]): RecordParts | undefined {
  const suspects = shape.filter(
    ({ name, hasFields }) => hasFields || authorFields({ [name]: 'x' }, '', false).length > 0,
  );
  return suspects.length > 0 ? { fields: suspects.map(({ name }) => name) } : undefined;
}

/**
 * Lists the paths of the fields in a value that identify a person. `isPerson` is true under a key such as `author`. An
 * object there is judged by its own keys, since `author: { date }` names nobody.
 */
function authorFields(value: Value, path: string, isPerson: boolean): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => authorFields(item, path, isPerson));
  // A number or a boolean, as in `num_authors` or `is_author`, names nobody.
  if (!isFields(value)) return isPerson && typeof value !== 'boolean' && asNumber(value) === undefined ? [path] : [];
  return Object.entries(value).flatMap(([key, item]) => {
    const inner = path === '' ? key : `${path}.${key}`;
    // A flattened export has columns such as commit.author.email.
    const name = normalizedName(key.split('.').slice(-2).join(''));
    const last = normalizedName(key.slice(key.lastIndexOf('.') + 1));
    if (PERSON_NAME.test(last)) return authorFields(item, inner, true);
    if (FIELD_NAME.test(name) || (isPerson && IDENTITY_NAME.test(last))) return [inner];
    return typeof item === 'object' && item !== null ? authorFields(item, inner, isPerson && last === 'user') : [];
  });
}

function join<Occurrence extends { records: number; position: Position }>(a: Occurrence, b: Occurrence): Occurrence {
  return { ...(byPosition(a.position, b.position) <= 0 ? a : b), records: a.records + b.records };
}
