// A hash table that counts records by their signature, which is the bytes that all the records of a group share. A
// caller writes a record's signature at `nextSignature`, and then calls `countInGroup`.
import { ARENA, ARENA_BYTES, MAX_GROUPS, SLOT_COUNT, SLOTS } from '../protocol';

/** A group's header. Its signature of `size` bytes follows directly in memory, which saves a CPU cache miss. */
export class Group {
  records: i32 = 0;
  size: usize = 0;
  /** The `FOR_*` flags that hold for every record of the group, as the host has said. */
  reasons: i32 = 0;
}

const HEADER_BYTES: usize = 16;
const MULTIPLIER: u64 = ((0x9e3779b9 as u64) << 32) | 0x7f4a7c15;
/** The table starts small, so that it fits in the CPU cache for the few thousand groups that most corpora have. */
const INITIAL_SLOTS = SLOT_COUNT / 4;

export let nextSignature: usize = HEADER_BYTES + ARENA;
let groupCount = 0;
let slotCount = INITIAL_SLOTS;

/** Counts a record whose signature lies between `nextSignature` and `end`. Returns its group, which may be new. */
export function countInGroup(end: usize): Group {
  store<u64>(end, 0);
  const size = (end - nextSignature + 8) & ~7;
  const slot = slotOf(nextSignature, size);
  if (load<usize>(slot) !== 0) {
    const existing = changetype<Group>(load<usize>(slot));
    existing.records++;
    return existing;
  }
  const group = changetype<Group>(nextSignature - HEADER_BYTES);
  group.records = 1;
  group.size = size;
  group.reasons = 0;
  store<usize>(slot, nextSignature - HEADER_BYTES);
  nextSignature += size + HEADER_BYTES;
  if (++groupCount === INITIAL_SLOTS / 2) growTable();
  return group;
}

/** Reserves `size` bytes for a shape's plan, after the signature of the group that was just created. */
export function reservePlan(size: usize): void {
  nextSignature += size;
}

export function planOf(group: Group): usize {
  return changetype<usize>(group) + HEADER_BYTES + group.size;
}

/** Whether the table might have no room for another line, which can start up to four groups. */
export function areGroupsFull(): bool {
  return groupCount > MAX_GROUPS - 4 || nextSignature > ((ARENA + ARENA_BYTES) as usize);
}

export function clearGroups(): void {
  memory.fill(SLOTS, 0, slotCount * 4);
  groupCount = 0;
  slotCount = INITIAL_SLOTS;
  nextSignature = HEADER_BYTES + ARENA;
}

/** Returns the address of the slot for a signature: the one that holds its group, or else the empty one to use. */
function slotOf(start: usize, size: usize): usize {
  let index = hashOf(start, size) & (slotCount - 1);
  for (; load<usize>(SLOTS + index * 4) !== 0; index = (index + 1) & (slotCount - 1)) {
    const group = load<usize>(SLOTS + index * 4);
    if (changetype<Group>(group).size === size && isSame(group + HEADER_BYTES, start, size)) break;
  }
  return SLOTS + index * 4;
}

function growTable(): void {
  const oldSlots = nextSignature + HEADER_BYTES;
  memory.copy(oldSlots, SLOTS, INITIAL_SLOTS * 4);
  memory.fill(SLOTS, 0, INITIAL_SLOTS * 4);
  slotCount = SLOT_COUNT;
  for (let index = 0; index < INITIAL_SLOTS; index++) {
    const group = load<usize>(oldSlots + index * 4);
    if (group !== 0) store<usize>(slotOf(group + HEADER_BYTES, changetype<Group>(group).size), group);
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
