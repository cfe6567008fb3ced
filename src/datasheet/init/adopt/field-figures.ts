import plur from 'plur';
import type { CustomEntry } from '../../../dataset/config/custom-schema.ts';
import { capitalized } from '../../../dataset/text/phrases.ts';
import { namesRecords, nameWords } from '../../render/typed-numbers/match/words.ts';
import { type DerivedValue, type FieldPath, readingOf } from '../field-paths.ts';

/** A custom figure that a page's number may be, with a name that says what it counts. */
export interface FieldFigure {
  name: string;
  entry: CustomEntry;
  /** The labels of its rows, if it has rows. */
  labels?: string[];
}

/** A row's label, or a value that a cell lists, is short. */
const MAX_LABEL_LENGTH = 100;

/** Lists what can be counted about one field: its different values, their sum, its items and the records that fill it. */
export function figuresOf(field: FieldPath, name: string): FieldFigure[] {
  const { seen, values, longestValue, isNumeric } = field;
  const figure = (figureName: string, kind: keyof CustomEntry, derived?: DerivedValue): FieldFigure[] => {
    const { each, expression } = readingOf(field, derived) ?? {};
    return expression ? [{ name: figureName, entry: { ...(each && { each }), [kind]: expression } }] : [];
  };
  const isList = seen.lists > 0 && seen.scalars === 0 && (seen.objects === 0 || longestValue === 0);
  const hasValues = seen.objects === 0 && longestValue > 0 && longestValue < Infinity;
  const labels = hasValues && longestValue <= MAX_LABEL_LENGTH ? [...(values?.keys() ?? [])] : [];
  // "12 samples" would name a figure `withSamples`, but means the records.
  const canLack = (field.isOptional || seen.nulls + seen.blanks > 0) && !namesRecords(nameWords([name]));
  const isFilled = (path: string): string => (isList ? `size(${path}) > 0` : `string(${path}) != ""`);
  return [
    ...(hasValues && isNumeric ? figure(name, 'stats') : []),
    ...(isList && !(hasValues && isNumeric)
      ? figure(name, 'stats', { from: (path) => `size(${path})`, ifMissing: '0' })
      : []),
    ...(hasValues
      ? figure(isList || isNumeric ? `distinct${capitalized(name)}` : pluralName(field, name), 'distinct')
      : []),
    ...(canLack && (isList || (hasValues && seen.lists === 0))
      ? figure(`with${capitalized(name)}`, 'count', { from: isFilled, ifMissing: 'false' })
      : []),
    ...(labels.length > 1 ? figure(`by${capitalized(name)}`, 'by').map((each) => ({ ...each, labels })) : []),
  ];
}

/** A figure that lists a field's values, as a cell of a table may. */
export function valuesOf(field: FieldPath, name: string): FieldFigure[] {
  const { each, expression } = readingOf(field) ?? {};
  const isListable = field.seen.objects === 0 && field.longestValue > 0 && field.longestValue <= MAX_LABEL_LENGTH;
  return isListable && expression && !each ? [{ name: `${name}List`, entry: { values: expression } }] : [];
}

/** A word that ends all of a field's values names them too: "Diff Level" and "File Level" are `contextLevels`. */
function pluralName({ values }: FieldPath, fieldName: string): string {
  const endings = new Set(Array.from(values?.keys() ?? [], (value) => /[ _-]([a-z]{3,})$/i.exec(value)?.[1]));
  const [ending] = endings;
  const name =
    endings.size === 1 && ending && values?.size !== 1 ? fieldName + capitalized(ending.toLowerCase()) : fieldName;
  return /(?<![su])s$|\d$/.test(name) ? name : plur(name, 2).replace(/S$/, 's');
}
