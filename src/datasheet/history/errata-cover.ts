import { increment } from '../../dataset/records/collector.ts';
import type { ErratumChange } from '../../dataset/storage/formats/errata.ts';
import { groupBy } from '../../dataset/text/order.ts';
import type { RecordChange, RecordVersion } from './record-versions.ts';

/** The records that are new since the base. */
export interface NewRecords {
  /** How many copies of each hash are new. */
  counts: Map<string, number>;
  /** The new records that have the id of a missing one. */
  successors: RecordVersion[];
}

/** Stands for a deletion where a hash is expected. */
const DELETED = '';

/**
 * Returns the missing records that the errata do not cover, each with the new record that has its id. A record is
 * covered if a chain of changes leads from it to a new record, or to a deletion where no new record has its id. Each
 * change and each new record covers one copy.
 */
export function notCoveredByErrata(
  gone: RecordVersion[],
  changes: ErratumChange[],
  gained: NewRecords,
): RecordChange[] {
  const steps = new Steps(changes);
  const unclaimed = new Map(gained.counts);
  const claim = (digest: string): boolean => {
    const isFree = (unclaimed.get(digest) ?? 0) > 0;
    if (isFree) increment(unclaimed, digest, -1);
    return isFree;
  };
  const notEdited = gone.filter(({ digest }) => !steps.useChain(digest, claim));

  const successors = groupBy(gained.successors, ({ id = '' }) => id);
  const claimSuccessor = ({ id }: RecordVersion): RecordVersion | undefined => {
    const candidates = (id !== undefined && successors.get(id)) || [];
    for (let next = candidates.pop(); next; next = candidates.pop()) if (claim(next.digest)) return next;
    return undefined;
  };
  return notEdited
    .map((before) => ({ before, after: claimSuccessor(before) }))
    .filter(({ before, after }) => after || !steps.useChain(before.digest, (end) => end === DELETED));
}

/** The changes that have not been used yet, as a graph of hashes. */
class Steps {
  readonly #counts = new Map<string, Map<string, number>>();

  constructor(changes: ErratumChange[]) {
    for (const { before, after } of changes) {
      const targets = this.#counts.get(before) ?? new Map<string, number>();
      this.#counts.set(before, targets);
      increment(targets, after ?? DELETED);
    }
  }

  /** Uses up the shortest chain from `start` to a hash that `accept` takes. Returns false if there is no such chain. */
  useChain(start: string, accept: (end: string) => boolean): boolean {
    const chains = new Map<string, [string, string][]>([[start, []]]);
    for (const [digest, chain] of chains) {
      for (const next of this.#counts.get(digest)?.keys() ?? []) {
        if (chains.has(next)) continue;
        const longer: typeof chain = [...chain, [digest, next]];
        if (accept(next)) {
          for (const [from, to] of longer) this.#use(from, to);
          return true;
        }
        chains.set(next, longer);
      }
    }
    return false;
  }

  #use(from: string, to: string): void {
    const targets = this.#counts.get(from);
    const left = (targets?.get(to) ?? 0) - 1;
    if (left > 0) targets?.set(to, left);
    else targets?.delete(to);
  }
}
