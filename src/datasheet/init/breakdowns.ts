// Chooses the few fields that classify a corpus's records, for which `init` writes a custom figure.

import type { CustomEntry } from '../../dataset/config/custom-schema.ts';
import type { Coverage } from '../figures/coverage.ts';
import { sum } from '../figures/rows.ts';
import { type FieldPath, freeKey, plainName, readingOf } from './field-paths.ts';
import type { SampledRecord } from './sample.ts';
import { columnWords, mostly } from './value-kinds.ts';

const MAX_BREAKDOWNS = 4;
const MAX_VALUES = 100;
const MAX_LABEL_LENGTH = 80;
/** A class has at least this many members on average. An id or a free text has one. */
const MIN_CLASS_SIZE = 4;
/** A field in which one value has more than this share says little. */
const MAX_TOP_SHARE = 0.98;
/** Two fields are near-duplicates if they have at most this many pairs of values for each value of either. */
const MAX_PAIRS_PER_VALUE = 1.2;

/** The words that show a field to classify, the surest first. A field without one may hold anything, such as logins. */
const CLASS_WORDS = [
  /\b(categor(y|ies)|cwes?|difficulty|severity|labels?|topics?|domains?|taxonomy|smells?)\b/,
  /\b(types?|kinds?|class|classification|level|priority|status|outcome|verdict|genre|tags|subset)$/,
  /\b(context|scope|pattern|framework|ecosystem|area|task|model)$/,
];
const PERSON_WORD =
  /\b(author|committer|user|username|login|owner|annotator|reviewer|assignee|reporter|creator|contributor|by)s?\b/;
/** Matches a link, an address, a hash, a date, a file's name or several lines. */
const NOT_LABEL = /:\/\/|@|^[\da-f]{12,}$|^\d{4}-\d\d-\d\d|\/.*\.[a-z]+$|\n/i;

/** Returns the `custom` entries for a new config. `coverage` says which columns have a role, and so a table of their own. */
export function chooseBreakdowns(
  fields: FieldPath[],
  sample: SampledRecord[],
  coverage: Coverage,
): Record<string, CustomEntry> {
  const withRole = [...coverage.roles.values()].flatMap(({ columns }) => columns);
  // The field table leaves out the keys that may be data, and so must the config.
  const nested = new Set(coverage.nestedFields?.map(({ value }) => value));
  const ranked = fields
    .filter((field) => !withRole.includes(nameOf(field)) && (!field.parent || nested.has(nameOf(field))))
    .filter((field) => rankOf(field) >= 0 && holdsClasses(field, field.parent?.seen.objects ?? coverage.records))
    .sort((a, b) => rankOf(a) - rankOf(b) || Number(Boolean(a.parent)) - Number(Boolean(b.parent)));

  const custom: Record<string, CustomEntry> = {};
  const counted = [...withRole];
  for (const field of ranked) {
    const reading = readingOf(field);
    if (!reading || counted.some((other) => areNearDuplicates(nameOf(field), other, sample))) continue;
    const isTaken = Object.hasOwn(custom, plainName(field.key));
    const name = freeKey(plainName(isTaken ? nameOf(field) : field.key), custom);
    custom[name] = { ...(reading.each && { each: reading.each }), by: reading.expression };
    if (counted.push(nameOf(field)) === withRole.length + MAX_BREAKDOWNS) break;
  }
  return custom;
}

function nameOf({ key, parent }: FieldPath): string {
  return parent ? `${nameOf(parent)}${parent.seen.lists > 0 ? '[]' : ''}.${key}` : key;
}

/** Returns how surely a field's name says that it classifies, from 0 for the surest, or -1 if it does not. */
function rankOf(field: FieldPath): number {
  if (PERSON_WORD.test(columnWords(nameOf(field)))) return -1;
  return CLASS_WORDS.findIndex((words) => words.test(columnWords(field.key)));
}

/** Whether a field has a few short values, each shared by several of the `holders`, and most holders have one. */
function holdsClasses({ values, longestValue, seen }: FieldPath, holders: number): boolean {
  if (!values || values.size > MAX_VALUES || longestValue > MAX_LABEL_LENGTH || seen.objects > 0) return false;
  const filled = sum([...values.values()]);
  return (
    filled >= Math.max(MIN_CLASS_SIZE * values.size, holders / 2) &&
    Math.max(...values.values()) <= MAX_TOP_SHARE * filled &&
    mostly([...values.keys()], (value) => !NOT_LABEL.test(value))
  );
}

/** Whether each of two columns nearly determines the other, as a code and its name do. */
function areNearDuplicates(a: string, b: string, sample: SampledRecord[]): boolean {
  const both = sample.filter(({ values }) => values.has(a) && values.has(b));
  const different = (...columns: string[]): number =>
    new Set(both.map(({ values }) => JSON.stringify(columns.map((column) => values.get(column))))).size;
  const fewest = Math.min(different(a), different(b));
  return fewest > 1 && different(a, b) <= MAX_PAIRS_PER_VALUE * fewest;
}
