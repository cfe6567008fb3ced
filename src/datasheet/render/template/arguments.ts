// Checks and conversions of the values that a template passes to a helper.

import { isFields } from '../../../dataset/records/record.ts';
import { asNumber } from '../../../dataset/text/numbers.ts';
import { didYouMean } from '../../../dataset/text/phrases.ts';
import { LookupError } from '../../figures/lookup.ts';
import { countsItems } from '../../figures/rows.ts';

export type NamedArguments = Record<string, unknown>;

/** Returns `value` as a number, or its `records` or `share` if it is a row. Throws for anything else. */
export function amount(value: unknown, part: 'records' | 'share'): number {
  if (countsItems(value)) {
    const ofItems = part === 'share' ? 'itemShare' : 'items';
    throw new LookupError(
      `This figure counts both items and records. Add \`.${ofItems}\` or \`.${part}\` to its name.`,
    );
  }
  const number = asNumber(isFields(value) ? value[part] : value);
  if (number !== undefined) return number;
  throw new LookupError(`This helper needs a number or a row, and was given ${describe(value)}.`);
}

export function shareOf(value: unknown): number {
  const share = amount(value, 'share');
  if (share <= 1 || !Number.isInteger(share)) return share;
  throw new LookupError(
    `\`percent\` needs a row or a share, and was given the count ${share}. Leave off \`.records\`, or write \`.itemShare\` for \`.items\`.`,
  );
}

export function asText(value: unknown): string {
  if (typeof value === 'string' || typeof value === 'number') return String(value);
  throw new LookupError(`This helper needs a text, such as "record", and was given ${describe(value)}.`);
}

export function asRows<Item>(value: unknown): Item[] {
  if (Array.isArray(value)) return value;
  throw new LookupError(`This helper needs rows, such as \`byLicense\`, and was given ${describe(value)}.`);
}

export function describe(value: unknown): string {
  if (value === null || value === undefined) return 'nothing. Put `{{#if}}` round a figure that may be missing';
  if (Array.isArray(value)) return 'a list';
  return typeof value === 'object' ? 'a group of figures' : JSON.stringify(value);
}

export function digits(options: NamedArguments): number {
  const count = options.digits ?? 0;
  if (typeof count === 'number' && Number.isInteger(count) && count >= 0 && count <= 10) return count;
  throw new LookupError('`digits=` must be a whole number from 0 to 10, without quotes.');
}

/** Reads an option that is on or off. A text is refused, since "false" would count as on. */
export function flag(options: NamedArguments, name: string): boolean {
  if (typeof options[name] !== 'string') return Boolean(options[name]);
  throw new LookupError(`\`${name}=\` must be true or false, without quotes.`);
}

export function limitOf({ limit }: NamedArguments): number | undefined {
  if (limit === undefined || limit === null) return undefined;
  if (typeof limit === 'number' && Number.isInteger(limit) && limit > 0) return limit;
  throw new LookupError('`limit=` must be a whole number above 0, without quotes.');
}

/** Words the error for an option that a helper, a block or a partial does not have. */
export function unknownOption(owner: string, option: string, known: string[]): string {
  return `\`${owner}\` has no option \`${option}=\`.${didYouMean(option, known) || ' Take it out.'}`;
}

export function wholeNumber(item: unknown): number {
  const number = asNumber(isFields(item) ? item.value : item);
  if (number !== undefined && Number.isInteger(number)) return number;
  throw new LookupError(`\`ranges\` needs whole numbers, and was given ${describe(item)}.`);
}

/** Returns the text of a value, or of each item of a list. A row's text is its `value`. */
export function asTexts(value: unknown): string[] {
  const items = [value].flat().map((item) => (Array.isArray(value) && isFields(item) ? item.value : item));
  return items.map((item) => (typeof item === 'boolean' ? String(item) : asText(item)));
}
