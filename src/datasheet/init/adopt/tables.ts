import type { CustomEntry } from '../../../dataset/config/custom-schema.ts';
import type { Dataset } from '../../../dataset/open.ts';
import type { Figures } from '../../../dataset/records/figures.ts';
import { DatasheetError } from '../../../dataset/text/failure.ts';
import { computeFigures } from '../../figures/compute/compute-figures.ts';
import { contains } from '../../render/typed-numbers/statements.ts';
import { rowFigures, type TypedTable, typedTables } from '../../render/typed-numbers/tables.ts';
import { sampleRecords, valuesByColumn } from '../sample.ts';
import { proposeFigure, usedFigures } from './custom-figures.ts';
import { type LiveTable, liveTable } from './live-table.ts';
import type { Page } from './numbers.ts';

export interface AdoptedTables {
  tables: LiveTable[];
  /** The custom figures that the tables need, and that the config does not have yet. */
  custom: Record<string, CustomEntry>;
}

/**
 * Makes a live table for each typed table of rows. Where the figures leave a table or a column unexplained, the corpus
 * is read once more, to try custom figures for it.
 */
export async function adoptTables(page: Page, figures: Figures, open: () => Promise<Dataset>): Promise<AdoptedTables> {
  const typed = typedTables(page.root).filter((table) => !page.markers.some(({ start }) => contains(table, start)));
  const matchAll = (using: Figures): LiveTable[] => typed.flatMap((table) => bestTable(table, using, page) ?? []);
  const unexplained = typed.filter((table) => bestTable(table, figures, page)?.typedColumns.length !== 0);
  const tried = unexplained.length > 0 ? await tryCustomFigures(unexplained, figures, open) : undefined;
  const tables = matchAll({ ...figures, custom: { ...figures.custom, ...tried?.figures } });
  return { tables, custom: usedFigures(tried?.proposed ?? {}, tables) };
}

/** Picks the figure that computes the most columns. On a tie, a built-in figure comes before a custom one. */
function bestTable(table: TypedTable, figures: Figures, page: Page): LiveTable | undefined {
  const candidates = rowFigures(figures).flatMap((figure) => liveTable(table, figure, page) ?? []);
  return candidates.sort((a, b) => b.reads.length - a.reads.length)[0];
}

async function tryCustomFigures(
  tables: TypedTable[],
  figures: Figures,
  open: () => Promise<Dataset>,
): Promise<{ proposed: AdoptedTables['custom']; figures: Figures['custom'] } | undefined> {
  try {
    const dataset = await open();
    if (dataset.isCorpusAbsent) return undefined;
    const sample = valuesByColumn(await sampleRecords(dataset.source, dataset.files, dataset.config));
    const proposed = Object.assign({}, ...tables.map((table) => proposeFigure(table, figures, sample)));
    if (Object.keys(proposed).length === 0) return undefined;
    const computed = await computeFigures({ ...dataset, config: { ...dataset.config, custom: proposed } });
    return { proposed, figures: computed.figures.custom };
  } catch (error) {
    // A proposal is a guess from a sample, and a later record may not fit it. The tables then keep their typed columns.
    if (error instanceof DatasheetError) return undefined;
    throw error;
  }
}
