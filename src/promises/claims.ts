import { compileExpression, ExpressionFault } from '../config/cel.ts';
import type { Config } from '../config/config.ts';
import { DatasheetError } from '../model/failure.ts';
import { type Figures, figureName } from '../model/figures.ts';
import { type Finding, finding } from '../model/finding.ts';
import { LookupFault, lookUp } from '../model/lookup.ts';
import { distinct } from '../model/order.ts';
import { listed, quoted } from '../model/phrases.ts';
import { isFields } from '../model/record.ts';

/** Each claim whose `when` is no longer true, with the values that it read. */
export function claimFindings(figures: Figures, config: Config): Finding[] {
  const variables = Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, byValue(value)]));
  return Object.entries(config.claims).flatMap(([name, { text, when }]) => {
    const place = config.placeOf('claims', name, 'when');
    try {
      const { evaluate, reads } = compileExpression(when);
      // A name that is not a figure's may be a macro's own variable, as in `byLicense.all(id, …)`.
      const paths = reads.filter(([head = '']) => head in figures || !new RegExp(`\\(\\s*${head}\\s*,`).test(when));
      const values = paths.map((path) => [figureName(path), lookUp(figures, path, true)] as const);
      if (
        holds(
          () => evaluate(variables),
          values.some(([, value]) => value === undefined || value === null),
        )
      )
        return [];
      const read = distinct(values.map(([path, value]) => `${path} ${show(value)}`));
      const message = `The claim ${name}, ${quoted(text)}, is false: it needs \`${when}\`${read.length > 0 ? `, and ${listed(read)}` : ''}. Reword it, or take it out.`;
      return finding('false-claim', message, place);
    } catch (error) {
      if (!(error instanceof ExpressionFault || error instanceof LookupFault)) throw error;
      throw new DatasheetError('bad-config', `\`claims.${name}.when\` cannot be used: ${error.message}`, place);
    }
  });
}

/** A claim about a row that has gone is false, not broken. */
function holds(evaluate: () => unknown, readsAbsent: boolean): boolean {
  let result: unknown;
  try {
    result = evaluate();
  } catch (error) {
    if (readsAbsent) return false;
    throw error;
  }
  if (typeof result !== 'boolean') throw new ExpressionFault('It must give true or false, as `records > 100` does.');
  return result;
}

/** Rows become a map, so that a claim reaches one by its value and never by its rank. */
function byValue(value: unknown): unknown {
  if (Array.isArray(value) && value.every(isFields))
    return new Map(value.map((row) => [String(row.value), byValue(row)]));
  return isFields(value) ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, byValue(item)])) : value;
}

function show(value: unknown): string {
  if (value === undefined || value === null) return 'is absent';
  if (Array.isArray(value))
    return `has ${
      listed(
        value.map((row) => String(isFields(row) ? row.value : row)),
        { limit: 8 },
      ) || 'no rows'
    }`;
  return `is ${typeof value === 'number' ? Number(value.toPrecision(15).replace(/(\.0*\d{6})\d*$/, '$1')) : JSON.stringify(value)}`;
}
