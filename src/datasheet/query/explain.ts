import { type Corpus, countRecords } from '../../dataset/count/count-records.ts';
import { type Dataset, openDataset, requireRecords } from '../../dataset/open.ts';
import { collectItems } from '../../dataset/records/collector.ts';
import type { Mutant } from '../../dataset/records/evidence.ts';
import { type Figures, figureName, figurePath, type PartFigures } from '../../dataset/records/figures.ts';
import { describeFilter } from '../../dataset/records/record-filter.ts';
import type { FiguresOptions } from '../../dataset/report/api.ts';
import { maskAddresses } from '../../dataset/text/addresses.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { withCommas } from '../../dataset/text/phrases.ts';
import type { Position } from '../../dataset/text/position.ts';
import { withFilter } from '../figures/compute/filter.ts';
import { withSubsetRows } from '../figures/compute/subset.ts';
import { defineCustom } from '../figures/custom/definition.ts';
import type { DefinitionContext, FigureDefinition } from '../figures/figure.ts';
import { LookupError, lookUp } from '../figures/lookup.ts';
import { FIGURE_ENTRIES } from '../figures/table.ts';
import { explainOverlap, type OtherRecord } from './explain-overlap.ts';
import { computeMatching } from './figures.ts';
import type { FilterOptions } from './read-filter.ts';

type Survivor = Pick<Mutant, 'kind' | 'diff'>;

interface Explanation {
  figure: string;
  value: unknown;
  definition: string;
  /**
   * The records behind the figure. For a figure about email addresses, `fields` names the fields that contain one. For
   * an overlap, `other` is the record of the other corpus. For a figure about mutants, `survivors` are those that no test kills.
   */
  records: (Position & { id: string | null; fields?: string[]; other?: OtherRecord; survivors?: Survivor[] })[];
}

/** The records that a figure describes: the whole corpus, or one split, set or release. */
interface Subject {
  corpus: Corpus;
  figures: PartFigures;
  /** The figure's path within `figures`. */
  path: string[];
  /** Words to follow "records" in the explanation, such as " of the split train". Empty for the whole corpus. */
  scopePhrase: string;
}

/** The `explain` command: returns a figure's value, its definition and the records behind it. */
export async function explain(name: string, options: FiguresOptions & FilterOptions = {}): Promise<Explanation> {
  const opened = requireRecords(await openDataset(options), '`explain`');
  const { dataset, figures, sets, comparisons, filter, hasAuthored } = await computeMatching(opened, options);
  const path = figurePath(name);
  if (filter && path[0] === 'releases')
    throw new DatasheetError('bad-usage', 'A release keeps no records to choose from. Leave out the filter.');
  const value = valueAt(figures, path);
  const subject = subjectOf(dataset, figures, path);
  const explained = (definition: Omit<FigureDefinition, 'covers'>): Omit<Explanation, 'records'> => {
    const { text, isOfCoveredOnly } = definition;
    const whole = isOfCoveredOnly
      ? 'the records that it picks'
      : `all ${withCommas(subject.figures.records)} records${subject.scopePhrase}`;
    const denominator =
      value === null ? 'It has no value here.' : `The denominator of a share is ${definition.denominator ?? whole}.`;
    const restriction = filter ? ` Only the records ${describeFilter(filter, hasAuthored)} are counted.` : '';
    return { figure: figureName(path), value, definition: `${text}${restriction} ${denominator}` };
  };
  if (path[0] === 'overlap' && path[1] !== undefined) {
    const { records, ...definition } = explainOverlap(dataset.config, comparisons, path[1]);
    return { ...explained(definition), records };
  }

  const subsetRows = path[0] === 'sets' ? sets.get(path[1] ?? '')?.subsetRows : undefined;
  // A subset that lacks some columns is counted from the corpus's records, but its duplicates are its own rows'.
  const collect: DefinitionContext['collect'] = async (unfiltered) => {
    const collector = await withFilter(unfiltered, dataset.config, { filter, isSet: path[0] === 'sets' });
    return subsetRows && subject.path[0] !== 'duplicates'
      ? (await countRecords(dataset, withSubsetRows(subsetRows, collector))).result
      : (await countRecords(subject.corpus, collector)).result;
  };
  const { covers, ...definition } = await define(subject, collect);

  const recordsBehind = collectItems((entry, position) => {
    const covered = covers(entry, position);
    const id = entry.role.id === undefined ? null : maskAddresses(entry.role.id);
    const survivors = covered === true && definition.survivors?.(entry).map(({ kind, diff }) => ({ kind, diff }));
    if (typeof covered === 'boolean') return covered ? { id, ...position, ...(survivors && { survivors }) } : undefined;
    return covered.length > 0 ? { id, ...position, fields: covered.map(maskAddresses) } : undefined;
  });
  return { ...explained(definition), records: await collect(recordsBehind) };
}

function subjectOf(dataset: Dataset, figures: Figures, path: string[]): Subject {
  const [group, name, ...rest] = path;
  if ((group !== 'splits' && group !== 'sets' && group !== 'releases') || name === undefined)
    return { corpus: dataset, figures, path, scopePhrase: '' };
  const files = {
    splits: dataset.files.filter(({ split }) => split === name),
    sets: dataset.sets.filter(({ set }) => set === name),
    releases: [],
  }[group];
  const scopePhrase = ` of the ${group.slice(0, -1)} ${name}${group === 'releases' ? ', which keeps its figures but not its records' : ''}`;
  return {
    corpus: { ...dataset, files },
    figures: lookUp(figures, [group, name], false) as PartFigures,
    path: rest,
    scopePhrase,
  };
}

async function define(
  { corpus, figures, path: [name = 'records', ...rest] }: Subject,
  collect: DefinitionContext['collect'],
): Promise<FigureDefinition> {
  const { config } = corpus;
  if (name === 'custom') return defineCustom(config, rest, figures.custom);
  if (name === 'overlap') return { text: 'The records shared with each corpus under `compare`.', covers: () => false };
  const figure = FIGURE_ENTRIES.find(([each]) => each === name)?.[1];
  if (!figure) return { text: `Every figure again, for each of the ${name}.`, covers: () => false };
  return figure.define(rest, { config, figures, collect });
}

function valueAt(figures: Figures, path: string[]): unknown {
  try {
    return lookUp(figures, path, false);
  } catch (error) {
    if (!(error instanceof LookupError)) throw error;
    throw new DatasheetError('bad-usage', `${error.message} \`datasheet figures\` shows them all.`);
  }
}
