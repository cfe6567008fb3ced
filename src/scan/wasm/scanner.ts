// The scanner, in AssemblyScript. It accepts a line only if `JSON.parse` would, and hands every other to the host.
import { BY_ROLES, BY_YEARS, FOR_HEADER, FOR_KEYS, FOR_WHOLE, INPUT } from '../protocol';
import { append, LF } from './bytes';
import { forgetDays, periodOf } from './days';
import { Field, fieldAt, fieldIn, lengthOf, nextList } from './fields';
import { areFull, clearGroups, countIn, draft, Group, keepNote, noteOf } from './groups';
import { onGroup, onOther, onRecord, onShape, takeGroups } from './host';
import { endRun, keepKeys } from './keys';
import { skipLine } from './lines';
import { isLikeLast, line, lineSigns, readRecord } from './record';

/** The first byte of what a shape's records share. Other groups start with their `by`. */
const BY_SHAPE = 2;

/** Scans the input, which ends in LF, and gives the next line's number. `wanted` are the host's reasons to see a record. */
export function scan(end: usize, firstLine: i32, wanted: i32, headLength: i32): i32 {
  let shape: Group | null = null;
  line.end = INPUT;
  for (line.number = firstLine; line.end < end; line.number++) {
    if (areFull()) {
      flush();
      shape = null;
    }
    line.end = readRecord(line.end, shape !== null, wanted & FOR_HEADER ? headLength : 0);
    shape = line.end === 0 ? null : countShape(isLikeLast ? shape : null);
    if (shape === null) line.end = skipLine(line.start);
    if (shape === null || !countRecord(shape, wanted)) onOther();
  }
  return line.number;
}

/** Gives the host all that has been gathered. */
export function flush(): void {
  endRun();
  takeGroups();
  clearGroups();
  forgetDays();
}

/** A shape is a line's text between the values, and their types. */
function countShape(known: Group | null): Group {
  if (known !== null) {
    known.records++;
    return known;
  }
  store<u8>(draft, BY_SHAPE);
  let end = draft + 1;
  for (let index = 0; index < line.fields; index++) {
    end = append(end, index === 0 ? line.start : fieldAt(index - 1).end, fieldAt(index).start);
    // No UTF-8 text has a byte from F5 up.
    store<u8>(end++, (0xf5 + fieldAt(index).type) as u8);
  }
  const shape = countIn(end);
  if (shape.records === 1) keepNote(onShape(shape, noteOf(shape)));
  return shape;
}

/** Follows the shape's plan, which is a layout's number and then `Plan.words`. False if that number is 0. */
function countRecord(shape: Group, wanted: i32): bool {
  const layout = load<i32>(noteOf(shape));
  if (layout === 0) return false;
  const roles = noteOf(shape) + 4;
  const dates = nextList(roles);
  const date = nextList(dates);
  const validated = nextList(date);
  countBy(BY_ROLES, shape, layout, appendValues(draft + 8, roles));
  countBy(BY_YEARS, shape, layout, appendPeriod(appendPeriod(appendValues(draft + 8, dates), date, 0), validated, 1));
  const needsHost = (wanted & FOR_KEYS) !== 0 && !keepKeys(nextList(validated), line.number);
  const reasons = wanted & (FOR_WHOLE | lineSigns | (needsHost ? FOR_KEYS : 0));
  if (reasons !== 0) onRecord(shape, reasons);
  return true;
}

function countBy(by: i32, shape: Group, layout: i32, end: usize): void {
  store<i64>(draft, ((layout as i64) << 8) | by);
  const group = countIn(end);
  if (group.records === 1) onGroup(shape, group, by);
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

function appendPeriod(to: usize, list: usize, role: i32): usize {
  if (lengthOf(list) === 0) return to;
  const period = periodOf(fieldIn(list, 0), role);
  if (period < 0) return appendValue(to, fieldIn(list, 0));
  store<i64>(to, (period << 8) | 1);
  return to + 8;
}
