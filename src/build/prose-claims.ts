import type { Config } from '../config/config.ts';
import { asCondition, overFigures } from '../figures/custom/expressions.ts';
import type { Figures } from '../model/figures.ts';
import { distinct } from '../model/order.ts';
import { listed, quoted } from '../model/phrases.ts';
import { isFields } from '../model/record.ts';
import { type Finding, finding } from '../report/finding.ts';

/** Each claim whose `when` is no longer true, with the values that it read. One about a row that has gone is false. */
export function proseClaimFindings(figures: Figures, config: Config): Finding[] {
  return Object.entries(config.claims).flatMap(([name, { text, when }]) => {
    const path = ['claims', name, 'when'];
    const { evaluate, values } = overFigures({ config, path }, when, asCondition);
    if (evaluate(figures)) return [];
    const read = distinct(values(figures).map(([figure, value]) => `${figure} ${show(value)}`));
    const hint = /\.\w+-\w/.test(when) ? ' A row with a hyphen needs brackets: byLicense["Apache-2.0"].' : '';
    const message = `The claim ${name}, ${quoted(text)}, is false: it needs \`${when}\`${read.length > 0 ? `, and ${listed(read)}` : ''}. Reword it, or take it out.${hint}`;
    return finding('false-claim', message, config.placeOf(...path));
  });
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
  // Cut, not rounded: 0.2499999 must not read as 0.25 beside `< 0.25`.
  return `is ${typeof value === 'number' ? Number(value.toPrecision(15).replace(/(\.0*\d{6})\d*$/, '$1')) : JSON.stringify(value)}`;
}
