import { toString as textOf } from 'mdast-util-to-string';
import type { Figures } from '../../../dataset/records/figures.ts';
import { PROMISE_WORDS } from '../../render/typed-numbers/promise-words.ts';
import { listedFields, typedTables } from '../../render/typed-numbers/tables.ts';
import type { LiveTable } from './live-table.ts';
import type { Page, Replacement } from './page.ts';

/**
 * Words which show that a page already makes a block's statement. The blocks that report a fault or a change, such as
 * `errata`, `caveats` and `duplicates`, are not here: no text written earlier can cover those.
 */
const WORDS: Record<string, RegExp> = {
  ...PROMISE_WORDS,
  about: /datasheets for datasets/i,
  creator: /who created|created by/i,
  citations: /\b(every|each) record\b[^.]{0,120}\b(names|cites|links)\b[^.]{0,40}\bcommit\b/i,
  terms: /\b(remains?|stays?) under\b[^.]{0,60}\blicen[cs]e/i,
  allowList: /allow[- ]?list|allowed licen[cs]es/i,
};

/** The blocks that are a table of one figure's rows. Only a live table covers them, since it gains any new row. */
const TABLES = {
  splits: 'bySplit',
  granularity: 'byGranularity',
  languages: 'byLanguage',
  licenses: 'byLicense',
  years: 'byYear',
} as const;

/** Lists the built-in blocks that would repeat what an adopted datasheet says. */
export function coveredBlocks({ root }: Page, figures: Figures, tables: LiveTable[], placed: Replacement[]): string[] {
  const text = root.children
    .map((node) => textOf(node))
    .join('\n')
    .replace(/\s+/g, ' ');
  const prints = (...path: string[]): boolean =>
    placed.some((each) => path.every((part, depth) => each.path[depth] === part));
  const hasTable = (figure: string, block: string): boolean =>
    tables.some(({ path }) => path[0] === figure || path[1] === block);
  const covered = {
    summary: prints('records'),
    size: prints('records'),
    fields: typedTables(root).some((table) => listedFields(table, figures).size > 0),
    ...Object.fromEntries(Object.entries(TABLES).map(([block, figure]) => [block, hasTable(figure, block)])),
    concentration: prints('concentration'),
    emails: prints('emails'),
    windows: new Set(placed.flatMap(({ path }) => (path[0] === 'windows' ? path[1] : []))).size > 2,
    ...Object.fromEntries(Object.entries(WORDS).map(([block, words]) => [block, words.test(text)])),
    // A schema has a fixed set of granularities, so prose that counts each of them stays complete.
    ...(figures.byGranularity?.every(({ value }) => prints('byGranularity', value)) && { granularity: true }),
  };
  return Object.entries(covered).flatMap(([block, isCovered]) => (isCovered ? block : []));
}
