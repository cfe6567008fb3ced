import type { ASTNode, Environment } from '@marcbachmann/cel-js';
import { type DateSettings, utcDay } from '../../../dataset/corpus/dates.ts';
import { quoted } from '../../../dataset/text/phrases.ts';
import { pathOf } from './cel-paths.ts';

/** The variable through which the helpers below get the config's `dates`. */
export const DATE_SETTINGS = '_dates';

const ORDERINGS = ['<', '<=', '>', '>='];
const ISO_START = /^\d{4}-\d\d-\d\d/;

/** Registers the helpers that `rewriteDates` inserts. Each gives a text that sorts as its date does. */
export function withDates(environment: Environment): Environment {
  return environment
    .registerFunction('_day(dyn, dyn): dyn', (value: unknown, settings: DateSettings) =>
      Array.isArray(value) ? value.map((item) => asDay(item, settings)) : asDay(value, settings),
    )
    .registerFunction('_bound(dyn, dyn): dyn', asBound)
    .registerFunction('_iso(dyn, dyn): dyn', (value: unknown, settings: DateSettings) =>
      typeof value === 'string' && ISO_START.test(value) ? value : asBound(value, settings),
    );
}

/**
 * Returns CEL source for a comparison of dates, or undefined if `node` is not one. CEL would compare the texts, by which
 * "2025-3-31" comes after "2025-12-01". Throws if a date in the expression itself cannot be read.
 */
export function rewriteDates(
  node: ASTNode,
  rewrite: (node: ASTNode) => string,
  settings: DateSettings,
): string | undefined {
  if (node.op === 'rcall' && node.args[0] === 'startsWith' && isDay(node.args[1])) requireIsoStart(node.args[2][0]);
  const isOrdering = ORDERINGS.includes(node.op);
  if (!isOrdering && !['==', '!=', 'in'].includes(node.op)) return undefined;
  const sides = node.args as [ASTNode, ASTNode];
  if (node.op === 'in' && sides[1].op !== 'list') return undefined;
  // CEL itself refuses to order a text against a number.
  if (isOrdering && sides.some(({ op, args }) => op === 'value' && typeof args !== 'string')) return undefined;
  const joined = (wrap: (side: ASTNode) => string): string => `(${sides.map(wrap).join(` ${node.op} `)})`;
  const call = (helper: string, side: ASTNode): string => `${helper}(${rewrite(side)}, ${DATE_SETTINGS})`;

  if (sides.some(isDay)) {
    for (const side of sides.flatMap((each) => (each.op === 'list' ? each.args : each)))
      if (side.op === 'value') (isOrdering ? asBound : asDay)(side.args, settings);
    return joined((side) => (isDay(side) ? rewrite(side) : call(isOrdering ? '_bound' : '_day', side)));
  }
  return isOrdering && sides.some(isDateText) ? joined((side) => call('_iso', side)) : undefined;
}

/** Whether a node names a role or a figure that is always a day, as YYYY-MM-DD. */
function isDay(node: ASTNode): boolean {
  const name = pathOf(node)?.join('.') ?? '';
  return /^(role\.(date|authored|validated)|((splits|sets|releases)\..+\.)?(snapshot|dates\.(first|last)))$/.test(name);
}

/** Whether a node is a text that spells a whole date. Digits and dots alone may be a number or a version. */
function isDateText(node: ASTNode): boolean {
  const text = node.op === 'value' && typeof node.args === 'string' ? node.args : '';
  return /\d{4}/.test(text) && /[^\d.]/.test(text) && typeof utcDay(text, { order: 'dmy' }) === 'string';
}

/** Reads one side of `<` or `>`, which may also be a year or a month. Those sort just before their first day. */
function asBound(value: unknown, settings: DateSettings): unknown {
  const [, year, month] = /^(\d{4})(?:[-/](0?[1-9]|1[0-2]))?$/.exec(String(value).trim()) ?? [];
  if (year === undefined) return asDay(value, settings);
  return month === undefined ? year : `${year}-${month.padStart(2, '0')}`;
}

function asDay(value: unknown, settings: DateSettings): unknown {
  if (value === null || value === '') return value;
  const text = value instanceof Date ? value.toISOString() : String(value).trim();
  const day = utcDay(text, settings);
  if (typeof day === 'string') return day;
  const remedy = day.needs
    ? `Write it as "2025-03-31", or set \`dates.${day.needs}\``
    : 'Write it as "2025-03-31". For a whole year or month, use startsWith("2025-03")';
  throw new Error(`${quoted(text)} is compared with a date, but cannot be read as one day. ${remedy}`);
}

function requireIsoStart(node: ASTNode | undefined): void {
  if (node?.op !== 'value' || /^(\d{0,4}|\d{4}-([01]\d?)?|\d{4}-[01]\d-([0-3]\d?)?)$/.test(String(node.args))) return;
  throw new Error(`No date starts with ${quoted(String(node.args))}. Write it as the start of "2025-03-31"`);
}
