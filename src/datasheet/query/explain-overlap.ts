import type { Config } from '../../dataset/config/config.ts';
import { maskAddresses } from '../../dataset/text/addresses.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { quoted } from '../../dataset/text/phrases.ts';
import type { Position } from '../../dataset/text/position.ts';
import type { ComparedRecord } from '../figures/overlap/compared-record.ts';
import type { OverlapResults } from '../figures/overlap/comparisons.ts';
import type { RecordMatch } from '../figures/overlap/match.ts';

type ListedRecord = Position & { id: string | null };

/** A record of the other corpus, and what shows that it is one of ours. */
export type OtherRecord = ListedRecord & Pick<RecordMatch, 'by'>;

/** Defines `overlap.NAME`, and pairs each record behind it with the other corpus's. */
export function explainOverlap(
  config: Config,
  comparisons: OverlapResults,
  name: string,
): { text: string; records: (ListedRecord & { other: OtherRecord })[] } {
  const pairs = comparisons.pairs.get(name);
  if (!pairs) {
    const message = `The pairs of records cannot be listed without ${quoted(name)}. Download it, and run this again.`;
    throw new DatasheetError('bad-input', message, config.placeOf('compare', name));
  }
  return {
    text: `The records that ${quoted(name)} has too: by id, by the same change to the same project, or by the same patch apart from whitespace and line numbers. \`projects\` lists every project that both have.`,
    records: pairs.map(([ours, { record, by }]) => ({ ...listed(ours), other: { ...listed(record), by } })),
  };
}

function listed({ id, position }: ComparedRecord): ListedRecord {
  return { id: id === undefined ? null : maskAddresses(id), ...position };
}
