import type { CustomEntry } from '../../../dataset/config/custom-schema.ts';
import type { Dataset } from '../../../dataset/open.ts';
import type { Figures, PartFigures } from '../../../dataset/records/figures.ts';
import { computeFigures } from '../../figures/compute/compute-figures.ts';
import { MIN_COLUMN_CELLS } from '../../render/typed-numbers/match/columns.ts';
import { closestLabelsIn, labelsIn } from '../../render/typed-numbers/match/labels.ts';
import { nameWords, ownText, wordsOf } from '../../render/typed-numbers/match/words.ts';
import { cellText, rowFinder, type TypedTable } from '../../render/typed-numbers/tables.ts';
import { type FieldPath, freeKey, plainName, surveyFields } from '../field-paths.ts';
import { type FieldFigure, figuresOf, valuesOf } from './field-figures.ts';
import type { Page } from './page.ts';

type Entries = Record<string, CustomEntry>;

/** The role that each built-in table counts by, and a name for a custom figure with the same rows. */
const ROLE_TABLES = [
  ['byProject', 'perProject', 'role.project'],
  ['byLicense', 'perLicense', 'role.license'],
  ['byLanguage', 'perLanguage', 'role.language'],
  ['byGranularity', 'perGranularity', 'role.granularity'],
  ['bySplit', 'perSplit', 'split'],
] as const;

/** In a larger corpus, only the fields that the page mentions are tried, and no cell lists values. */
const MAX_RECORDS_TO_TRY_ALL = 50_000;
const MAX_FIELDS = 50;
const MAX_FILE_ROWS = 100;
/** The most figures that are tried in the rows of another, and the most values of a field that become a table's columns. */
const MAX_NESTED = 12;
const MAX_COLUMNS = 6;

/**
 * Proposes the custom figures that the pages' numbers and tables may be, and computes them as a build would. Returns
 * the figures with those among them.
 */
export async function withProposedFigures(
  pages: Page[],
  figures: Figures,
  dataset: Dataset,
): Promise<{ proposed: Entries; figures: Figures }> {
  if (dataset.isCorpusAbsent || pages.every(({ numbers, tables }) => numbers.length + tables.length === 0))
    return { proposed: {}, figures };
  const proposed = await proposeFigures(pages, figures, dataset);
  const config = { ...dataset.config, custom: { ...dataset.config.custom, ...proposed } };
  const computed = (await computeFigures({ ...dataset, config })).figures;
  const withCustom = (parts: Record<string, PartFigures>, from: Figures['splits']): Record<string, PartFigures> =>
    Object.fromEntries(
      Object.entries(parts).map(([name, part]) => [name, { ...part, custom: from?.[name]?.custom ?? {} }]),
    );
  const splits = figures.splits && withCustom(figures.splits, computed.splits);
  return { proposed, figures: { ...figures, custom: computed.custom, splits } };
}

async function proposeFigures(pages: Page[], figures: Figures, dataset: Dataset): Promise<Entries> {
  const numbers = pages.flatMap((page) => page.numbers).filter(({ kind }) => kind === 'number');
  const isNamedIn = (text: string, { name, labels }: FieldFigure): boolean =>
    labels
      ? labelsIn(text, { figure: name, allLabels: labels }).size > 0
      : wordsOf(text).includes(nameWords([name]).at(-1) ?? '');
  const ownTexts = [...new Set(numbers.map(ownText))];
  const sentences = numbers
    .map(({ label, before, after, heading }) => `${label}; ${before} ${after}; ${heading}`)
    .join('; ');
  const cellLabels = numbers.flatMap(({ label, column }) => (column === undefined ? [] : label));
  const hasTable = ({ name, labels }: FieldFigure): boolean => {
    if (!labels) return false;
    const rowOf = rowFinder(labels.map((value) => ({ value })));
    const namesRows = ({ rows }: TypedTable): boolean =>
      rows.filter(([label]) => rowOf(cellText(label))).length > Math.min(rows.length, labels.length) / 2;
    const named = cellLabels.map((text) => closestLabelsIn(text, { figure: name, allLabels: labels }));
    const namedAlone = new Set(named.flatMap((each) => (each.length === 1 ? each : [])));
    return (
      pages.some(({ tables }) => tables.some(namesRows)) ||
      namedAlone.size >= Math.max(MIN_COLUMN_CELLS, labels.length / 4)
    );
  };

  const isSmall = figures.records <= MAX_RECORDS_TO_TRY_ALL;
  const fields = commonest(await surveyFields(dataset));
  const paths = dataset.files.map(({ path }) => path);
  const ofRoles = ROLE_TABLES.flatMap(([table, name, by]): FieldFigure[] => {
    const labels = figures[table]?.map(({ value }) => value) ?? [];
    return labels.length > 1 ? [{ name, entry: { by }, labels }] : [];
  });
  const hasFileRows = paths.length > 1 && paths.length <= MAX_FILE_ROWS && paths.length < figures.records;
  const ofFiles = hasFileRows ? [{ name: 'byFile', entry: { by: 'file' }, labels: paths }] : [];
  const nameOf = ({ key, parent }: FieldPath): string =>
    plainName(parent && fields.filter((other) => other.key === key).length > 1 ? `${parent.key} ${key}` : key);
  const ofFields = fields.flatMap((field) => figuresOf(field, nameOf(field)));
  // Of two equal figures the first is taken, and a count of values should not bring rows that name them all.
  const all = [
    ...ofFields.filter(({ labels }) => !labels),
    ...ofRoles,
    ...ofFiles,
    ...ofFields.filter(({ labels }) => labels),
  ];
  const listed = isSmall ? fields.flatMap((field) => valuesOf(field, nameOf(field))) : [];

  // Figures in rows multiply the work, so each needs a number that names both it and a row, or a table of those rows.
  const nestedIn = (outer: FieldFigure): FieldFigure[] => {
    const isInTable = hasTable(outer);
    const texts = ownTexts.filter((text) => isNamedIn(text, outer));
    const isNamed = (inner: FieldFigure): boolean => isNamedIn(texts.join('; '), inner);
    const classifies = (outer.labels?.length ?? 0) * 2 <= figures.records;
    if (!isInTable) return classifies && texts.length > 0 ? all.filter(isNamed).slice(0, MAX_NESTED) : [];
    return [...all.filter((inner) => (inner.labels?.length ?? 0) <= MAX_COLUMNS || isNamed(inner)), ...listed];
  };
  const tried = all.filter((figure) => (isSmall && !figure.labels) || isNamedIn(sentences, figure) || hasTable(figure));
  return named(
    tried.map((figure) => (figure.labels ? withNested(figure, nestedIn(figure)) : figure)),
    dataset.config.custom,
  );
}

/** Where keys vary from record to record, as a request's parameters do, only the commonest are worth trying. */
function commonest(fields: FieldPath[]): FieldPath[] {
  const uses = ({ seen }: FieldPath): number => seen.scalars + seen.lists;
  const kept = new Set(fields.toSorted((a, b) => uses(b) - uses(a)).slice(0, MAX_FIELDS));
  return fields.filter((field) => kept.has(field) || !field.parent);
}

/** The rows of a list's items can hold only figures of those items, which need no `each` of their own. */
function withNested(outer: FieldFigure, nested: FieldFigure[]): FieldFigure {
  const { each, by } = outer.entry;
  const fitting = nested.flatMap(({ name, entry }): FieldFigure[] => {
    if (Object.values(entry).some((expression) => expression === by)) return [];
    if (each === undefined) return [{ name, entry }];
    const { each: itsList, ...rest } = entry;
    return itsList === each ? [{ name, entry: rest }] : [];
  });
  return { ...outer, entry: { ...outer.entry, custom: named(fitting, {}) } };
}

function named(figures: FieldFigure[], taken: Entries): Entries {
  const entries: Entries = {};
  for (const { name, entry } of figures) entries[freeKey(name, { ...taken, ...entries })] = entry;
  return entries;
}

/** Keeps, of the proposed figures, only what some of the `paths` read. */
export function usedFigures(proposed: Entries, paths: string[][]): Entries {
  const underCustom = paths.flatMap((path) =>
    path.includes('custom') ? [path.slice(path.indexOf('custom') + 1)] : [],
  );
  const used = Object.entries(proposed).flatMap(([name, { custom = {}, ...entry }]) => {
    const reads = underCustom.filter(([first]) => first === name);
    const nested = Object.entries(custom).filter(([key]) => reads.some(([, , inRow]) => inRow === key));
    return reads.length === 0
      ? []
      : [[name, nested.length > 0 ? { ...entry, custom: Object.fromEntries(nested) } : entry]];
  });
  return Object.fromEntries(used);
}
