import type { Config } from '../../../dataset/config/config.ts';
import type { ItemPortion, Portion, Row, WindowRow } from '../../../dataset/records/figures.ts';
import { type Fields, isFields } from '../../../dataset/records/record.ts';
import { formatNumber, formatPercent } from '../../figures/format-numbers.ts';
import { countsItems } from '../../figures/rows.ts';
import { DIGITS, groups } from './digits.ts';
import { keyPart, texNumber, texText } from './escape.ts';
import { labelWindows, tabular } from './tabular.ts';

/** TeX reads a line into a buffer of 200,000 bytes, and escaping makes a character up to twenty. */
const MAX_TEXT_LENGTH = 2000;
const PARTS = ['splits', 'sets', 'releases'];

interface Options {
  /** How many rows of each list get definitions. */
  maxRows: number;
  custom: Config['custom'];
}

/** Yields the lines that define `figure`, and every figure inside it, with the commands of `macros.ts`. */
export function* definitions(figure: unknown, path: string[], options: Options): Generator<string> {
  if (Array.isArray(figure)) yield* listDefinitions(figure, path, options);
  else if (isFields(figure)) yield* groupDefinitions(figure, path, options);
  else if (figure === null || figure === undefined) yield define('DSnull', path);
  else if (typeof figure !== 'number' || isYear(path)) yield textDefinition(String(figure), path);
  else if (isRatio(figure, path, options)) yield define('DSdecimal', path, decimals(figure), percentages(figure));
  else if (Number.isSafeInteger(figure)) yield define('DScount', path, count(figure));
  else yield define('DSdecimal', path, decimals(figure), '');
}

function* groupDefinitions(group: Fields, path: string[], options: Options): Generator<string> {
  if (countsItems(group)) return yield* itemDefinitions(group, path, options);
  const { records, share, ...others } = group;
  const isPortion = typeof records === 'number' && typeof share === 'number' && path.at(-1) !== 'custom';
  if (isPortion) yield define('DSportion', path, ...portion({ records, share }));
  else yield typeof records === 'number' ? define('DScount', path, count(records)) : define('DSgroup', path);
  yield* memberDefinitions(isPortion ? others : group, path, options);
}

/** A figure that counts both items and records prints neither by itself, so the author must name one. */
function* itemDefinitions(figure: Portion & ItemPortion, path: string[], options: Options): Generator<string> {
  const { share, itemShare, ...others } = figure;
  yield define('DSgroup', path);
  for (const [name, fraction] of Object.entries({ share, itemShare }))
    yield define('DSdecimal', [...path, name], decimals(fraction), percentages(fraction));
  yield* memberDefinitions(others, path, options);
}

export function* memberDefinitions(members: Fields, path: string[], options: Options): Generator<string> {
  for (const [name, member] of Object.entries(members)) yield* definitions(member, [...path, name], options);
}

function* listDefinitions(items: unknown[], path: string[], options: Options): Generator<string> {
  yield define('DSlength', path, count(items.length));
  if (!items.every(isFields)) {
    yield textDefinition(items.join(', '), path);
    return;
  }
  const rows = items as unknown as Row[];
  const isWindows = withinPart(path).join() === 'windows';
  const table = tabular(path.at(-1) ?? '', isWindows ? labelWindows(rows as WindowRow[]) : rows);
  yield define('DSrows', path, table ?? '');

  // A takedown can give several rows of a release one label. As in a template, the label means the first.
  const seen = new Set<string>();
  for (const row of rows.slice(0, options.maxRows)) {
    const { value, records, share, ...nested } = row;
    const label = String(value);
    if (seen.has(label) || label.length > MAX_TEXT_LENGTH) continue;
    seen.add(label);
    if (countsItems(row)) {
      yield* itemDefinitions(row, [...path, label], options);
      continue;
    }
    yield define('DSrow', [...path, label], texText(label), ...portion({ records, share }));
    yield* memberDefinitions(nested, [...path, label], options);
  }
}

function textDefinition(text: string, path: string[]): string {
  return text.length > MAX_TEXT_LENGTH ? define('DStoolong', path) : define('DSstring', path, texText(text));
}

function define(command: string, path: string[], ...args: string[]): string {
  return `\\${command}${groups([path.map(keyPart).join(''), ...args])}`;
}

function count(number: number): string {
  return texNumber(formatNumber(number));
}

/** Writes a number with each count of decimals, and then as it is printed if the author asks for none. */
function decimals(number: number): string {
  const fractionDigits = Math.abs(number) < 1 ? 2 : 1;
  const usualDigits = Number.isInteger(number) ? 0 : fractionDigits;
  return groups([...DIGITS, usualDigits].map((digits) => texNumber(formatNumber(number, digits))));
}

function percentages(share: number): string {
  return groups(DIGITS.map((digits) => texNumber(formatPercent(share, digits))));
}

function portion({ records, share }: Portion): string[] {
  return [count(records), decimals(share), percentages(share)];
}

/** Drops the names of the split, set or release from the start of a path. */
function withinPart(path: string[]): string[] {
  return PARTS.includes(path[0] ?? '') ? withinPart(path.slice(2)) : path;
}

function isYear(path: string[]): boolean {
  return withinPart(path)[0] === 'windows';
}

/** Whether `\dspercent` takes this number: a custom `value` that `{{percent}}` takes, or a statistic from 0 to 1. */
function isRatio(number: number, path: string[], { custom }: Options): boolean {
  const [head, ...names] = withinPart(path);
  if (head !== 'custom') return false;
  // The names of custom figures alternate with the labels of their rows.
  let definition = custom[names[0] ?? ''];
  for (let depth = 2; depth < names.length; depth += 2) definition = definition?.custom?.[names[depth] ?? ''];
  if (definition?.value !== undefined) return number <= 1 || !Number.isInteger(number);
  return definition?.stats !== undefined && names.at(-1) !== 'total' && number >= 0 && number <= 1;
}
