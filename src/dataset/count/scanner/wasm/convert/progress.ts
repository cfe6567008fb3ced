import { FULL_BYTES, ITEMS, LINES, MAX_RECORDS, OUTPUT, PROGRESS } from '../../convert/protocol';
import { LF } from '../bytes';

/** How far the conversion of a file has come. The host reads and writes these words too, in this order. */
class Progress {
  /** The address of the first byte that has not been converted. */
  at: usize = 0;
  inputEnd: usize = 0;
  outputEnd: usize = 0;
  /** How many records the output has. */
  records: i32 = 0;
  /** The line of the file that `at` is on. */
  line: i32 = 0;
  /** For a JSON array: an `EXPECTS_*` value, how many records it has had, and the line on which the last began. */
  expects: i32 = 0;
  items: i32 = 0;
  itemLine: i32 = 0;
}

export const progress = changetype<Progress>(PROGRESS);

export function isOutputFull(): bool {
  return progress.records === MAX_RECORDS || progress.outputEnd - OUTPUT >= (FULL_BYTES as usize);
}

/** Accepts the record that was written up to `outputEnd`. It was read up to `at`, across `lineEnds` line ends. */
export function acceptRecord(at: usize, outputEnd: usize, lineEnds: i32, item: i32): void {
  store<u8>(outputEnd, LF);
  store<i32>(LINES + 4 * progress.records, progress.line);
  store<i32>(ITEMS + 4 * progress.records, item);
  progress.records++;
  progress.at = at;
  progress.outputEnd = outputEnd + 1;
  progress.line += lineEnds;
}
