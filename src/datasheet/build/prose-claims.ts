import type { Config } from '../../dataset/config/config.ts';
import type { Figures } from '../../dataset/records/figures.ts';
import { type Finding, finding } from '../../dataset/report/finding.ts';
import { distinct } from '../../dataset/text/order.ts';
import { listed, quoted } from '../../dataset/text/phrases.ts';
import { asCondition, compileFigureExpression } from '../figures/custom/expressions.ts';
import { labelOf } from '../figures/rows.ts';

/**
 * Reports each prose claim whose `when` condition is false, with the figures that it read. A condition on a row that no
 * longer exists counts as false.
 */
export function proseClaimFindings(figures: Figures, config: Config): Finding[] {
  return Object.entries(config.claims).flatMap(([name, { text, when }]) => {
    const path = ['claims', name, 'when'];
    const { evaluate, values } = compileFigureExpression({ config, path }, when, asCondition);
    if (evaluate(figures)) return [];
    const read = distinct(values(figures).map(([figure, value]) => `${figure} ${describeValue(value)}`));
    const hint = /\.\w+-\w/.test(when) ? ' A row with a hyphen needs brackets: byLicense["Apache-2.0"].' : '';
    const message = `The claim ${name}, ${quoted(text)}, is false: it needs \`${when}\`${read.length > 0 ? `, and ${listed(read)}` : ''}. Reword it, or take it out.${hint}`;
    return finding('false-claim', message, config.placeOf(...path));
  });
}

function describeValue(value: unknown): string {
  if (value === undefined || value === null) return 'is absent';
  if (Array.isArray(value)) return `has ${listed(value.map(labelOf), { limit: 8 }) || 'no rows'}`;
  if (typeof value !== 'number') return `is ${JSON.stringify(value)}`;
  // Truncate instead of rounding, so that 0.2499999 is not shown as 0.25 beside the condition `< 0.25`.
  return `is ${Number(value.toPrecision(15).replace(/(\.0*\d{6})\d*$/, '$1'))}`;
}
