// A hash table that counts the records which share some bytes. A caller writes the bytes at `top`, then asks for the group.
import { ARENA, ARENA_BYTES, GROUP_WORDS, GROUPS, MOST_GROUPS, SLOT_COUNT, SLOTS } from '../protocol';

class Group {
  records: i32 = 0;
  hash: u32 = 0;
  start: usize = 0;
  size: usize = 0;
}

const MULTIPLIER: u64 = ((0x9e3779b9 as u64) << 32) | 0x7f4a7c15;

export let top: usize = ARENA;
let groups = 0;

function groupAt(index: i32): Group {
  return changetype<Group>(GROUPS + index * GROUP_WORDS * 4);
}

/** Counts a record in the group of the bytes from `top` to `end`, and gives the group's number. */
export function countIn(end: usize): i32 {
  store<u64>(end, 0);
  const size = (end - top + 8) & ~7;
  const hash = hashOf(top, size);
  let slot = hash & (SLOT_COUNT - 1);
  for (; load<i32>(SLOTS + slot * 4) !== 0; slot = (slot + 1) & (SLOT_COUNT - 1)) {
    const index = load<i32>(SLOTS + slot * 4) - 1;
    const group = groupAt(index);
    if (group.hash !== hash || group.size !== size || !isSame(group.start, top, size)) continue;
    group.records++;
    return index;
  }
  const group = groupAt(groups);
  group.records = 1;
  group.hash = hash;
  group.start = top;
  group.size = size;
  top += size;
  store<i32>(SLOTS + slot * 4, ++groups);
  return groups - 1;
}

export function isNew(group: i32): bool {
  return groupAt(group).records === 1;
}

/** Room after a new group's bytes, which `noteOf` finds again. */
export function keepNote(size: usize): void {
  top += size;
}

export function noteOf(group: i32): usize {
  return groupAt(group).start + groupAt(group).size;
}

/** Whether another line, which can start three groups, might not fit. */
export function areFull(): bool {
  return groups > MOST_GROUPS - 3 || top > ((ARENA + ARENA_BYTES) as usize);
}

export function clearGroups(): void {
  memory.fill(SLOTS, 0, SLOT_COUNT * 4);
  groups = 0;
  top = ARENA;
}

function hashOf(start: usize, size: usize): u32 {
  let hash: u64 = 0;
  for (let at = start; at < start + size; at += 8) hash = rotl((hash ^ load<u64>(at)) * MULTIPLIER, 29);
  return ((hash * MULTIPLIER) >> 32) as u32;
}

function isSame(a: usize, b: usize, size: usize): bool {
  let difference: u64 = 0;
  for (let offset: usize = 0; offset < size; offset += 8) difference |= load<u64>(a + offset) ^ load<u64>(b + offset);
  return difference === 0;
}
