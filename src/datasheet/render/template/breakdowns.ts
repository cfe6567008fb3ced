import type { Config } from '../../../dataset/config/config.ts';
import type { CustomRow, Figures } from '../../../dataset/records/figures.ts';
import { counted } from '../../../dataset/text/phrases.ts';
import type { Coverage } from '../../figures/coverage.ts';
import { type Rows, recordsOf, sum } from '../../figures/rows.ts';
import type { Template } from './compile.ts';

/** A table of the `breakdowns` block: a custom figure that counts by one field. */
export interface Breakdown {
  /** The figure's name under `custom`. */
  name: string;
  /** The field, as the field table spells it. */
  field: string;
  /** The list whose items are counted, or null if records are. */
  list: string | null;
  rows: Rows<CustomRow>;
  limit: number;
  /** The label of the row for whatever is in no row shown. */
  rest: string;
  /** Whether a record, or an item, may have several values. */
  overlaps: boolean;
}

const MAX_ROWS = 12;
const ROLES_WITH_TABLES = ['project', 'license', 'language', 'granularity'] as const;
const KEY = String.raw`\.\w+|\["[^"\\]*"\]`;
const PATH = `(?:record|item)(?:${KEY})*`;
const GUARD = String.raw`has\(${PATH}\)|${PATH} != null|"[^"\\]*" in ${PATH}`;
/** An expression that only reads a field, perhaps after testing that the field is there. */
const READS_FIELD = new RegExp(String.raw`^(?:(${PATH})|(?:(?:${GUARD})(?: && )?)+ \? (${PATH}) : (?:null|\[\]))$`);

/** Lists the custom figures that count by one field. The page could not give a true title to any other. */
export function breakdowns({ custom, records }: Figures, config: Config, { roles }: Coverage): Breakdown[] {
  const shownElsewhere = ROLES_WITH_TABLES.flatMap((role) => roles.get(role)?.columns ?? []);
  return Object.entries(config.custom).flatMap(([name, { by = '', each, where, custom: nested }]) => {
    const rows = custom[name] as Rows<CustomRow> | null | undefined;
    const list = each === undefined ? null : fieldRead(each, 'record');
    const inner = fieldRead(by, each === undefined ? 'record' : 'item');
    if (where !== undefined || nested || !rows?.length || list === undefined || inner === undefined) return [];
    const field = list === null ? inner : [`${list}[]`, inner].filter(Boolean).join('.');
    if (shownElsewhere.includes(field)) return [];
    const inRows = rows.itemTotals?.inRows ?? rows.distinctRecords ?? recordsOf(rows);
    const overlaps = sum(rows.map((row) => Number(row.items ?? row.records))) > inRows;
    const others = counted(rows.length - MAX_ROWS, 'other value');
    const isComplete = inRows === (rows.itemTotals?.all ?? records);
    const rest = rows.length <= MAX_ROWS ? 'Not stated' : isComplete ? others : `${others}, or none`;
    return { name, field, list, rows, limit: MAX_ROWS, rest, overlaps };
  });
}

/** Leaves out the breakdowns whose rows the maintainer's own templates print already. */
export function unplacedBreakdowns(all: Breakdown[], own: Template[]): Breakdown[] {
  const mentions = own.flatMap(({ text }) => [
    ...text.matchAll(/\bcustom\.(?:\[([^\]]+)\]|([\p{L}\d_-]+))(\.length\b)?/gu),
  ]);
  const placed = mentions.flatMap(([, bracketed, plain, length]) => (length ? [] : (bracketed ?? plain)));
  return all.filter(({ name }) => !placed.includes(name));
}

/** Returns the dotted path that an expression reads from a variable, or undefined if it does anything else. */
function fieldRead(expression: string, variable: 'record' | 'item'): string | undefined {
  const [, plain, guarded] = READS_FIELD.exec(expression.trim()) ?? [];
  const path = plain ?? guarded;
  // A guard on some other field would be a filter.
  const tested = guarded ? (expression.replace(/ \? .*/, '').match(new RegExp(PATH, 'g')) ?? []) : [];
  if (!path?.startsWith(variable) || !tested.every((each) => path.startsWith(each))) return undefined;
  return (path.match(new RegExp(KEY, 'g')) ?? []).map((key) => key.replace(/^\.|^\["|"\]$/g, '')).join('.');
}
