import { countRecords } from '../../dataset/count/count-records.ts';
import type { Dataset } from '../../dataset/open.ts';
import { bareId } from '../../dataset/records/bare-id.ts';
import { collectItems } from '../../dataset/records/collector.ts';
import { isFlagged, recordDigests } from '../../dataset/records/evidence.ts';
import { projectKey } from '../../dataset/records/project.ts';
import type { Entry } from '../../dataset/records/record.ts';
import { isWithinDates, type RecordFilter } from '../../dataset/records/record-filter.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { distinct, groupBy } from '../../dataset/text/order.ts';
import { counted, listed, quoted } from '../../dataset/text/phrases.ts';
import { caveatOf, compileWhere, flagsOf } from '../../datasheet/for-benchmark.ts';
import { hasTests } from '../audit/cited.ts';
import { groupsOf } from './groups.ts';
import { type Label, labelOf } from './label.ts';
import type { Results } from './read-results.ts';
import type { Runs } from './repeats.ts';
import type { RecordResult } from './result-table.ts';
import { splitReader } from './splits.ts';
import type { Systems } from './systems.ts';

export interface ScoredRecord {
  runs: Runs;
  /** The results of the system that `--against` gives. */
  otherRuns: Runs;
  /** What a list of paths or projects is scored against: one label, or several for a ticket that projects share. */
  labels: Label[];
  /** The ids by which a result may name the record. The first is its whole id. */
  ids: string[];
  project: string | undefined;
  module: string | undefined;
  split: string;
  /** Whether the record meets `--where`. */
  isWanted: boolean;
  isAudited: boolean;
  /** Whether it has no flag. Where the corpus has been audited, the record must have been too. */
  isClean: boolean;
  hasTests: boolean;
  isSince: boolean;
  hasAuthored: boolean;
  /** The reports that were made when the record was different. */
  staleIn: string[];
  groups: string[];
}

/** Gives every record of the corpus its results. Throws if a record has changed since its answer was graded. */
export async function matchResults(
  dataset: Dataset,
  { runs, otherRuns, lists }: Systems,
  filter: RecordFilter,
  { by, asOf }: { by?: string; asOf?: string },
): Promise<ScoredRecord[]> {
  const { config } = dataset;
  const everyRun = [...runs, ...otherRuns];
  const splitOf = splitReader(dataset.files);
  const isWanted = filter.where === undefined ? () => true : await compileWhere(config, filter.where, false);
  const collector = collectItems((entry, position): ScoredRecord => {
    const { id, project, module } = entry.role;
    const caveat = config.evidence?.caveats && caveatOf(config, entry);
    const label = lists && labelOf(entry, caveat, lists, asOf);
    const ids = [...new Set([id, bareId(entry), label?.ticket])].filter((each) => each !== undefined);
    const split = splitOf(entry, position);
    return {
      runs: runs.map((run) => resultFor(ids, run)),
      otherRuns: otherRuns.map((run) => resultFor(ids, run)),
      labels: label ? [label] : [],
      ids,
      project: project && projectKey(project),
      module,
      split,
      isWanted: isWanted(entry, position),
      isAudited: caveat !== undefined,
      isClean: caveat ? !isFlagged(caveat) : !config.evidence?.caveats && flagsOf(config, entry).length === 0,
      hasTests: hasTests(entry),
      isSince: isWithinDates(entry.role, filter),
      hasAuthored: entry.role.authored !== undefined,
      staleIn: everyRun.filter((run) => hasChanged(entry, resultFor(ids, run), run)).map(({ file }) => file),
      groups: groupsOf(by, entry, split),
    };
  });
  const records = (await countRecords(dataset, collector)).result;

  for (const { file } of everyRun) {
    const changed = distinct(
      records.flatMap(({ staleIn, ids: [id = ''] }) => (staleIn.includes(file) ? quoted(id) : [])),
    );
    if (changed.length === 0) continue;
    const message = `${counted(changed.length, 'record has', 'records have')} changed since this report was made: ${listed(changed, { limit: 5 })}. Run \`grade\` again, or score in a checkout of the version that was graded.`;
    throw new DatasheetError('bad-input', message, { file });
  }
  return records;
}

function resultFor(ids: string[], { byId }: Results): RecordResult | undefined {
  const [result, other] = ids.flatMap((id) => byId.get(id) ?? []);
  if (!result || !other) return result;
  const message = `${quoted(other.id)} may be the same record as ${quoted(result.id)}. Give each result's project.`;
  throw new DatasheetError('bad-input', message, other.position);
}

function hasChanged(entry: Entry, result: RecordResult | undefined, { graded }: Results): boolean {
  const then = result && graded.get(result.id);
  if (!then) return false;
  const now = recordDigests(entry);
  return !then.some(({ digest, patchDigest }) => digest === now.digest && patchDigest === now.patchDigest);
}

/** Throws if one result would stand for records of different projects, as where each project counts from 1. */
export function requireOneProjectForEach(records: ScoredRecord[]): void {
  const named = records.flatMap(({ runs, otherRuns, project, ids }) =>
    [...runs, ...otherRuns].flatMap((result) =>
      result?.isSolved !== undefined || result?.isSkipped ? { id: result.id, project, ids } : [],
    ),
  );
  for (const [id, same] of groupBy(named, ({ id }) => id)) {
    if (same.every(({ project }) => project === same[0].project)) continue;
    const remedy =
      same[0].ids[0] === id
        ? 'make the ids unique in datasheet.yaml, as in `roles: { id: { from: [repo, id] } }`'
        : `give each result's project, as in ${quoted(same[0].ids[0] ?? '')}`;
    const message = `Several projects have a record ${quoted(id)}, so its result could be for any. Choose one project with \`--where\`; or ${remedy}.`;
    throw new DatasheetError('bad-input', message);
  }
}
