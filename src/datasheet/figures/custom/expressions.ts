import type { Config } from '../../../dataset/config/config.ts';
import { LIST_ROLES, listOf } from '../../../dataset/corpus/list-roles.ts';
import { figureName } from '../../../dataset/records/figures.ts';
import { type Entry, isFields, ROLES, roleValues } from '../../../dataset/records/record.ts';
import { DatasheetError } from '../../../dataset/text/failure.ts';
import { didYouMean, recordName } from '../../../dataset/text/phrases.ts';
import type { Position } from '../../../dataset/text/position.ts';
import { flagsOf } from '../built-in/caveats.ts';
import { verdictOf } from '../built-in/verdicts.ts';
import { LookupError, lookUp } from '../lookup.ts';
import { compileExpression, ExpressionError } from './cel.ts';
import { asFlag } from './cel-numbers.ts';
import { withResultCache } from './result-cache.ts';

/** Where an expression is, so that an error can point to it. `path` is its keys in the config, or a flag's name. */
export interface ExpressionPlace {
  config: Config;
  path: string[];
  /** Whether the expression may read `item`, because its figure or one around it has `each`. */
  hasItem?: boolean;
}

export function withinKey<Place extends ExpressionPlace>(place: Place, key: string): Place {
  return { ...place, path: [...place.path, key] };
}

/** Thrown when an expression reads a field that the record lacks. */
export class MissingField extends DatasheetError {}

const RECORD_VARIABLES = ['record', 'role', 'project', 'split', 'file', 'flags', 'verdict'];

function asConfigError({ config, path }: ExpressionPlace, error: unknown): unknown {
  if (!(error instanceof ExpressionError || error instanceof LookupError)) return error;
  const message = `\`${path.join('.')}\` cannot be used: ${error.message}`;
  return path[0]?.startsWith('--')
    ? new DatasheetError('bad-usage', message)
    : new DatasheetError('bad-config', message, config.placeOf(...path));
}

function compileAt(site: ExpressionPlace, source: string): ReturnType<typeof compileExpression> {
  try {
    return compileExpression(source, site.config.dates);
  } catch (error) {
    throw asConfigError(site, error);
  }
}

/** Lists the paths that an expression reads, such as `['record', 'size']` and `['flags']`. */
export function pathsReadBy(site: ExpressionPlace, source: string): string[][] {
  return compileAt(site, source).reads;
}

/** Compiles an expression into a function of a record and one of its items. `convert` checks and converts its value. */
export function compileRecordExpression<Result>(
  site: ExpressionPlace,
  source: string,
  convert: (value: unknown) => Result,
): (entry: Entry, position: Position, item?: unknown) => Result {
  const { evaluate, reads } = compileAt(site, source);
  const variables = site.hasItem ? [...RECORD_VARIABLES, 'item'] : RECORD_VARIABLES;
  const unknownName = reads.find(([name = '']) => !variables.includes(name))?.[0];
  if (unknownName) {
    const hint =
      unknownName === 'item'
        ? ' Only a custom figure that names a list with `each`, as in `each: record.comments`, has one.'
        : didYouMean(unknownName, variables);
    const message = `There is no \`${unknownName}\`.${hint} For a field, write record.${unknownName}.`;
    throw asConfigError(site, new ExpressionError(message));
  }
  const [needsRoles, needsProject, needsFlags, needsVerdict] = ['role', 'project', 'flags', 'verdict'].map((wanted) =>
    reads.some(([name]) => name === wanted),
  );
  // `role.language` is a text, so that `== "Go"` works. As the whole expression it is the list that `byLanguage` counts.
  if (source.trim() === 'role.language') return (entry) => convert(roleValues(entry, 'language'));
  const rolesOf = roleVariable(reads);
  const resultFor = withResultCache(reads, (variables) => convert(evaluate(variables)));

  return (entry, position, item) => {
    const { fields, split = null } = entry;
    try {
      return resultFor({
        record: fields,
        item,
        role: rolesOf(entry),
        project: (needsProject && entry.project) || {},
        split,
        file: position.file,
        flags: needsFlags ? flagsOf(site.config, entry) : [],
        verdict: (needsVerdict && verdictOf(site.config, entry)?.verdict) || null,
      });
    } catch (error) {
      if (!(error instanceof ExpressionError)) throw error;
      const key = /^No such key: (.*)/.exec(error.message)?.[1];
      const names = [...Object.keys(isFields(item) ? item : {}), ...Object.keys(fields)];
      const hint = key
        ? missingKeyHint(key, names, needsRoles ? ROLES : [], site.path.at(-1) === 'each')
        : error.remedy
          ? ` ${error.remedy}`
          : overloadHint(error.message);
      const message = `${recordName(entry.role.id)} fails \`${site.path.join('.')}\`: ${error.message}.${hint}`;
      throw new (key ? MissingField : DatasheetError)('bad-input', message, position);
    }
  };
}

/** Returns the function that gives the variable `role` for a record. It has only the roles that `reads` may need. */
function roleVariable(reads: string[][]): (entry: Entry) => object {
  const rolesRead = reads.filter(([name]) => name === 'role').map(([, role]) => role);
  const lists = LIST_ROLES.filter((role) => rolesRead.includes(role) || rolesRead.includes(undefined));
  const named = ROLES.filter((role) => rolesRead.includes(role) || rolesRead.includes(undefined));
  return (entry) => {
    const roles: Record<string, unknown> = {};
    for (const role of named) roles[role] = entry.role[role] ?? null;
    for (const role of lists) roles[role] = listOf(entry, role);
    return roles;
  };
}

function missingKeyHint(key: string, fieldNames: string[], roleNames: readonly string[], isEach: boolean): string {
  const dotted = fieldNames.find((name) => name.startsWith(`${key}.`));
  if (dotted) return ` Write record["${dotted}"].`;
  const otherNames = [...fieldNames, ...roleNames].filter((name) => name !== key);
  const guard = isEach ? `as in \`has(X.${key}) ? X.${key} : []\`` : 'in `where`';
  return didYouMean(key, otherNames) || ` Guard it with has(…), ${guard}.`;
}

function overloadHint(message: string): string {
  if (/string \+ double|double \+ string/.test(message)) return ' To join texts, write string(a) + b.';
  if (/\bnull\b/.test(message)) return ' A value is missing. Guard it, as in `role.date != null && …`.';
  const cause = /string \S+ double|double \S+ string/.test(message) ? ' A field is empty, or is not a number.' : '';
  return `${cause} Correct the expression, or leave such records out with \`where\`.`;
}

interface FigureExpression {
  /** The path of each figure that the expression names. */
  reads: string[][];
  /** Returns the expression's value, or undefined if it needs a figure or a row that is absent. */
  evaluate(figures: object): unknown;
  /** Returns the name and the value of each figure that the expression reads. */
  values(figures: object): [string, unknown][];
}

/** Compiles an expression that reads the figures. It selects a row by the row's value, never by its position. */
export function compileFigureExpression(
  site: ExpressionPlace,
  source: string,
  convert: (value: unknown) => unknown = (value) => value,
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
        return convert(evaluate(Object.fromEntries(needed.map(([name, value]) => [name, indexRowsByValue(value)]))));
      } catch (error) {
        if (readsAbsent && error instanceof ExpressionError) return undefined;
        throw asConfigError(site, error);
      }
    },
  };
}

/**
 * Throws if `path` spells a row differently from the figure. Templates ignore letter case but CEL does not, so
 * `!has(byLicense.mit)` would otherwise be true even when there is an MIT row.
 */
function requireSpelling(figures: object, path: string[]): void {
  for (const [depth, key] of path.entries()) {
    const row =
      Array.isArray(lookUp(figures, path.slice(0, depth), true)) && lookUp(figures, path.slice(0, depth + 1), true);
    if (isFields(row) && String(row.value) !== key) throw new LookupError(`The row "${key}" is spelt "${row.value}".`);
  }
}

/** Turns every list of rows, at any depth, into a map keyed by the rows' values, which CEL can index. */
function indexRowsByValue(value: unknown): unknown {
  if (Array.isArray(value) && value.every(isFields))
    return new Map(value.map((row) => [String(row.value), indexRowsByValue(row)]));
  return isFields(value) ? new Map(Object.entries(value).map(([key, item]) => [key, indexRowsByValue(item)])) : value;
}

/** Converts an expression's value to a boolean. Throws if the value does not stand for true or false. */
export function asCondition(value: unknown): boolean {
  const flag = asFlag(value);
  if (flag !== undefined) return flag;
  throw new ExpressionError('It must give true or false, as `records > 100` does');
}
