import type { Figures } from '../../../dataset/records/figures.ts';
import { type Finding, finding } from '../../../dataset/report/finding.ts';
import { listed, printable } from '../../../dataset/text/phrases.ts';
import { parseMarkdown } from '../markdown/document.ts';
import type { Template } from '../template/compile.ts';
import { HISTORY_COMMENT, historyFinder } from './find/history.ts';
import { type TypedNumber, typedNumbers } from './find/numbers.ts';
import { pageText } from './find/page-text.ts';
import { chooseFigures } from './match/choose-figure.ts';
import { countsCorpus } from './match/counts-corpus.ts';
import type { Choice } from './match/evidence.ts';
import type { OutdatedNumbers } from './outdated.ts';
import { type PartialTable, partialTables } from './partial-tables.ts';
import { proseOf, type TypedProse } from './prose.ts';
import { contains } from './statements.ts';
import { isNumberText } from './tables.ts';
import { type WindowYear, windowYears } from './window-years.ts';

/** What typed numbers are compared with. */
export interface KnownFigures {
  view: Figures;
  outdated: OutdatedNumbers;
}

/** Reports what was typed into a template's prose, and will go stale when the corpus changes. */
export function typedNumberFindings(template: Template, known: KnownFigures): Finding[] {
  return typedFindings(proseOf(template), known, { isEmbedded: false, advise: adviceInTemplate });
}

interface Rules {
  /** An embedded file is about much besides the corpus, so only its numbers that count the corpus are reported. */
  isEmbedded: boolean;
  /** Words how to write an expression in place of a typed number or table, and how to keep the number as it is. */
  advise(expression: string, number?: TypedNumber): { write: string; keep: string };
}

export function adviceInTemplate(expression: string, number?: TypedNumber): ReturnType<Rules['advise']> {
  return { write: expression, keep: number?.within === 'html' ? HISTORY_COMMENT : `{{historical "${number?.text}"}}` };
}

export function typedFindings(prose: TypedProse, known: KnownFigures, { isEmbedded, advise }: Rules): Finding[] {
  const { file, markdown } = prose;
  const root = parseMarkdown(markdown);
  const page = pageText(root, markdown);
  const isHistory = historyFinder(file, markdown, page);
  const typed = typedNumbers(root, markdown, page);
  const years = windowYears(root, prose, typed, known.view);

  const tables = partialTables(root, prose, known.view).filter(({ start }) => !isHistory(start));
  // One warning about a table stands for all of its numbers.
  const isChecked = ({ kind, start }: TypedNumber): boolean =>
    kind === 'number' && !isHistory(start) && !tables.some((table) => contains(table, start));

  const numberColumns = prose.cells.filter(({ texts }) => texts.every(({ text }) => isNumberText(text ?? '')));
  const inCells = prose.cells.filter((cells) => !numberColumns.includes(cells)).flatMap(numbersInCells);
  const numbers = [...typed.filter(isChecked), ...inCells];
  const isAlwaysReported = (number: TypedNumber): boolean =>
    (!isEmbedded && number.within === 'prose' && !inCells.includes(number) && /^\d/.test(number.text)) ||
    countsCorpus(number, known.view);
  const choices = chooseFigures(numbers, known.view);
  const unexplained = choices.filter(({ number, figure }) => !figure && !isAlwaysReported(number));
  const outdated = known.outdated.among(
    file,
    unexplained.map(({ number }) => number),
    numbers,
  );
  const reported = choices.filter((choice) => !unexplained.includes(choice) || outdated.includes(choice.number));

  return [
    ...reported.map((choice) => ({ line: choice.number.line, message: numberMessage(choice, outdated, advise) })),
    ...years
      .filter(({ start }) => !isHistory(start, years))
      .map((year) => ({ ...year, message: yearMessage(year, advise) })),
    ...tables.map((table) => ({ ...table, message: tableMessage(table, advise) })),
    ...numberColumns.map(({ line }) => ({ line, message: CELLS_MESSAGE })),
  ]
    .sort((a, b) => a.line - b.line)
    .map(({ line, message }) => finding('typed-figure', message, { file, line }));
}

/** Reads each text of a `(cells …)` as a cell of a table, beside the label of its row. */
function numbersInCells({ texts }: TypedProse['cells'][number]): TypedNumber[] {
  return texts.flatMap(({ label = '', text = '', line }) => {
    const root = parseMarkdown(text);
    const page = pageText(root, text);
    const isHistory = historyFinder('', text, page);
    return typedNumbers(root, text, page)
      .filter(({ kind, start }) => kind === 'number' && !isHistory(start))
      .map((number) => ({ ...number, line, label: `${label}; ${number.label}` }));
  });
}

function numberMessage({ number, equal, figure }: Choice, outdated: TypedNumber[], advise: Rules['advise']): string {
  const [first, ...others] = [...new Set([...(figure ? [figure] : []), ...equal])].map(({ template }) => template);
  const { write, keep } = advise(first ?? '{{…}}', number);
  const ending = `or ${keep} if it is meant to stay.`;
  if (outdated.includes(number))
    return `"${number.text}" is typed in, and no longer equals the figure that it did. Name that figure, as in ${advise('{{records}}', number).write}, ${ending}`;
  const advice = first
    ? `Write ${listed([write, ...others.slice(0, number.within === 'prose' ? 2 : 0)], { joiner: 'or' })}, which has that value`
    : 'No figure has that value: take one from `datasheet figures`';
  return `"${number.text}" is typed in, so it will not follow the corpus. ${advice}, ${ending}`;
}

function yearMessage(year: WindowYear, advise: Rules['advise']): string {
  const { write, keep } = advise(`{{${year.figure ?? 'windows.thisYear.from'}}}`, year);
  const advice = year.figure ? `Write ${write}` : `No window has that year now: name the window's own, as in ${write}`;
  return `"${year.text}" is typed beside the count of a date window, which moves on each year. ${advice}, or ${keep} if it is another year.`;
}

function tableMessage({ figure, missing }: PartialTable, advise: Rules['advise']): string {
  const { write } = advise(figure === 'fields' ? '{{> fields bare=true}}' : `{{table ${figure}}}`);
  return `This table names only some rows of \`${figure}\`: it lacks ${printable(listed(missing, { limit: 5 }))}. Write ${write} in its place, or put \`historical\` round one of its labels if the choice of rows is meant to stay.`;
}

const CELLS_MESSAGE =
  'This column\'s numbers are typed in, so they will not follow the corpus. Name a figure in place of `cells`, or write one of them as (historical "…") if they are meant to stay.';
