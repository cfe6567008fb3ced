import { distance } from 'fastest-levenshtein';
import { maskAddresses } from './addresses.ts';

export function withCommas(number: number | string): string {
  const digits = String(number);
  return digits.length <= 3 ? digits : digits.replace(/^-?\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','));
}

/** Puts the first character of a text in upper case. */
export function capitalized(text: string): string {
  return text.replace(/^./, (first) => first.toUpperCase());
}

/** Writes a count with its noun: "1 record", "1,234 records". */
export function counted(count: number, one: string, many = `${one}s`): string {
  return `${withCommas(count)} ${count === 1 ? one : many}`;
}

/** Joins items as "a, b and c", or as "a, b and 7 more" if there are more than `limit`. */
export function listed(items: readonly string[], { limit = Infinity, joiner = 'and' } = {}): string {
  const shown = items.length > limit ? [...items.slice(0, limit), `${withCommas(items.length - limit)} more`] : items;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} ${joiner} ${shown.at(-1)}`;
}

/**
 * Quotes a value from the user's files, shortened for a message. Email addresses are masked first, since one that is
 * cut in two would no longer be recognised.
 */
export function quoted(value: string): string {
  return `"${shortened(value)}"`;
}

/** Masks the email addresses in a text, and cuts it if it is long. */
export function shortened(value: string): string {
  const masked = maskAddresses(value.slice(0, 1000));
  return masked.length > 120 ? `${masked.slice(0, 120)}…` : masked;
}

/** Makes text safe for a terminal or a public log: one line, with no email address and no control character. */
export function printable(text: string): string {
  return maskAddresses(text).replace(/\p{Cc}/gu, (control) => (/\s/.test(control) ? ' ' : '\uFFFD'));
}

/** Returns ` Did you mean "x"?` if a known name is close to the typed one, and otherwise an empty string. */
export function didYouMean(typed: string, known: Iterable<string>): string {
  const [best] = Array.from(known, (name) => ({ name, edits: distance(typed.toLowerCase(), name.toLowerCase()) }))
    .filter(({ edits }) => edits <= Math.max(2, typed.length / 3))
    .sort((a, b) => a.edits - b.edits);
  return best ? ` Did you mean "${best.name}"?` : '';
}

/** Quotes text, where needed, so that a POSIX shell reads it as one word. */
export function shellWord(text: string): string {
  return /^[\w./:@+-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** Names a record at the start of a sentence: `Record "ID"`, or "This record" if it has no id. */
export function recordName(id: string | undefined): string {
  return id === undefined ? 'This record' : `Record ${quoted(id)}`;
}

/** Writes whole numbers as ranges, such as "1-5, 7". */
export function ranges(numbers: readonly number[]): string {
  const sorted = [...new Set(numbers)].sort((a, b) => a - b);
  const starts = sorted.filter((number, index) => sorted[index - 1] !== number - 1);
  const ends = sorted.filter((number, index) => sorted[index + 1] !== number + 1);
  return starts.map((start, index) => (start === ends[index] ? start : `${start}-${ends[index]}`)).join(', ');
}

/** Sums up a corpus's size, such as "896 records from 352 projects". */
export function headline({ records, byProject }: { records: number; byProject: { records: number }[] | null }): string {
  if (!byProject) return counted(records, 'record');
  // A module on its own comes from no project.
  const ofProjects = byProject.reduce((sum, row) => sum + row.records, 0);
  const part = ofProjects < records ? `, ${withCommas(ofProjects)} of them` : '';
  return `${counted(records, 'record')}${part} from ${counted(byProject.length, 'project')}`;
}
