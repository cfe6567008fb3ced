import type { Config } from '../../../dataset/config/config.ts';
import { type Collector, increment, mergeCounts, optional, readingOnly } from '../../../dataset/records/collector.ts';
import type { Caveat, Flag } from '../../../dataset/records/evidence.ts';
import {
  CAVEAT_FORMAT,
  caveatFor,
  EVIDENCE_ROLES,
  isFlagged,
  recordDigests,
} from '../../../dataset/records/evidence.ts';
import type { Caveats } from '../../../dataset/records/figures.ts';
import { hasWeakTests } from '../../../dataset/records/mutants.ts';
import type { Entry, Fields } from '../../../dataset/records/record.ts';
import { isFields, mapValues } from '../../../dataset/records/record.ts';
import type { DefinitionContext, FigureDefinition } from '../figure.ts';
import { defineFigure } from '../figure.ts';
import type { RowCounts } from '../rows.ts';
import { portion, sum, toRows, withDistinctRecords } from '../rows.ts';
import { restoreByShape, storeByShape } from '../storage.ts';
import { mutantsOf, survivorsOf } from './mutants.ts';

/** The buckets for the number of files that a fix changed. Each is its upper limit and its label. */
const SIZE_BUCKETS = [
  [1, '1 or none'],
  [2, '2'],
  [5, '3 to 5'],
  [10, '6 to 10'],
  [30, '11 to 30'],
  [Infinity, '31 or more'],
] as const;

const GROUPS = ['year', 'flagged', 'flag', 'size', 'upstream', 'check'] as const;

/** The audited records in each row of each group. `flagged` is by year, and `check` says what the audit looked for. */
type CaveatCounts = Record<(typeof GROUPS)[number], RowCounts>;

const UNKNOWN_SIZE = 'Not known';

export const SIZE_ORDER: readonly string[] = [...SIZE_BUCKETS.map(([, label]) => label), UNKNOWN_SIZE];

/** The figures about the results of `audit`. They come from caveats.jsonl, and are null until that file exists. */
export const caveatsFigure = defineFigure({
  collector: (config) =>
    optional(
      config.evidence?.caveats !== undefined &&
        readingOnly({ roles: [...EVIDENCE_ROLES, 'date'] }, caveatCollector(config)),
    ),
  compute: (counts, { records }) => (counts ? caveatFigures(counts, records) : null),
  define: defineCaveats,
  storage: {
    // A count is left out where it has the value that holds for the files of releases that did not have it.
    store(caveats) {
      if (!caveats) return null;
      const implied = impliedCounts(caveats.audited);
      const kept = Object.entries(caveats).filter(([name, part]) => part !== implied[name]);
      return mapValues(Object.fromEntries(kept), storeByShape);
    },
    restore(stored) {
      if (!isFields(stored)) return null;
      const audited = Number(stored.audited ?? 0);
      const implied = Object.entries(impliedCounts(audited)).map(([name, count]) => [name, stored[name] ?? count]);
      const parts: Fields = { ...stored, ...Object.fromEntries(implied) };
      return mapValues(parts, (part) => restoreByShape(part, audited)) as unknown as Caveats;
    },
  },
  forTables(caveats) {
    // `flagged` leaves out the records whose only flag is `shipped`.
    const withFlag = caveats?.byFlag.some(({ value }) => value === 'shipped') ? null : caveats?.flagged;
    return caveats && { ...caveats, byFlag: withDistinctRecords(caveats.byFlag, withFlag) };
  },
});

/**
 * Returns a record's audit result, with any flag that its mutants add. Undefined if it has none, it has lapsed, or
 * `audit.maxFiles` has changed.
 */
export function caveatOf(config: Config, entry: Entry): Caveat | undefined {
  const caveat = caveatFor(config.evidence, recordDigests(entry), entry.role);
  if (caveat?.maxFiles !== config.audit.maxFiles) return undefined;
  const added = mutantFlags(config, entry);
  return added.length === 0 ? caveat : { ...caveat, flags: [...caveat.flags, ...added] };
}

/** Lists a record's flags. One that is not audited may still have `weak-tests`. */
export function flagsOf(config: Config, entry: Entry): Flag[] {
  return caveatOf(config, entry)?.flags ?? mutantFlags(config, entry);
}

function mutantFlags(config: Config, entry: Entry): Flag[] {
  return hasWeakTests(mutantsOf(config, entry)) ? ['weak-tests'] : [];
}

function impliedCounts(audited: number): Record<string, number> {
  return { uncheckedForReverts: audited, statementsChecked: 0 };
}

function isUncheckedForReverts({ format }: Caveat): boolean {
  return format !== CAVEAT_FORMAT;
}

function sizeLabel(files: number | null): string {
  return SIZE_BUCKETS.find(([maxFiles]) => files !== null && files <= maxFiles)?.[1] ?? UNKNOWN_SIZE;
}

function yearOf({ role }: Entry): string {
  return role.date?.slice(0, 4) ?? 'Undated';
}

function caveatCollector(config: Config): Collector<CaveatCounts, CaveatCounts> {
  return {
    start: () => Object.fromEntries(GROUPS.map((group) => [group, new Map()])) as CaveatCounts,
    add(counts, entry) {
      const caveat = caveatOf(config, entry);
      if (!caveat) return;
      increment(counts.year, yearOf(entry));
      if (isFlagged(caveat)) increment(counts.flagged, yearOf(entry));
      for (const flag of caveat.flags) increment(counts.flag, flag);
      increment(counts.size, sizeLabel(caveat.filesChanged));
      if (caveat.upstream !== null) increment(counts.upstream, `${caveat.project} at ${caveat.upstream}`);
      if (isUncheckedForReverts(caveat)) increment(counts.check, 'noReverts');
      if (caveat.evidence) increment(counts.check, 'statement');
    },
    merge(a, b) {
      for (const group of GROUPS) mergeCounts(a[group], b[group]);
      return a;
    },
    finish: (counts) => counts,
  };
}

function caveatFigures(counts: CaveatCounts, total: number): Caveats {
  const { year: byYear, flagged: flaggedByYear } = counts;
  const audited = sum([...byYear.values()]);
  const flagged = sum([...flaggedByYear.values()]);
  return {
    audited,
    unaudited: total - audited,
    flagged,
    clean: audited - flagged,
    byFlag: toRows(counts.flag, audited),
    bySize: toRows(counts.size, audited),
    byYear: toRows(byYear, audited).map((row) => ({
      ...row,
      flagged: portion(flaggedByYear.get(row.value) ?? 0, row.records),
    })),
    byUpstream: toRows(counts.upstream, audited),
    uncheckedForReverts: counts.check.get('noReverts') ?? 0,
    statementsChecked: counts.check.get('statement') ?? 0,
  };
}

function defineCaveats([part = 'audited', row, column]: string[], { config }: DefinitionContext): FigureDefinition {
  if (part === 'unaudited')
    return {
      text: 'The records that `audit` has not looked at as they are now.',
      covers: (entry) => !caveatOf(config, entry),
    };
  const isInRow = (value: string): boolean => row === undefined || value === row;
  const parts: Record<string, [wording: string, covers: (caveat: Caveat, entry: Entry) => boolean]> = {
    flagged: [' with any flag but `shipped`', isFlagged],
    clean: [' with no flag but `shipped`', (caveat) => !isFlagged(caveat)],
    uncheckedForReverts: [', in a release that did not look for reverts', isUncheckedForReverts],
    statementsChecked: [', and whose statement it checked', ({ evidence }) => evidence !== undefined],
    byFlag: [', by flag', ({ flags }) => flags.some(isInRow)],
    bySize: [
      ', by how many files their commits or patch changed',
      ({ filesChanged }) => isInRow(sizeLabel(filesChanged)),
    ],
    byYear: [', by year', (caveat, entry) => isInRow(yearOf(entry)) && (column !== 'flagged' || isFlagged(caveat))],
    byUpstream: [
      ', by the upstream commit that was looked at',
      ({ project, upstream }) => isInRow(`${project} at ${upstream}`),
    ],
  };
  const [wording, covers] = parts[part] ?? ['', () => true];
  return {
    text: `The records that \`audit\` has looked at as they are now${wording}.`,
    survivors: row === 'weak-tests' ? (entry) => survivorsOf(config, entry) : undefined,
    covers(entry) {
      const caveat = caveatOf(config, entry);
      return caveat !== undefined && covers(caveat, entry);
    },
  };
}
