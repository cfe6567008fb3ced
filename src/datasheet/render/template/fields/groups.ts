import type { Config } from '../../../../dataset/config/config.ts';
import { knownSchema } from '../../../../dataset/config/known-schemas.ts';
import type { FieldRow, PartFigures, Row } from '../../../../dataset/records/figures.ts';
import type { Coverage } from '../../../figures/coverage.ts';
import { allFields, type FieldEntry, fieldEntry, namesIn } from './meanings.ts';
import { minedGroups, minedMeanings } from './mined.ts';

/** What the `fields` block prints. */
export interface FieldGroups {
  /** The rows of `describeFields`, with the related fields of a known schema joined. */
  rows: FieldEntry[];
  /** Whether the table has a column of counts. */
  hasCounts: boolean;
  /** The fields that some record leaves empty, in the table's order. Without that column, a sentence names them. */
  partlyFilled: Row[];
  /** Whether some field lies in the items of a list. */
  hasItems: boolean;
}

const MAX_FIELDS_IN_SENTENCE = 2;

export function groupFields(
  entries: FieldEntry[],
  figures: PartFigures,
  config: Config,
  coverage: Coverage,
): FieldGroups {
  const byName = new Map(allFields(figures, coverage).map((field) => [field.value, field]));
  const fieldsNamed = (names: string[]): FieldRow[] => names.flatMap((name) => byName.get(name) ?? []);
  const groups = usableGroups(figures, config, new Set(byName.keys()));
  const joined = entries.map(
    (entry) => groups.find(({ names }) => names.some((name) => entry.names.includes(name))) ?? entry,
  );
  const rows = Array.from(new Set(joined), ({ names, meaning }) => fieldEntry(fieldsNamed(names), meaning, coverage));
  const partlyFilled = fieldsNamed(rows.flatMap(({ names }) => names))
    .filter(({ records }) => records < figures.records)
    .map(({ value, records, share }) => ({ value, records, share }));
  const hasCounts = partlyFilled.length > MAX_FIELDS_IN_SENTENCE;
  const hasItems = (coverage.nestedFields ?? []).some(({ value }) => value.includes('[].'));
  return { rows: hasCounts ? rows : rows.map((row) => ({ ...row, filled: null })), hasCounts, partlyFilled, hasItems };
}

/**
 * Returns the groups whose meaning is true of this corpus. A group's meaning speaks of each of its fields, so all must
 * be present, and none may have another meaning from the config or from `mine`.
 */
function usableGroups(
  figures: PartFigures,
  config: Config,
  present: Set<string>,
): Pick<FieldEntry, 'names' | 'meaning'>[] {
  const schema = knownSchema([...present]);
  const configured = Object.keys(config.fields).flatMap((key) => namesIn(key, present));
  const without = (taken: string[], groups: Record<string, string>): Pick<FieldEntry, 'names' | 'meaning'>[] =>
    Object.entries(groups)
      .map(([key, meaning]) => ({ names: key.split(', '), meaning }))
      .filter(({ names }) => names.every((name) => present.has(name) && !taken.includes(name)));
  return [
    ...without(configured, minedGroups(figures)),
    ...without([...configured, ...Object.keys(minedMeanings(figures))], schema?.groups ?? {}),
  ];
}
