import type { Collector } from '../../../dataset/records/collector.ts';
import type { Duplicates } from '../../../dataset/records/duplicates.ts';
import { type KeyBatch, packKeys } from '../../../dataset/records/key-batch.ts';
import type { Entry } from '../../../dataset/records/record.ts';
import type { Position } from '../../../dataset/text/position.ts';
import { findRepeats } from './repeats.ts';

const BATCH_SIZE = 4096;

interface CollectedKeys {
  batches: KeyBatch[];
  /** The keys that have not been packed into a batch yet. They all come from one file. */
  pending: { id: string; fingerprint: string; position: Position }[];
}

/** Gathers every record's id and fingerprint in compact batches, and looks for duplicates among them at the end. */
export const duplicateCollector: Collector<CollectedKeys, Duplicates> = {
  start: () => ({ batches: [], pending: [] }),
  add,
  subscribe: (keys, feed) =>
    feed.keys(
      (batch) => keys.batches.push(batch),
      (entry, position) => add(keys, entry, position),
    ),
  merge: (a, b) => ({ batches: pack(a).concat(pack(b)), pending: [] }),
  finish: (keys) => findRepeats(pack(keys)),
};

function add(keys: CollectedKeys, { role: { id = '', fingerprint = '' } }: Entry, position: Position): void {
  if (id === '' && fingerprint === '') return;
  if (keys.pending.length === BATCH_SIZE || keys.pending[0]?.position.file !== position.file) pack(keys);
  keys.pending.push({ id, fingerprint, position });
}

/** Moves the pending keys into a new batch, and returns all the batches. */
function pack({ batches, pending }: CollectedKeys): KeyBatch[] {
  const records = pending.splice(0);
  if (records[0] === undefined) return batches;
  const positions = records.map(({ position }) => position);
  batches.push({
    file: records[0].position.file,
    lines: Uint32Array.from(positions, ({ line }) => line),
    items: positions.some(({ item }) => item) ? Uint32Array.from(positions, ({ item = 0 }) => item) : undefined,
    id: packKeys(records.map(({ id }) => id)),
    fingerprint: packKeys(records.map(({ fingerprint }) => fingerprint)),
  });
  return batches;
}
