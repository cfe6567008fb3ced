// Writes the rows of a Parquet file as lines, from the page of each column that the host has loaded.
import { IS_UNUSUAL, MEMORY_BYTES, NEEDS_INPUT, OUTPUT_IS_FULL, PADDING, PAGE_WORDS } from '../../convert/protocol';
import { append, byteAt, CLOSE_OBJECT, OPEN_OBJECT, QUOTE } from '../bytes';
import { acceptRecord, isOutputFull, progress } from './progress';
import { copyPlainText, writeEscape } from './text';

/** A column's current page. `RowWriter` writes these words, in this order. */
class Page {
  /** The JSON that goes before the column's value, from a comma to a colon. */
  name: usize = 0;
  nameEnd: usize = 0;
  /** The next row's level, a byte that is 0 for null. The address is 0 if no row is null. */
  level: usize = 0;
  /** The next value: an index into the dictionary, or else a string after its length. */
  at: usize = 0;
  end: usize = 0;
  /** Where each entry starts in `entries`, and where the last ends. The address is 0 if the page has strings. */
  offsets: usize = 0;
  entryCount: u32 = 0;
  /** The dictionary's values, as JSON. */
  entries: usize = 0;
}

const NULL_WORD = 0x6c_6c_75_6e;
/** The bytes of a byte-order mark, which the plain reader drops from the start of a string. */
const BOM = 0xbf_bb_ef;

/** Writes `rows` rows, or fewer if the output becomes full. `pages` is the address of a `Page` for each column. */
export function convertRows(pages: usize, columns: i32, rows: i32): i32 {
  for (let row = 0; row < rows; row++) {
    let end = progress.outputEnd;
    for (let column = 0; column < columns; column++) {
      end = writeField(end, changetype<Page>(pages + column * PAGE_WORDS * 4));
      if (end === 0) return IS_UNUSUAL;
    }
    store<u8>(progress.outputEnd, OPEN_OBJECT);
    store<u8>(end, CLOSE_OBJECT);
    acceptRecord(0, end + 1, 0, 0);
    if (isOutputFull()) return OUTPUT_IS_FULL;
  }
  return NEEDS_INPUT;
}

/** Writes a page's next field, and returns the end of that. Returns 0 if the page is damaged, or the line too long. */
function writeField(to: usize, page: Page): usize {
  if (!hasRoom(to, page.nameEnd - page.name)) return 0;
  const start = append(to, page.name, page.nameEnd);
  if (page.level !== 0 && byteAt(page.level++) === 0) {
    store<i32>(start, NULL_WORD);
    return start + 4;
  }
  if (page.end - page.at < 4) return 0;
  const word = load<u32>(page.at);
  page.at += 4;
  if (page.offsets === 0) {
    if ((word as usize) > page.end - page.at || !hasRoom(start, 6 * (word as u64))) return 0;
    page.at += word;
    return writeText(start, page.at - word, page.at);
  }
  if (word >= page.entryCount) return 0;
  const from = page.entries + load<usize>(page.offsets + 4 * word);
  const until = page.entries + load<usize>(page.offsets + 4 * word, 4);
  return hasRoom(start, until - from) ? append(start, from, until) : 0;
}

function hasRoom(at: usize, bytes: u64): bool {
  return bytes + at <= ((MEMORY_BYTES - PADDING) as u64);
}

/** Writes text as a JSON string, and returns the end of that. The scanner checks that it is valid UTF-8. */
function writeText(to: usize, start: usize, stop: usize): usize {
  // A quote after the text ends the search for bytes to escape.
  const following = load<u8>(stop);
  store<u8>(stop, QUOTE);
  store<u8>(to, QUOTE);
  let at = (load<i32>(start) & 0xff_ff_ff) === BOM ? start + 3 : start;
  let end = to + 1;
  for (;;) {
    const size = copyPlainText(end, at, QUOTE);
    at += size;
    end += size;
    if (at === stop) break;
    end = writeEscape(end, byteAt(at++));
  }
  store<u8>(end, QUOTE);
  store<u8>(stop, following);
  return end + 1;
}
