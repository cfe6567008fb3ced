// Rewrites the ordinary rows of a CSV file as JSON objects. It stops at any row that the plain reader in `dataset/corpus/csv/csv.ts`
// might skip, refuse, or read by csv-parse's rules for misplaced quotes.
import { COLUMNS, IS_UNUSUAL, NEEDS_INPUT, OUTPUT_IS_FULL } from '../../convert/protocol';
import { append, byteAt, CLOSE_OBJECT, CR, LF, LOWER, QUOTE, SPACE } from '../bytes';
import { skipLineEnd } from '../lines';
import { acceptRecord, isOutputFull, progress } from './progress';
import { copyPlainText, endsLine, mayBeSpace, writeEscape } from './text';

/** The host describes each column by these words. */
class Column {
  /** Where the JSON is that goes between the previous cell and this one, such as `","repo":"`. */
  prefixStart: usize = 0;
  prefixEnd: usize = 0;
  /** The first byte of the column's name, or 0 if it has none. */
  initial: i32 = 0;
}

const COLUMN_BYTES = 12;
const TAB = 0x09;
const CONVERTED = -1;

let delimiter = 0;
let hasQuotes: bool = false;
let isPadded: bool = false;
/** What `copyCell` found: where the cell's text starts in the input, where its copy ends, and its line ends. */
let textStart: usize = 0;
let outputEnd: usize = 0;
let lineEnds = 0;

/** Converts rows until it must stop, and returns why. */
export function convertCsv(columns: i32, separator: i32, usesQuotes: bool, usesPadding: bool): i32 {
  delimiter = separator;
  hasQuotes = usesQuotes;
  isPadded = usesPadding;
  while (!isOutputFull()) {
    const afterBlankLine = skipLineEnd(progress.at);
    if (afterBlankLine > progress.inputEnd) return NEEDS_INPUT;
    if (afterBlankLine === 0) {
      const outcome = convertRow(columns);
      if (outcome !== CONVERTED) return outcome;
    } else {
      progress.at = afterBlankLine;
      progress.line++;
    }
  }
  return OUTPUT_IS_FULL;
}

function convertRow(columns: i32): i32 {
  let at = progress.at;
  /** The start of the first cell that is not empty. */
  let firstText: usize = 0;
  let hasBlank = false;
  let mayBeHeader = true;
  outputEnd = progress.outputEnd;
  lineEnds = 0;
  for (let index = 0; index < columns; index++) {
    const column = changetype<Column>(COLUMNS + index * COLUMN_BYTES);
    if (index > 0 && byteAt(at++) !== delimiter) return IS_UNUSUAL;
    const copyStart = append(outputEnd, column.prefixStart, column.prefixEnd);
    at = copyCell(at, copyStart);
    if (at >= progress.inputEnd) return NEEDS_INPUT;
    const isEmpty = outputEnd === copyStart;
    // A column without a name is no field where its cell is empty.
    if (at === 0 || (isEmpty && column.initial === 0)) return IS_UNUSUAL;
    const text = afterIndent(textStart);
    if (isEmpty || mayBeSpace(text)) hasBlank = true;
    else if (byteAt(text) !== column.initial) mayBeHeader = false;
    if (firstText === 0 && !isEmpty) firstText = text;
  }
  while (byteAt(at) === delimiter) at++;
  const end = skipLineEnd(at);
  if (end > progress.inputEnd) return NEEDS_INPUT;
  if (end === 0 || mayBeHeader || mayBeSpace(firstText) || mayBeConflictMarker(progress.at)) return IS_UNUSUAL;
  if ((hasBlank && mayBeTotal(firstText)) || (delimiter === TAB && lineEnds > 0)) return IS_UNUSUAL;
  store<u16>(outputEnd, (QUOTE | (CLOSE_OBJECT << 8)) as u16);
  acceptRecord(end, outputEnd + 2, lineEnds + 1, 0);
  return CONVERTED;
}

/** Copies a cell as the content of a JSON string. Returns the address after it, or 0 if it starts with a rare space. */
function copyCell(start: usize, to: usize): usize {
  let at = start;
  if (isPadded) {
    while (byteAt(at) === SPACE) at++;
    if (mayBeSpace(at) && skipLineEnd(at) === 0) return 0;
  }
  const isQuoted = hasQuotes && byteAt(at) === QUOTE;
  if (isQuoted) at++;
  textStart = at;
  let end = to;
  for (; ; at++) {
    const size = copyPlainText(end, at, isQuoted ? QUOTE : delimiter);
    at += size;
    end += size;
    const byte = byteAt(at);
    if (isQuoted ? at >= progress.inputEnd : byte === delimiter || byte === LF || byte === CR) break;
    if (isQuoted && byte === QUOTE && byteAt(++at) !== QUOTE) break;
    if (endsLine(at)) lineEnds++;
    end = writeEscape(end, byte);
  }
  outputEnd = end;
  return at;
}

/** Skips the spaces at the start of a cell, unless they may be all that it has. */
function afterIndent(start: usize): usize {
  let at = start;
  while (byteAt(at) === SPACE) at++;
  return byteAt(at) === delimiter || byteAt(at) === QUOTE ? start : at;
}

function mayBeConflictMarker(at: usize): bool {
  const word = load<i32>(at);
  return word === 0x3c_3c_3c_3c || word === 0x3d_3d_3d_3d || word === 0x3e_3e_3e_3e;
}

/** Whether a cell starts with "tota", "gran" or "subt", in any letter case. */
function mayBeTotal(at: usize): bool {
  const word = load<i32>(at) | (LOWER * 0x01_01_01_01);
  return word === 0x61_74_6f_74 || word === 0x6e_61_72_67 || word === 0x74_62_75_73;
}
