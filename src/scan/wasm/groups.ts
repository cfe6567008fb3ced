// A hash table that counts the records which share some bytes. A caller writes them at `draft`, then asks for the group.
import { ARENA, ARENA_BYTES, MAX_GROUPS, SLOT_COUNT, SLOTS } from '../protocol';

/** The shared bytes follow this in the arena, so that a lookup misses the processor's cache once less. */
export class Group {
  records: i32 = 0;
  size: usize = 0;
}

const GROUP_BYTES: usize = 8;
const MULTIPLIER: u64 = ((0x9e3779b9 as u64) << 32) | 0x7f4a7c15;
/** The table starts small, and so stays in that cache for the few thousand groups of most corpora. */
const FEW_SLOTS = SLOT_COUNT / 4;

export let draft: usize = GROUP_BYTES + ARENA;
let groups = 0;
let slots = FEW_SLOTS;

/** Counts a record in the group of the bytes from `draft` to `end`. */
export function countIn(end: usize): Group {
  store<u64>(end, 0);
  const size = (end - draft + 8) & ~7;
  const slot = slotOf(draft, size);
  if (load<usize>(slot) !== 0) {
    const known = changetype<Group>(load<usize>(slot));
    known.records++;
    return known;
  }
  const group = changetype<Group>(draft - GROUP_BYTES);
  group.records = 1;
  group.size = size;
  store<usize>(slot, draft - GROUP_BYTES);
  draft += size + GROUP_BYTES;
  if (++groups === FEW_SLOTS / 2) widen();
  return group;
}

/** Room after a new group's bytes, which `noteOf` finds again. */
export function keepNote(size: usize): void {
  draft += size;
}

export function noteOf(group: Group): usize {
  return changetype<usize>(group) + GROUP_BYTES + group.size;
}

/** Whether another line, which can start three groups, might not fit. */
export function areFull(): bool {
  return groups > MAX_GROUPS - 3 || draft > ((ARENA + ARENA_BYTES) as usize);
}

export function clearGroups(): void {
  memory.fill(SLOTS, 0, slots * 4);
  groups = 0;
  slots = FEW_SLOTS;
  draft = GROUP_BYTES + ARENA;
}

/** The slot that has the group of some bytes, or else the empty one where it would go. */
function slotOf(start: usize, size: usize): usize {
  let index = hashOf(start, size) & (slots - 1);
  for (; load<usize>(SLOTS + index * 4) !== 0; index = (index + 1) & (slots - 1)) {
    const group = load<usize>(SLOTS + index * 4);
    if (changetype<Group>(group).size === size && isSame(group + GROUP_BYTES, start, size)) break;
  }
  return SLOTS + index * 4;
}

function widen(): void {
  const old = draft + GROUP_BYTES;
  memory.copy(old, SLOTS, FEW_SLOTS * 4);
  memory.fill(SLOTS, 0, FEW_SLOTS * 4);
  slots = SLOT_COUNT;
  for (let index = 0; index < FEW_SLOTS; index++) {
    const group = load<usize>(old + index * 4);
    if (group !== 0) store<usize>(slotOf(group + GROUP_BYTES, changetype<Group>(group).size), group);
  }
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
