import { DatasheetError } from '../../model/failure.ts';
import type { ExportFacts } from './facts.ts';

type File = ExportFacts['files'][number];

const step = (name: string): string => `.${/^\w+$/.test(name) ? name : JSON.stringify(name)}`;

/**
 * Returns the JSONPath by which Croissant finds a field in these files, or undefined if the field is a plain column.
 */
export function fieldJsonPath(files: [File, ...File[]], field: string): string | undefined {
  const [{ shape, isArray }] = files;
  requireOneShape(files, 'croissant', ['record', 'list', 'keyed', 'columns']);
  if (!shape) return isArray ? `$[*]${step(field)}` : undefined;
  if (shape.kind === 'columns') return `$${step(field)}.*`;
  const eachRecord = shape.kind === 'list' ? '[*]' : shape.kind === 'keyed' ? '.*' : '';
  return `$${shape.path.map(step).join('')}${eachRecord}${step(field)}`;
}

/**
 * Returns the `field` option that `load_dataset` needs to find the records in these files, or undefined if it needs
 * none.
 */
export function hubField(files: File[]): string | undefined {
  requireOneShape(files, 'huggingface', ['record', 'list']);
  const [field, nested] = files[0]?.shape?.path ?? [];
  if (files[0] && nested !== undefined) throw cannotDescribe(files[0], 'huggingface');
  return field;
}

function requireOneShape(files: File[], output: string, kinds: string[]): void {
  const shapes = new Set(files.map(({ shape }) => JSON.stringify(shape)));
  const unsupported = files.find(({ shape }) => shape && (shapes.size > 1 || !kinds.includes(shape.kind)));
  if (unsupported) throw cannotDescribe(unsupported, output);
}

function cannotDescribe({ path }: File, output: string): DatasheetError {
  const cause = `\`outputs.${output}\` cannot tell other programs where the records are in this file, or not in one way for all the files.`;
  return new DatasheetError('bad-config', `${cause} Turn it off, or publish the records as JSON Lines.`, {
    file: path,
  });
}
