import { BACKSLASH, byteAt } from './bytes';
import { fieldIn, lengthOf } from './fields';

/** The bytes of "corpus-d", with which the miner's marks start. */
const MARK_START: u64 = ((0x642d7375 as u64) << 32) | 0x70726f63;

/** Whether one of the listed string fields may hold one of the miner's marks. */
export function mayBeMined(list: usize): bool {
  for (let index = 0; index < lengthOf(list); index++) {
    const field = fieldIn(list, index);
    const differences = load<u64>(field.start, 1) ^ MARK_START;
    if (differences === 0) return true;
    // A letter of the mark may be written as an escape.
    if (byteAt(field.start + 1 + ((ctz(differences) >> 3) as usize)) === BACKSLASH) return true;
  }
  return false;
}
