import type { Collector } from '../../model/collector.ts';
import type { Duplicates } from '../../model/duplicates.ts';
import { type KeyBatch, packKeys } from '../../model/key-batch.ts';
import type { Position } from '../../model/position.ts';
import type { Entry } from '../../model/record.ts';
import { findRepeats } from './repeats.ts';

const RUN_LENGTH = 4096;

export interface Keys {
  runs: KeyBatch[];
  /** Records of one file that wait to be packed. */
  loose: { id: string; fingerprint: string; position: Position }[];
}

export const duplicateCollector: Collector<Keys, Duplicates> = {
  start: () => ({ runs: [], loose: [] }),
  add,
  subscribe: (keys, feed) =>
    feed.keys(
      (run) => keys.runs.push(run),
      (entry, position) => add(keys, entry, position),
    ),
  merge: (a, b) => ({ runs: pack(a).concat(pack(b)), loose: [] }),
  finish: (keys) => findRepeats(pack(keys)),
};

function add(keys: Keys, { role: { id = '', fingerprint = '' } }: Entry, position: Position): void {
  if (id === '' && fingerprint === '') return;
  if (keys.loose.length === RUN_LENGTH || keys.loose[0]?.position.file !== position.file) pack(keys);
  keys.loose.push({ id, fingerprint, position });
}

function pack({ runs, loose }: Keys): KeyBatch[] {
  const records = loose.splice(0);
  if (records[0] === undefined) return runs;
  const positions = records.map(({ position }) => position);
  runs.push({
    file: records[0].position.file,
    lines: Uint32Array.from(positions, ({ line }) => line),
    items: positions.some(({ item }) => item) ? Uint32Array.from(positions, ({ item = 0 }) => item) : undefined,
    id: packKeys(records.map(({ id }) => id)),
    fingerprint: packKeys(records.map(({ fingerprint }) => fingerprint)),
  });
  return runs;
}
