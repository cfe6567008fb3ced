import type { PhrasingContent, RootContent } from 'mdast';
import type { Change } from '../../dataset/records/figures.ts';
import type { ChangedIds } from '../../dataset/storage/formats/errata-ids.ts';
import { counted, listed, withCommas } from '../../dataset/text/phrases.ts';
import { formatNumber } from '../figures/format-numbers.ts';
import { stringifyMarkdown } from '../render/markdown/document.ts';
import { code, commaSeparated, plain, text } from '../render/markdown/inline.ts';
import type { Column } from '../render/markdown/table.ts';
import { table } from '../render/markdown/table.ts';

interface RowChange {
  value: string;
  from: number;
  to: number;
}

/** How a dataset differs from an earlier state of it. */
export interface Comparison {
  ref: string;
  /** `added`, `edited` and `removed` are set only if the records of both states are available. */
  records: { from: number; to: number; added?: number; edited?: number; removed?: number };
  /** The ids behind those counts, apart from a takedown's. Null unless the records of both states are available. */
  ids: ChangedIds | null;
  /** The sets whose records have changed. A set is listed only if the records of both states are available. */
  sets: { name: string; records: Comparison['records']; ids: ChangedIds }[];
  projects: RowChange[];
  /** How many projects were taken down on request. */
  removedProjects: number;
  licenses: RowChange[];
  changes: Change[];
}

const MAX_ROWS = 100;
const NOT_COMPARED =
  'Only the figures were compared, since the records of one side are not here. Records may have changed.';
const FIGURE: Column<Change> = { title: 'Figure', cell: ({ figure }) => code(figure) };

const paragraph = (words: string): RootContent => ({ type: 'paragraph', children: [text(words)] });
const subheading = (children: PhrasingContent[]): RootContent => ({ type: 'heading', depth: 3, children });

/** Formats a comparison as Markdown, for release notes or a pull request. */
export function releaseNotes(comparison: Comparison): string {
  const { ref, records, ids, sets, projects, removedProjects, licenses, changes } = comparison;
  // Leave out the figures that the summary and the first two tables cover, and details of fields, splits and sets.
  const others = changes.filter(
    ({ figure }) =>
      !/^(records$|by(Project|License)\.|fields\..*\.records$|(splits|sets)\.[^.]+\.(?!records$))/.test(figure),
  );

  const nameColumn = (title: string): Column<RowChange> => ({
    title,
    cell: ({ value, from, to }) => [...plain(value), text(from === 0 ? ' (new)' : to === 0 ? ' (gone)' : '')],
  });

  const isSame = ids !== null && changedCounts(records).length + sets.length + changes.length + removedProjects === 0;
  const idLists = ids ? idParagraphs(ids) : [];
  const children: RootContent[] = [
    { type: 'heading', depth: 2, children: [text('Changes since '), ...code(ref)] },
    paragraph(isSame ? 'No record and no figure has changed.' : summaryOf(records)),
    ...(removedProjects > 0
      ? [paragraph(`${counted(removedProjects, 'project was', 'projects were')} removed on request.`)]
      : []),
    ...(ids ? [] : [paragraph(NOT_COMPARED)]),
    ...(idLists.length > 0 ? [subheading([text('Records')]), ...idLists] : []),
    ...sets.flatMap((set) => [
      subheading([text('The set '), ...code(set.name)]),
      paragraph(summaryOf(set.records)),
      ...idParagraphs(set.ids),
    ]),
    ...section('Projects', projects, nameColumn('Project')),
    ...section('Licences', licenses, nameColumn('Licence')),
    ...section('Figures', others, FIGURE),
  ];
  return stringifyMarkdown({ type: 'root', children }, true);
}

function changedCounts(records: Comparison['records']): string[] {
  return (['added', 'edited', 'removed'] as const).flatMap((verb) =>
    records[verb] ? `${withCommas(records[verb])} ${verb}` : [],
  );
}

function summaryOf(records: Comparison['records']): string {
  const { from, to } = records;
  const total = from === to ? `Still ${counted(to, 'record')}` : `From ${withCommas(from)} to ${counted(to, 'record')}`;
  const counts = changedCounts(records);
  return counts.length > 0 ? `${total}: ${listed(counts)}.` : `${total}.`;
}

function idParagraphs({ added, edited, removed }: ChangedIds): RootContent[] {
  const lists = Object.entries({ Added: added, Edited: edited, Removed: removed }).filter(
    ([, list]) => list.length > 0,
  );
  return lists.map(([verb, list]): RootContent => {
    const more = list.length > MAX_ROWS ? ` and ${withCommas(list.length - MAX_ROWS)} more` : '';
    const shown = commaSeparated(list.slice(0, MAX_ROWS).map(code));
    return { type: 'paragraph', children: [text(`${verb}: `), ...shown, text(`${more}.`)] };
  });
}

function cellOf(value: Change['from']): PhrasingContent[] {
  return typeof value === 'number' && !Number.isInteger(value)
    ? [text(formatNumber(value, 2))]
    : plain(String(value ?? '—'));
}

/** Formats the figures that have changed since the last build as a Markdown table. */
export function movedFigures(changes: Change[]): string {
  return stringifyMarkdown({ type: 'root', children: section('Figures that moved', changes, FIGURE) }, true);
}

function section<Row extends Pick<Change, 'from' | 'to'>>(
  title: string,
  rows: Row[],
  first: Column<Row>,
): RootContent[] {
  const valueColumn = (heading: string, key: 'from' | 'to'): Column<Row> => ({
    title: heading,
    isNumber: true,
    cell: (row) => cellOf(row[key]),
  });
  if (rows.length === 0) return [];
  return [
    subheading([text(title)]),
    table(rows.slice(0, MAX_ROWS), [first, valueColumn('Before', 'from'), valueColumn('Now', 'to')]),
    ...(rows.length > MAX_ROWS ? [paragraph(`And ${withCommas(rows.length - MAX_ROWS)} more.`)] : []),
  ];
}
