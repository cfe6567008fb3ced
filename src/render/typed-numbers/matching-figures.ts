import { figureName } from '../../model/figures.ts';
import { formatCompact, formatPercent } from '../../model/format-numbers.ts';
import { fromWords } from '../../model/number-words.ts';
import { isFields } from '../../model/record.ts';

/** A figure that prints as some typed text does. */
export interface Match {
  path: string[];
  /** What to write in its place. */
  template: string;
}

/** The rows of projects, years and fields are left out: one of them matches most small numbers by chance. */
const BY_CHANCE = [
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

/** Makes the function that finds the figures behind a typed number or date, the plainest first. */
export function figureMatcher({ windows, ...others }: { windows: unknown }): (typed: string) => Match[] {
  // The windows overlap, and three of them often have one value.
  const leaves = leavesOf({ ...others, windows }, []).sort(([a], [b]) => Number(isPart(a)) - Number(isPart(b)));
  return (typed) =>
    leaves.flatMap(([path, value]) =>
      [templateFor(typed, path, value) ?? []].flat().map((template) => ({ path, template: `{{${template}}}` })),
    );
}

function isPart([head]: string[]): boolean {
  return head === 'splits' || head === 'sets';
}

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
  if (/[kKM]$/.test(typed))
    return formatCompact(value, digits) === typed.toUpperCase() ? `compact ${name} digits=${digits}` : undefined;
  if (typed === String(value)) return name;
  return (digits > 0 || Number.isInteger(value)) && typed.replaceAll(',', '') === value.toFixed(digits)
    ? `number ${name}${option}`
    : undefined;
}

function leavesOf(value: unknown, path: string[]): [string[], number | string][] {
  if (BY_CHANCE.includes(path.at(-1) ?? '')) return [];
  if (typeof value === 'number' || typeof value === 'string') return [[path, value]];
  if (Array.isArray(value)) return value.filter(isFields).flatMap((row) => leavesOf(row, [...path, String(row.value)]));
  return isFields(value) ? Object.entries(value).flatMap(([key, item]) => leavesOf(item, [...path, key])) : [];
}
