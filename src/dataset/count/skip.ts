import { type Collector, subscribe } from '../records/collector.ts';
import type { Entry, Role } from '../records/record.ts';
import { NotConvertible } from './scanner/block.ts';

/** Chooses records to ignore, as if they were not in the corpus. */
export interface Skip {
  /** The roles that `test` reads. */
  roles: readonly Role[];
  test(entry: Entry): boolean;
}

/**
 * Makes a collector give up at the first record that must be skipped, so that the plain reader counts that file. The
 * scanner cannot take a record out of its groups, but most files have none to skip.
 */
export function untilSkipped<State>(
  { roles, test }: Skip,
  collector: Collector<State, unknown>,
): Collector<State, unknown> {
  const refuseSkipped = (entry: Entry): false => {
    if (test(entry)) throw new NotConvertible();
    return false;
  };
  return {
    ...collector,
    add(state, entry, position) {
      refuseSkipped(entry);
      collector.add(state, entry, position);
    },
    subscribe(state, feed) {
      feed.matching(roles, refuseSkipped, () => {});
      subscribe(collector, state, feed);
    },
  };
}
