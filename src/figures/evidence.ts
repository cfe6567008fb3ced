import type { Config } from '../config/config.ts';
import { type Collector, combine, mapResult, optional, valueCounter } from '../model/collector.ts';
import { type Caveat, isFlagged } from '../model/evidence.ts';
import type { PartFigures } from '../model/figures.ts';
import type { Entry } from '../model/record.ts';
import { valueDigest } from '../model/record-digest.ts';
import { type Counts, portion, toRows } from './rows.ts';

/** The usual sizes of a change, by the most files in each. */
const SIZES = [
  [1, '1 or none'],
  [2, '2'],
  [5, '3 to 5'],
  [10, '6 to 10'],
  [30, '11 to 30'],
  [Infinity, '31 or more'],
] as const;

export const SIZE_ORDER: readonly string[] = SIZES.map(([, label]) => label);

/** A record's caveat, unless the record or the threshold has changed since the audit. */
export function caveatOf({ evidence, audit }: Config, { fields }: Entry): Caveat | undefined {
  const caveat = evidence?.caveats?.get(valueDigest(fields));
  return caveat?.maxFiles === audit.maxFiles ? caveat : undefined;
}

export function sizeLabel(files: number): string {
  return SIZES.find(([most]) => files <= most)?.[1] ?? '';
}

/** Counts under keys of the form GROUP\0VALUE. */
function tagCounter(tagsOf: (entry: Entry) => string[]): Collector<Counts, (group: string) => Counts> {
  return mapResult(
    valueCounter((entry) => ['all\0', ...tagsOf(entry)]),
    (counts) => (group) =>
      new Map(
        [...counts].flatMap(([tag, count]) =>
          tag.startsWith(`${group}\0`) ? [[tag.slice(group.length + 1), count] as const] : [],
        ),
      ),
  );
}

const sum = (counts: Counts): number => [...counts.values()].reduce((a, b) => a + b, 0);

/** The figures that come from `audit` and `verify --record`. They read only the two files. */
export function evidenceCollector(config: Config): Collector<unknown, Pick<PartFigures, 'caveats' | 'verdicts'>> {
  const caveats = tagCounter((entry) => {
    const caveat = caveatOf(config, entry);
    if (!caveat) return [];
    const year = entry.role.date?.slice(0, 4) ?? 'Undated';
    return [
      `year\0${year}`,
      ...caveat.flags.map((flag) => `flag\0${flag}`),
      ...(isFlagged(caveat) ? [`flagged\0${year}`] : []),
      ...(caveat.filesChanged === null ? [] : [`size\0${sizeLabel(caveat.filesChanged)}`]),
      ...(caveat.upstream === null ? [] : [`upstream\0${caveat.project} at ${caveat.upstream}`]),
    ];
  });
  const verdicts = tagCounter(({ fields }) =>
    [config.evidence?.verdicts?.get(valueDigest(fields)) ?? []].flat().map(({ verdict }) => `verdict\0${verdict}`),
  );
  const both = combine({
    caveats: optional(Boolean(config.evidence?.caveats) && caveats),
    verdicts: optional(Boolean(config.evidence?.verdicts) && verdicts),
  });

  return mapResult(both, ({ caveats: group, verdicts: results }) => {
    const given = results?.('verdict');
    const count = (verdict: string): number => given?.get(verdict) ?? 0;
    return {
      caveats: group ? caveatFigures(group) : null,
      verdicts: given
        ? { verified: sum(given), passed: count('PASS'), failed: count('FAIL'), skipped: count('SKIP') }
        : null,
    };
  });
}

function caveatFigures(group: (name: string) => Counts): PartFigures['caveats'] {
  const [total, audited, flagged] = [sum(group('all')), sum(group('year')), group('flagged')];
  return {
    audited,
    unaudited: total - audited,
    flagged: sum(flagged),
    clean: audited - sum(flagged),
    byFlag: toRows(group('flag'), total),
    bySize: toRows(group('size'), total),
    byYear: toRows(group('year'), total).map((row) => ({
      ...row,
      flagged: portion(flagged.get(row.value) ?? 0, row.records),
    })),
    byUpstream: toRows(group('upstream'), total),
  };
}
