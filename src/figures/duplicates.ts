import type { Collector } from '../model/collector.ts';
import { byPosition, type Position } from '../model/position.ts';

const KEYS = ['id', 'fingerprint'] as const;

/** Consecutive records of one file, as columns. */
export interface Run {
  file: string;
  lines: number[];
  /** By index, for the records that share a line. */
  items: Map<number, number>;
  id: (string | undefined)[];
  fingerprint: (string | undefined)[];
}

export interface Repeat {
  position: Position;
  first: Position;
  key: (typeof KEYS)[number];
  value: string;
}

export interface Duplicates {
  /** `null` when no record has an id or a fingerprint. */
  count: number | null;
  repeats: Repeat[];
}

export const duplicateCollector: Collector<Run[], Duplicates> = {
  start: () => [],
  add(runs, { role: { id, fingerprint } }, { file, line, item }) {
    if (id === undefined && fingerprint === undefined) return;
    let run = runs.at(-1);
    if (run?.file !== file || line < (run.lines.at(-1) ?? 0)) {
      run = { file, lines: [], items: new Map(), id: [], fingerprint: [] };
      runs.push(run);
    }
    if (item !== undefined) run.items.set(run.lines.length, item);
    run.lines.push(line);
    run.id.push(id);
    run.fingerprint.push(fingerprint);
  },
  merge: (a, b) => a.concat(b),
  finish: (runs) => (runs.length === 0 ? { count: null, repeats: [] } : findRepeats(runs)),
};

/**
 * Records that an id or a fingerprint links form a group, and all but one of each group are
 * duplicates. Counting "repeats an earlier record" directly would depend on the order.
 */
function findRepeats(runs: Run[]): Duplicates {
  const startOf = ({ file, lines }: Run): Position => ({ file, line: lines[0] ?? 0 });
  runs.sort((a, b) => byPosition(startOf(a), startOf(b)));
  const seen = { id: new Map<string, number>(), fingerprint: new Map<string, number>() };
  const groups = new Groups();
  const repeats: Repeat[] = [];
  let number = 0;

  for (const run of runs) {
    for (const [index, line] of run.lines.entries()) {
      for (const key of KEYS) {
        const value = run[key][index];
        if (value === undefined) continue;
        const first = seen[key].get(value);
        if (first === undefined) seen[key].set(value, number);
        else if (groups.join(first, number)) {
          repeats.push({
            position: { file: run.file, line, item: run.items.get(index) },
            first: positionOf(runs, first),
            key,
            value,
          });
        }
      }
      number++;
    }
  }
  return { count: repeats.length, repeats };
}

function positionOf(runs: Run[], number: number): Position {
  let rest = number;
  for (const { file, lines, items } of runs) {
    const line = lines[rest];
    if (line !== undefined) return { file, line, item: items.get(rest) };
    rest -= lines.length;
  }
  throw new RangeError(`There is no record ${number}`);
}

/** Disjoint sets of record numbers. A record that repeats nothing takes no room. */
class Groups {
  readonly #parents = new Map<number, number>();

  /** False if the two were in one group already. */
  join(a: number, b: number): boolean {
    const roots = [this.#root(a), this.#root(b)] as const;
    if (roots[0] !== roots[1]) this.#parents.set(Math.max(...roots), Math.min(...roots));
    return roots[0] !== roots[1];
  }

  #root(member: number): number {
    let current = member;
    for (let parent = this.#parents.get(current); parent !== undefined; parent = this.#parents.get(current)) {
      const grandparent = this.#parents.get(parent) ?? parent;
      this.#parents.set(current, grandparent);
      current = grandparent;
    }
    return current;
  }
}
