import { readdirSync, readFileSync } from 'node:fs';
import { groupBy } from '../../dataset/text/order.ts';

/** /proc counts memory in pages. Where pages are larger than this, the total is too low, and the limit more generous. */
const PAGE_BYTES = 4096;

/** Adds up the resident memory of a process and all its descendants, in bytes. Linux only. */
export function treeMemory(pid: number): number {
  const processes = readdirSync('/proc').flatMap((name) => (/^\d+$/.test(name) ? (statOf(name) ?? []) : []));
  const children = groupBy(processes, ({ parent }) => parent);
  const tree = processes.filter(({ id }) => id === String(pid));
  for (const { id } of tree) tree.push(...(children.get(id) ?? []));
  return tree.reduce((sum, { pages }) => sum + pages * PAGE_BYTES, 0);
}

/** Returns undefined if the process has just ended. */
function statOf(id: string): { id: string; parent: string; pages: number } | undefined {
  try {
    const stat = readFileSync(`/proc/${id}/stat`, 'latin1');
    // The second field is the program's name in brackets, and may have spaces. These start at the third.
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return { id, parent: fields[1] ?? '', pages: Number(fields[21]) };
  } catch {
    return undefined;
  }
}
