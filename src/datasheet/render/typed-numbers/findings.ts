import type { Figures } from '../../../dataset/records/figures.ts';
import { type Finding, finding } from '../../../dataset/report/finding.ts';
import { listed, printable } from '../../../dataset/text/phrases.ts';
import { parseMarkdown } from '../markdown/document.ts';
import type { Template } from '../template/compile.ts';
import { type TypedNumber, typedNumbers } from './find.ts';
import { type FigureMatch, figureMatcher } from './matching-figures.ts';
import { type PartialTable, partialTables } from './partial-tables.ts';
import { proseOf, type TypedProse } from './prose.ts';
import { isNumberText } from './tables.ts';
import { type WindowYear, windowYears } from './window-years.ts';

/** Reports what was typed into a template's prose, and will go stale when the corpus changes. */
export function typedNumberFindings(template: Template, figures: Figures): Finding[] {
  return typedFindings(proseOf(template), figures, { isEmbedded: false, spell: (expression) => expression });
}

interface Rules {
  /** An embedded file is about much besides the corpus, so only its numbers that count the corpus are reported. */
  isEmbedded: boolean;
  /** Words an expression as it must be written at that place. */
  spell(expression: string): string;
}

export function typedFindings(prose: TypedProse, figures: Figures, { isEmbedded, spell }: Rules): Finding[] {
  const root = parseMarkdown(prose.markdown);
  const typed = typedNumbers(root, prose.markdown, { inHtml: isEmbedded });
  const matchesOf = figureMatcher(figures);
  const numbers = typed.filter(
    (number) => number.kind === 'number' && (!isEmbedded || countsCorpus(number, matchesOf)),
  );
  const numberColumns = prose.cells.filter(({ texts }) => texts.every((text) => isNumberText(text ?? '')));
  return [
    ...numbers.map(({ text, line }) => ({ line, message: numberMessage(text, matchesOf(text), spell) })),
    ...windowYears(root, prose, typed, figures).map((year) => ({ ...year, message: yearMessage(year, spell) })),
    ...partialTables(root, prose, figures).map((table) => ({ ...table, message: tableMessage(table, spell) })),
    ...numberColumns.map(({ line }) => ({ line, message: CELLS_MESSAGE })),
  ]
    .sort((a, b) => a.line - b.line)
    .map(({ line, message }) => finding('typed-figure', message, { file: prose.file, line }));
}

/** "854 bugs" counts the corpus. "10 deprecated bugs" may count something else, unless it is the corpus's size. */
function countsCorpus({ text, noun }: TypedNumber, matchesOf: (typed: string) => FigureMatch[]): boolean {
  const isSize = ({ path }: FigureMatch): boolean => ['records', 'projects'].includes(path.join());
  return noun === 'next' || (noun === 'near' && matchesOf(text).some(isSize));
}

function numberMessage(text: string, matches: FigureMatch[], spell: Rules['spell']): string {
  const names = matches.slice(0, 3).map(({ template }, index) => (index === 0 ? spell(template) : template));
  const advice =
    names.length > 0
      ? `Write ${listed(names, { joiner: 'or' })}, which has that value`
      : 'No figure has that value: take one from `datasheet figures`';
  return `"${text}" is typed in, so it will not follow the corpus. ${advice}, or ${spell(`{{historical "${text}"}}`)} if it is meant to stay.`;
}

function yearMessage({ text, figure }: WindowYear, spell: Rules['spell']): string {
  const year = spell(`{{${figure ?? 'windows.thisYear.from'}}}`);
  const advice = figure ? `Write ${year}` : `No window has that year now: name the window's own, as in ${year}`;
  return `"${text}" is typed beside the count of a date window, which moves on each year. ${advice}, or ${spell(`{{historical "${text}"}}`)} if it is another year.`;
}

function tableMessage({ figure, missing }: PartialTable, spell: Rules['spell']): string {
  const table = spell(figure === 'fields' ? '{{> fields bare=true}}' : `{{table ${figure}}}`);
  return `This table names only some rows of \`${figure}\`: it lacks ${printable(listed(missing, { limit: 5 }))}. Write ${table} in its place, or put \`historical\` round one of its labels if the choice of rows is meant to stay.`;
}

const CELLS_MESSAGE =
  'This column\'s numbers are typed in, so they will not follow the corpus. Name a figure in place of `cells`, or write one of them as (historical "…") if they are meant to stay.';
