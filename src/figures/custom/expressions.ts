import { compileExpression, ExpressionError } from '../../config/cel.ts';
import { asFlag } from '../../config/cel-numbers.ts';
import type { Config } from '../../config/config.ts';
import { DatasheetError } from '../../model/failure.ts';
import { figureName } from '../../model/figures.ts';
import { LookupError, lookUp } from '../../model/lookup.ts';
import { didYouMean, recordName } from '../../model/phrases.ts';
import type { Position } from '../../model/position.ts';
import { type Entry, isFields, ROLES } from '../../model/record.ts';

/** The key in the config that holds an expression. */
export interface Site {
  config: Config;
  path: string[];
}

/** An expression named a field that a record lacks. */
export class MissingField extends DatasheetError {}

const NO_ROLES = Object.fromEntries(ROLES.map((role) => [role, null]));
const RECORD_NAMES = ['record', 'role', 'project', 'split', 'file'];

function configFault({ config, path }: Site, error: unknown): unknown {
  if (!(error instanceof ExpressionError || error instanceof LookupError)) return error;
  return new DatasheetError(
    'bad-config',
    `\`${path.join('.')}\` cannot be used: ${error.message}`,
    config.placeOf(...path),
  );
}

function compileAt(site: Site, source: string): ReturnType<typeof compileExpression> {
  try {
    return compileExpression(source);
  } catch (error) {
    throw configFault(site, error);
  }
}

/** An expression over one record. `read` checks and converts what it gives. */
export function overRecord<Result>(
  site: Site,
  source: string,
  read: (value: unknown) => Result,
): (entry: Entry, position: Position) => Result {
  const { evaluate, reads } = compileAt(site, source);
  const stray = reads.find(([name = '']) => !RECORD_NAMES.includes(name))?.[0];
  if (stray)
    throw configFault(
      site,
      new ExpressionError(
        `There is no \`${stray}\`.${didYouMean(stray, RECORD_NAMES) || ` For a field, write record.${stray}.`}`,
      ),
    );
  const [needsRoles, needsProject] = ['role', 'project'].map((wanted) => reads.some(([name]) => name === wanted));

  return (entry, position) => {
    const { fields, split = null } = entry;
    try {
      return read(
        evaluate({
          record: fields,
          role: needsRoles ? { ...NO_ROLES, ...entry.role } : NO_ROLES,
          project: (needsProject && entry.project) || {},
          split,
          file: position.file,
        }),
      );
    } catch (error) {
      if (!(error instanceof ExpressionError)) throw error;
      const key = /^No such key: (.*)/.exec(error.message)?.[1];
      const dotted = Object.keys(fields).find((name) => name.startsWith(`${key}.`));
      const hint = dotted
        ? ` Write record["${dotted}"].`
        : didYouMean(
            key ?? '',
            [...Object.keys(fields), ...(needsRoles ? ROLES : [])].filter((name) => name !== key),
          ) || ' Guard it with has(…), in `where`.';
      const message = `${recordName(entry.role.id)} fails \`${site.path.join('.')}\`: ${error.message}.${key ? hint : overloadHint(error.message)}`;
      throw new (key ? MissingField : DatasheetError)('bad-input', message, position);
    }
  };
}

function overloadHint(fault: string): string {
  if (/string \+ double|double \+ string/.test(fault)) return ' To join texts, write string(a) + b.';
  const cause = /string \S+ double|double \S+ string/.test(fault) ? ' A field is empty, or is not a number.' : '';
  return `${cause} Correct the expression, or leave such records out with \`where\`.`;
}

export interface FigureExpression {
  /** The figures that it spells out. */
  reads: string[][];
  /** Its value, or `undefined` where it needs a figure or a row that is absent. */
  evaluate(figures: object): unknown;
  /** What it reads, by name. */
  values(figures: object): [string, unknown][];
}

/** An expression over the figures, in which a row is reached by its value and never by its rank. */
export function overFigures(
  site: Site,
  source: string,
  read: (value: unknown) => unknown = (value) => value,
): FigureExpression {
  const { evaluate, reads } = compileAt(site, source);
  const values = (figures: object): [string, unknown][] =>
    reads.map((path) => [figureName(path), lookUp(figures, path, true)]);
  return {
    reads,
    values,
    evaluate(figures) {
      let readsAbsent = false;
      try {
        readsAbsent = values(figures).some(([, value]) => value === undefined || value === null);
        for (const path of reads) requireSpelling(figures, path);
        const needed = Object.entries(figures).filter(([name]) => reads.some(([head]) => head === name));
        return read(evaluate(Object.fromEntries(needed.map(([name, value]) => [name, byValue(value)]))));
      } catch (error) {
        if (readsAbsent && error instanceof ExpressionError) return undefined;
        throw configFault(site, error);
      }
    },
  };
}

/** A template finds a row in any letter case. CEL would not, and `!has(byLicense.mit)` would then be true. */
function requireSpelling(figures: object, path: string[]): void {
  for (const [depth, key] of path.entries()) {
    const row =
      Array.isArray(lookUp(figures, path.slice(0, depth), true)) && lookUp(figures, path.slice(0, depth + 1), true);
    if (isFields(row) && String(row.value) !== key) throw new LookupError(`The row "${key}" is spelt "${row.value}".`);
  }
}

function byValue(value: unknown): unknown {
  if (Array.isArray(value) && value.every(isFields))
    return new Map(value.map((row) => [String(row.value), byValue(row)]));
  return isFields(value) ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, byValue(item)])) : value;
}

export function asCondition(value: unknown): boolean {
  const flag = asFlag(value);
  if (flag !== undefined) return flag;
  throw new ExpressionError('It must give true or false, as `records > 100` does');
}
