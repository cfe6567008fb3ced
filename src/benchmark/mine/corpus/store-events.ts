import type { MiningEvent } from '../outcome.ts';
import type { Appended, NewRecord } from './corpus-appender.ts';
import { inBatches } from './in-batches.ts';

interface Store {
  append(records: NewRecord[]): Promise<Appended[]>;
  /** Mining stops once this many records have been kept or, in a dry run, this many candidates have been found. */
  limit: number;
}

/** Appends the records in a stream of events, and passes each event on once its record is safe. */
export async function* storeEvents(events: AsyncIterable<MiningEvent>, store: Store): AsyncIterable<MiningEvent> {
  let room = store.limit;
  for await (const batch of inBatches(events)) {
    while (batch.length > 0) {
      const last = batch.filter(counts)[room - 1];
      const stored = await storeBatch(batch.splice(0, last ? batch.indexOf(last) + 1 : batch.length), store);
      yield* stored;
      room -= stored.filter(counts).length;
      if (room === 0) return;
    }
  }
}

async function storeBatch(events: MiningEvent[], { append }: Store): Promise<MiningEvent[]> {
  const records = events.flatMap((event) =>
    'outcome' in event && event.record ? { record: event.record, project: event.project } : [],
  );
  const results = records.length > 0 ? await append(records) : [];
  return events.map((event) => {
    if (!('outcome' in event && event.record)) return event;
    const outcome = results.shift() ?? 'kept';
    return outcome === 'kept' ? event : { ...event, outcome, record: undefined };
  });
}

function counts(event: MiningEvent): boolean {
  return 'outcome' in event && (event.outcome === 'kept' || event.outcome === 'candidate');
}
