import { figureName } from '../../../dataset/records/figures.ts';
import { isFields } from '../../../dataset/records/record.ts';
import { formatCompact, formatPercent } from '../../figures/format-numbers.ts';
import { fromWords } from './number-words.ts';

/** A figure whose printed value equals a number or date that was typed into prose. */
export interface FigureMatch {
  path: string[];
  /** The template expression to write instead of the typed text, such as `{{records}}`. */
  template: string;
}

/**
 * Keys that are not searched. Among the many rows of projects, years and fields, most small numbers would match by
 * chance.
 */
const IGNORED_KEYS = [
  'fields',
  'byProject',
  'byYear',
  'byField',
  'from',
  'to',
  'value',
  'page',
  'claims',
  'dataset',
  'releases',
];

/** Returns a function that lists the figures equal to a typed number or date. Figures of splits and sets come last. */
export function figureMatcher({ windows, ...others }: { windows: unknown }): (typed: string) => FigureMatch[] {
  let leaves: ReturnType<typeof leavesOf> | undefined;
  return (typed) => {
    // `windows` goes after the other figures, because windows overlap and three of them often have the same value.
    leaves ??= leavesOf({ ...others, windows }, []).sort(
      ([a], [b]) => Number(isSplitOrSet(a)) - Number(isSplitOrSet(b)),
    );
    return leaves.flatMap(([path, value]) =>
      [templateFor(typed, path, value) ?? []].flat().map((template) => ({ path, template: `{{${template}}}` })),
    );
  };
}

function isSplitOrSet([head]: string[]): boolean {
  return head === 'splits' || head === 'sets';
}

/** Returns the template expression that prints this figure exactly as `typed`, or undefined if there is none. */
function templateFor(typed: string, path: string[], value: number | string): string | undefined {
  const name = figureName(path);
  const digits = /\.(\d+)/.exec(typed)?.[1]?.length ?? 0;
  const option = digits > 0 ? ` digits=${digits}` : '';
  if (typeof value === 'string') return value === typed ? name : undefined;
  if (path.at(-1) === 'share') {
    return formatPercent(value, digits) === typed.replace(' ', '')
      ? `percent ${figureName(path.slice(0, -1))}${option}`
      : undefined;
  }
  if (/^\p{L}/u.test(typed))
    return fromWords(typed) === value ? `words ${name}${/^\p{Lu}/u.test(typed) ? ' capital=true' : ''}` : undefined;
  if (/[kKMB]$/.test(typed))
    return formatCompact(value, digits) === typed.toUpperCase() ? `compact ${name} digits=${digits}` : undefined;
  if (typed === String(value)) return name;
  return (digits > 0 || Number.isInteger(value)) && typed.replaceAll(',', '') === value.toFixed(digits)
    ? `number ${name}${option}`
    : undefined;
}

/** Lists every number and string under `value`, each with its path. */
function leavesOf(value: unknown, path: string[]): [string[], number | string][] {
  if (IGNORED_KEYS.includes(path.at(-1) ?? '')) return [];
  if (typeof value === 'number' || typeof value === 'string') return [[path, value]];
  if (Array.isArray(value)) return value.filter(isFields).flatMap((row) => leavesOf(row, [...path, String(row.value)]));
  return isFields(value) ? Object.entries(value).flatMap(([key, item]) => leavesOf(item, [...path, key])) : [];
}
