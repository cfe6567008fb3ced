import { stringify } from 'yaml';
import type { CustomEntry } from '../../../dataset/config/custom-schema.ts';
import type { Dataset } from '../../../dataset/open.ts';
import { isOn, type PromiseName } from '../../../dataset/promises/table.ts';
import { type Figures, figureName } from '../../../dataset/records/figures.ts';
import { chooseFigures } from '../../render/typed-numbers/match/choose-figure.ts';
import type { FigureMatch } from '../../render/typed-numbers/match/equal-figures.ts';
import type { Choice } from '../../render/typed-numbers/match/evidence.ts';
import type { Span } from '../../render/typed-numbers/statements.ts';
import { rowFigures } from '../../render/typed-numbers/tables.ts';
import { coveredBlocks } from './covered-blocks.ts';
import { type LiveTable, liveTable } from './live-table.ts';
import { markedNumbers, markedTable, type TextEdit } from './markers.ts';
import { placeNumbers } from './numbers.ts';
import { type OriginalPage, type Page, readPage } from './page.ts';
import { usedFigures, withProposedFigures } from './proposed-figures.ts';
import { withTranslatedFigures } from './translations.ts';

type Entries = Record<string, CustomEntry>;

/** What became of one page. Its lines are those of `text`. */
export interface AdoptedPage {
  file: string;
  /** The text for answers.md, or the embedded page with its markers. */
  text: string;
  /** The numbers and dates that were replaced with a figure. */
  placed: { text: string; line: number; figure: string }[];
  /** The numbers and dates that were left as typed. `candidates` are the figures that have the same value. */
  unplaced: { text: string; line: number; candidates: string[] }[];
  /** The numbers that equal their figure today, and were left because they tell of the past. */
  history: { text: string; line: number }[];
  /** The tables that now follow a figure's rows, each with the headings of the columns that are still as typed. */
  tables: { line: number; figure: string; typedColumns: string[] }[];
  /** The custom figures that the page needs, and that the config did not have. */
  custom: Entries;
  /** The built-in blocks that the text already covers. */
  omit: string[];
}

/** Makes hand-written pages follow the corpus, by replacing each table, number and date that is clearly one figure. */
export async function adopt(originals: OriginalPage[], known: Figures, dataset: Dataset): Promise<AdoptedPage[]> {
  const pages = originals.map(readPage);
  const { proposed, figures } = await withProposedFigures(pages, known, dataset);
  const byOwnWords = pages.map((page) => ({
    page,
    choices: chooseFigures(
      page.numbers.filter(({ kind }) => kind !== 'year'),
      figures,
    ).map((choice) => withRecordsForKey(choice, proposed)),
  }));
  const { promises } = dataset.config;
  // The block of a promise that is off prints nothing, and must print once the promise is switched on.
  const isPrinted = (block: string): boolean => !Object.hasOwn(promises, block) || isOn(promises[block as PromiseName]);
  return byOwnWords
    .filter(({ page }) => !page.isReadOnly)
    .map((own) => adoptPage(own.page, withTranslatedFigures(own, byOwnWords), figures, proposed))
    .map((adopted) => ({ ...adopted, omit: adopted.omit.filter(isPrinted) }));
}

/** "120 CVEs" are the records themselves if each record has a CVE of its own, and need no custom figure. */
function withRecordsForKey(choice: Choice, proposed: Entries): Choice {
  const [head, name = '', more] = choice.figure?.path ?? [];
  const countsValues = head === 'custom' && more === undefined && proposed[name]?.distinct && !proposed[name].each;
  const records = choice.equal.find(({ path }) => path.join() === 'records');
  return countsValues && records ? { ...choice, figure: records } : choice;
}

function adoptPage(page: Page, choices: Choice[], figures: Figures, proposed: Entries): AdoptedPage {
  const { file, source, isEmbedded } = page;
  const tables = liveTables(page, figures);
  const { placed, unplaced, history } = placeNumbers(page, choices, figures, tables);
  const edits: TextEdit[] = isEmbedded
    ? [...tables.map((table) => markedTable(table, page)), ...markedNumbers(placed, page)]
    : [...tables, ...placed].map(({ start, end, template }) => ({ start, end, text: template }));
  edits.sort((a, b) => a.start - b.start);

  const editedUpTo = (offset: number): string => {
    let [text, copiedUpTo] = ['', 0];
    for (const edit of edits.filter(({ end }) => end <= offset)) {
      text += source.slice(copiedUpTo, edit.start) + edit.text;
      copiedUpTo = edit.end;
    }
    return text + source.slice(copiedUpTo, offset);
  };
  const describe = ({ start, end }: Span): { text: string; line: number } => ({
    text: source.slice(start, end),
    line: editedUpTo(start).split('\n').length,
  });
  // A number in code stays as it is, but the build needs its figure to tell when it goes stale.
  const custom = usedFigures(proposed, [
    ...[...placed, ...unplaced.flatMap(({ figure }) => figure ?? [])].map(({ path }) => path),
    ...tables.flatMap(({ path, reads }) => reads.map((read) => [...path, '', ...read])),
  ]);
  const withDefinition = ({ template, path }: FigureMatch): string => {
    const needed = Object.entries(usedFigures(proposed, [path])).filter(([name]) => !Object.hasOwn(custom, name));
    const definition = stringify(Object.fromEntries(needed), { collectionStyle: 'flow', lineWidth: 0 }).trim();
    return needed.length > 0 ? `${template}, given \`custom: ${definition}\`` : template;
  };
  return {
    file,
    text: page.byteOrderMark + editedUpTo(source.length),
    placed: placed.map((span) => ({ ...describe(span), figure: span.template })),
    unplaced: unplaced.map((span) => ({
      ...describe(span),
      candidates: span.candidates.slice(0, 3).map(withDefinition),
    })),
    history: history.map(describe),
    tables: tables.map(({ path, typedColumns, ...span }) => ({
      line: describe(span).line,
      figure: figureName(path),
      typedColumns,
    })),
    custom,
    omit: isEmbedded ? [] : coveredBlocks(page, figures, tables, placed),
  };
}

/** Gives each typed table the figure that computes most of its columns. On a tie, a built-in figure comes first. */
function liveTables(page: Page, figures: Figures): LiveTable[] {
  return page.tables.flatMap((table) => {
    const candidates = rowFigures(figures).flatMap((figure) => liveTable(table, figure, page) ?? []);
    return candidates.sort((a, b) => b.reads.length - a.reads.length).slice(0, 1);
  });
}
