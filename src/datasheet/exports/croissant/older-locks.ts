/// <reference lib="es2024.string" />

import type { FieldType, Kind } from '../../../dataset/storage/formats/file-contents.ts';
import type { View } from '../../render/template/view.ts';
import type { DescribedFile } from '../contents/describe-files.ts';

const KINDS: Record<string, Kind> = { number: 'float', boolean: 'boolean', array: 'list', object: 'object' };

/**
 * Gives a file the columns that the `fields` figure lists, if its own are unknown. That is so for an absent external
 * corpus whose lock is from a release that did not store them. The figure's types are coarser, and have no nesting.
 */
export function withColumnsFromFigures(file: DescribedFile, view: View): DescribedFile {
  if (file.contents) return file;
  const { records, fields } = (file.set === undefined ? view.splits?.[file.split ?? ''] : view.sets[file.set]) ?? view;
  const columns = fields.map(({ value, types, share }): FieldType => {
    const isDate = Boolean(view.page.roles.date?.columns.includes(value));
    const text = /(_at|(commit|author)_time)$|^(timestamp|date$|datetime$|modified$)/i.test(value) ? 'date' : 'text';
    return {
      name: value,
      kinds: types.map((type) => KINDS[type] ?? text),
      isOptional: share < 1,
      hasSmallNumber: !isDate,
    };
  });
  // Without the objects' fields there is nothing to describe of an object.
  const known = columns.filter(({ name, kinds }) => name.isWellFormed() && !kinds.includes('object'));
  return { ...file, contents: { records, columns: known } };
}
