// Puts each record of a JSON array on a line of its own. The scanner then checks that the records are valid.
import {
  EXPECTS_COMMA,
  EXPECTS_FIRST,
  EXPECTS_NOTHING,
  EXPECTS_OPENING,
  EXPECTS_RECORD,
  IS_UNUSUAL,
  NEEDS_INPUT,
  OUTPUT_IS_FULL,
} from '../../convert/protocol';
import {
  BACKSLASH,
  byteAt,
  CLOSE_LIST,
  CLOSE_OBJECT,
  COMMA,
  CR,
  LF,
  OPEN_LIST,
  OPEN_OBJECT,
  QUOTE,
  SPACE,
  skipSpaces,
} from '../bytes';
import { acceptRecord, isOutputFull, progress } from './progress';
import { copyPlainText, endsLine } from './text';

const CONVERTED = -1;

/** Converts records until it must stop, and returns why. */
export function convertArray(): i32 {
  while (!isOutputFull()) {
    const at = skipSpaces(progress.at);
    const byte = byteAt(at);
    const expects = progress.expects;
    progress.at = at;
    // A CR at the end of the input may be half of a CRLF.
    if (at + (byte === CR ? 1 : 0) >= progress.inputEnd) return NEEDS_INPUT;
    if (byte === OPEN_OBJECT && (expects === EXPECTS_FIRST || expects === EXPECTS_RECORD)) {
      const outcome = convertRecord();
      if (outcome !== CONVERTED) return outcome;
      continue;
    }
    if (byte === LF || byte === CR) progress.line += endsLine(at) ? 1 : 0;
    // The host has seen that only spaces and a byte-order mark come before the bracket.
    else if (expects === EXPECTS_OPENING) progress.expects = byte === OPEN_LIST ? EXPECTS_FIRST : expects;
    else if (byte === COMMA && expects === EXPECTS_COMMA) progress.expects = EXPECTS_RECORD;
    else if (byte === CLOSE_LIST && (expects === EXPECTS_FIRST || expects === EXPECTS_COMMA))
      progress.expects = EXPECTS_NOTHING;
    else return IS_UNUSUAL;
    progress.at++;
  }
  return OUTPUT_IS_FULL;
}

/** Copies one record, with a space in place of each line end. */
function convertRecord(): i32 {
  const end = progress.inputEnd;
  // The copy has the length of the record, so one offset serves for both.
  const shift = progress.outputEnd - progress.at;
  let at = progress.at;
  let depth = 0;
  let lineEnds = 0;
  do {
    const byte = byteAt(at);
    store<u8>(at + shift, (byte === LF || byte === CR ? SPACE : byte) as u8);
    if (byte === QUOTE) {
      at = copyString(at + 1, shift);
      if (at < end && byteAt(at) !== QUOTE) return IS_UNUSUAL;
    } else if (byte === OPEN_OBJECT || byte === OPEN_LIST) depth++;
    else if (byte === CLOSE_OBJECT || byte === CLOSE_LIST) depth--;
    else if (endsLine(at)) lineEnds++;
    if (at++ >= end) return NEEDS_INPUT;
  } while (depth > 0);

  const sharesLine = progress.items++ > 0 && progress.itemLine === progress.line;
  progress.itemLine = progress.line;
  progress.expects = EXPECTS_COMMA;
  acceptRecord(at, at + shift, lineEnds, sharesLine ? progress.items : 0);
  return CONVERTED;
}

/** Copies a string's content and its closing quote. Returns the address of that quote, or of a control character. */
function copyString(start: usize, shift: usize): usize {
  let at = start + copyPlainText(start + shift, start, QUOTE);
  while (byteAt(at) === BACKSLASH) {
    if (byteAt(at + 1) < SPACE) return at + 1;
    store<u8>(at + shift, byteAt(at + 1) as u8, 1);
    at += 2 + copyPlainText(at + 2 + shift, at + 2, QUOTE);
  }
  return at;
}
