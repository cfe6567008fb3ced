import { DatasheetError } from '../../../dataset/text/failure.ts';
import type { DescribedFile } from './describe-files.ts';

/** Writes field names as the steps of a JSONPath. `where` is a keyword to the parser that mlcroissant uses. */
export function jsonPathSteps(names: string[]): string {
  const isPlain = (name: string): boolean => /^[a-z_]\w*$/i.test(name) && name !== 'where';
  return names.map((name) => (isPlain(name) ? `.${name}` : `."${name.replace(/["\\]/g, '\\$&')}"`)).join('');
}

/** Returns the JSONPath that selects each record of a file, or undefined if the file is read by its columns. */
export function recordsJsonPath(file: DescribedFile): string | undefined {
  const { shape, isArray } = file;
  if (shape?.kind === 'other') throw cannotDescribe(file, 'croissant');
  if (!shape) return isArray ? '$[*]' : undefined;
  if (shape.kind === 'columns') return undefined;
  return `$${jsonPathSteps(shape.path)}${{ list: '[*]', keyed: '.*', record: '' }[shape.kind]}`;
}

/**
 * Returns the `field` option that `load_dataset` needs to find the records in these files, or undefined if it needs
 * none.
 */
export function hubField(files: DescribedFile[]): string | undefined {
  const shapes = new Set(files.map(({ shape }) => JSON.stringify(shape)));
  const unsupported = files.find(
    ({ shape }) => shape && (shapes.size > 1 || shape.path.length > 1 || !['record', 'list'].includes(shape.kind)),
  );
  if (unsupported) throw cannotDescribe(unsupported, 'huggingface');
  return files[0]?.shape?.path[0];
}

function cannotDescribe({ path }: DescribedFile, output: string): DatasheetError {
  const cause = `\`outputs.${output}\` cannot tell other programs where the records are in this file, or not in one way for all the files.`;
  return new DatasheetError('bad-config', `${cause} Turn it off, or publish the records as JSON Lines.`, {
    file: path,
  });
}
