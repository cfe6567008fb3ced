import { figureName } from '../../dataset/records/figures.ts';
import { isFields } from '../../dataset/records/record.ts';
import { didYouMean, listed, quoted } from '../../dataset/text/phrases.ts';
import { labelOf } from './rows.ts';

/**
 * Thrown when a template, a claim or `explain` asks for a figure that is not there. The caller adds the file and line.
 */
export class LookupError extends Error {}

/**
 * Follows a path through the figures. A table's row is selected by its `value`, never by its index. An unknown name
 * always throws. An absent row, or a path through `null`, throws too, unless `optional` makes it return undefined.
 */
export function lookUp(start: unknown, path: readonly string[], optional: boolean): unknown {
  let value = start;
  for (const [depth, key] of path.entries()) {
    const parent = figureName(path.slice(0, depth));
    if (value === null || value === undefined) {
      if (optional) return undefined;
      throw new LookupError(noValueMessage(parent), { cause: 'absent' });
    }
    if (Array.isArray(value)) value = key === 'length' ? value.length : findRow(value, key, parent, optional);
    else if (isFields(value) && Object.hasOwn(value, key)) value = value[key];
    else {
      const known = isFields(value) ? Object.keys(value) : [];
      const hint =
        didYouMean(key, known) || (known.length > 0 ? ` The names here are ${listed(known, { limit: 30 })}.` : '');
      throw new LookupError(`There is no \`${figureName(path.slice(0, depth + 1))}\`.${hint}`);
    }
  }
  return value;
}

/** Words the error for a figure or a setting that has no value. */
export function noValueMessage(name: string): string {
  if (name.startsWith('overlap.'))
    return `\`${name}\` is not known for these records. Download the corpus that \`compare\` names.`;
  if (name === 'mutants') return '`mutants` has no value until `datasheet mutate` has run tests on a mutant.';
  if (name === 'caveats')
    return '`caveats` has no value until `datasheet audit` has run. The flag `weak-tests` needs no audit: see `mutants.weak`.';
  const cause = name.startsWith('dataset.')
    ? 'is not set in datasheet.yaml. Set it'
    : 'has no value for this corpus. Set the role that it needs';
  return `\`${name}\` ${cause}.`;
}

function findRow(rows: unknown[], key: string, name: string, optional: boolean): unknown {
  const values = rows.map(labelOf);
  const exact = values.indexOf(key);
  const index = exact === -1 ? values.findIndex((value) => value.toLowerCase() === key.toLowerCase()) : exact;
  if (index !== -1 || optional) return rows[index];
  const known = values.length > 0 ? `Its rows are ${listed(values, { limit: 30 })}.` : 'It has no rows.';
  throw new LookupError(`\`${name}\` has no row ${quoted(key)}. ${known}`, { cause: 'absent' });
}
