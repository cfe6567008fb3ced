// The scanner, in AssemblyScript. It accepts a line only if `JSON.parse` would, and hands every other to the host.
import {
  BY_DAYS,
  BY_ROLES,
  FOR_HEADER,
  FOR_KEYS,
  FOR_WHOLE,
  INPUT,
  LINE,
  MOST_FIELDS,
  OTHER_TEXT,
  TEXT,
} from '../protocol';
import { append, byteAt, CLOSE_OBJECT, COMMA, LF, OPEN_OBJECT, skipSpaces } from './bytes';
import { dayOf } from './days';
import { Field, fieldAt, fieldIn, lengthOf, nextList } from './fields';
import { areFull, clearGroups, countIn, isNew, keepNote, noteOf, top } from './groups';
import { onGroup, onOther, onRecord, onShape, takeGroups } from './host';
import { endRun, keepKeys } from './keys';
import { skipLine, skipLineEnd } from './lines';
import { mayHaveHeader } from './signs';
import { takeSigns } from './strings';
import { lastType, skipColon, skipName, skipValue } from './values';

export { countLines } from './lines';

class Line {
  number: i32 = 0;
  start: usize = 0;
  end: usize = 0;
  fields: i32 = 0;
}

/** No header fits in a string this short, with its quotes. */
const SHORT_TEXT: usize = 27;
/** The first byte of a shape's group. The others start with their `by`. */
const BY_SHAPE = 2;

const line = changetype<Line>(LINE);
/** The end of the line's shape, which is its names and types, written at `top`. */
let shapeEnd: usize = 0;
let lineSigns = 0;

/** Scans the input, which ends in LF, and gives the next line's number. `wanted` are the host's reasons to see a record. */
export function scan(end: usize, firstLine: i32, wanted: i32, headLength: i32): i32 {
  line.end = INPUT;
  for (line.number = firstLine; line.end < end; line.number++) {
    if (areFull()) flush();
    line.start = line.end;
    line.end = readLine(line.start, wanted & FOR_HEADER ? headLength : 0);
    if (line.end !== 0 && countLine(wanted)) continue;
    if (line.end === 0) line.end = skipLine(line.start);
    onOther();
  }
  return line.number;
}

/** Gives the host all that has been gathered. */
export function flush(): void {
  endRun();
  takeGroups();
  clearGroups();
}

/** Fills in the table of fields, and gives the end of the line, or 0 if it is not one object. */
function readLine(start: usize, headLength: i32): usize {
  let at = skipSpaces(start);
  if (byteAt(at) !== OPEN_OBJECT) return 0;
  let shape = top + 1;
  let count = 0;
  lineSigns = 0;
  do {
    if (count === MOST_FIELDS) return 0;
    const field = fieldAt(count++);
    field.nameStart = skipSpaces(at + 1);
    field.nameEnd = skipName(field.nameStart);
    field.start = skipColon(field.nameEnd);
    if (field.start === 0) return 0;
    field.end = skipValue(field.start, 1);
    if (field.end === 0) return 0;
    field.type = lastType;
    field.signs = takeSigns();
    const isLongText = (lastType === TEXT || lastType === OTHER_TEXT) && field.end - field.start > SHORT_TEXT;
    if (isLongText && headLength > 0 && mayHaveHeader(field.start + 1, field.end - 1, headLength))
      field.signs |= FOR_HEADER;
    lineSigns |= field.signs;
    shape = append(shape, field.nameStart, field.nameEnd);
    store<u8>(shape++, (lastType + 1) as u8);
    at = skipSpaces(field.end);
  } while (byteAt(at) === COMMA);
  line.fields = count;
  shapeEnd = shape;
  return byteAt(at) === CLOSE_OBJECT ? skipLineEnd(skipSpaces(at + 1)) : 0;
}

/** Counts the line by its shape's plan, which is a layout's number and `Plan.words`. False if that number is 0. */
function countLine(wanted: i32): bool {
  store<u8>(top, BY_SHAPE);
  const shape = countIn(shapeEnd);
  const plan = noteOf(shape);
  if (isNew(shape)) keepNote(onShape(shape, plan));
  const layout = load<i32>(plan);
  if (layout === 0) return false;

  const roles = plan + 4;
  const dates = nextList(roles);
  const plainDates = nextList(dates);
  countBy(BY_ROLES, shape, layout, appendValues(top + 8, roles));
  countBy(BY_DAYS, shape, layout, appendDays(appendValues(top + 8, dates), plainDates));
  const needsHost = (wanted & FOR_KEYS) !== 0 && !keepKeys(nextList(plainDates), line.number);
  const reasons = wanted & (FOR_WHOLE | lineSigns | (needsHost ? FOR_KEYS : 0));
  if (reasons !== 0) onRecord(shape, reasons);
  return true;
}

function countBy(by: i32, shape: i32, layout: i32, end: usize): void {
  store<i64>(top, ((layout as i64) << 8) | by);
  const group = countIn(end);
  if (isNew(group)) onGroup(shape, group, by);
}

function appendValues(to: usize, list: usize): usize {
  let end = to;
  for (let index = 0; index < lengthOf(list); index++) end = appendValue(end, fieldIn(list, index));
  return end;
}

/** No JSON value has a line end, or starts with a byte 1, so different values never add up to the same bytes. */
function appendValue(to: usize, field: Field): usize {
  const end = append(to, field.start, field.end);
  store<u8>(end, LF);
  return end + 1;
}

function appendDays(to: usize, list: usize): usize {
  let end = to;
  for (let index = 0; index < lengthOf(list); index++) {
    const day = dayOf(fieldIn(list, index));
    store<i64>(end, (day << 8) | 1);
    end = day < 0 ? appendValue(end, fieldIn(list, index)) : end + 8;
  }
  return end;
}
