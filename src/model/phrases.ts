import { distance } from 'fastest-levenshtein';
import { maskAddresses } from './addresses.ts';

export function withCommas(number: number | string): string {
  const digits = String(number);
  return digits.length <= 3 ? digits : digits.replace(/^-?\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','));
}

/** "1 record", "1,234 records". */
export function counted(count: number, one: string, many = `${one}s`): string {
  return `${withCommas(count)} ${count === 1 ? one : many}`;
}

/** "a, b and c", or past the limit "a, b and 7 more". */
export function listed(items: readonly string[], { limit = Infinity, joiner = 'and' } = {}): string {
  const shown = items.length > limit ? [...items.slice(0, limit), `${withCommas(items.length - limit)} more`] : items;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} ${joiner} ${shown.at(-1)}`;
}

/** A value from the user's files, short enough for a message. Masked first: a cut could hide an address's shape. */
export function quoted(value: string): string {
  const masked = maskAddresses(value.slice(0, 1000));
  return `"${masked.length > 120 ? `${masked.slice(0, 120)}…` : masked}"`;
}

/** One line that is safe on a terminal and in a public log: no address, no control character. */
export function printable(text: string): string {
  return maskAddresses(text).replace(/\p{Cc}/gu, (control) => (/\s/.test(control) ? ' ' : '\uFFFD'));
}

/** ` Did you mean "x"?` when a known name is close to the given one, else nothing. */
export function didYouMean(given: string, known: Iterable<string>): string {
  const [best] = Array.from(known, (name) => ({ name, edits: distance(given.toLowerCase(), name.toLowerCase()) }))
    .filter(({ edits }) => edits <= Math.max(2, given.length / 3))
    .sort((a, b) => a.edits - b.edits);
  return best ? ` Did you mean "${best.name}"?` : '';
}

/** One word of a POSIX shell command. */
export function shellWord(text: string): string {
  return /^[\w./:@+-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** The start of a sentence about one record. */
export function recordName(id: string | undefined): string {
  return id === undefined ? 'This record' : `Record ${quoted(id)}`;
}

/** Whole numbers as "1-5, 7". */
export function ranges(numbers: readonly number[]): string {
  const sorted = [...new Set(numbers)].sort((a, b) => a - b);
  const starts = sorted.filter((number, index) => sorted[index - 1] !== number - 1);
  const ends = sorted.filter((number, index) => sorted[index + 1] !== number + 1);
  return starts.map((start, index) => (start === ends[index] ? start : `${start}-${ends[index]}`)).join(', ');
}

/** "896 records from 352 projects". */
export function headline({ records, projects }: { records: number; projects: number | null }): string {
  return `${counted(records, 'record')}${projects === null ? '' : ` from ${counted(projects, 'project')}`}`;
}
