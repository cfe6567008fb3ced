// The scanner's entry point, in AssemblyScript. It accepts a line only if `JSON.parse` would, and passes every other
// line to the host, which is the JavaScript in `../scanner.ts`.
import {
  BY_ROLES,
  BY_VALUES,
  BY_YEARS,
  FOR_DATES,
  FOR_DOCTEST,
  FOR_HEADER,
  FOR_KEYS,
  FOR_VALUES,
  FOR_WHOLE,
  GROUPS_VALUES,
  HAS_RARE_ESCAPE,
  INPUT,
  MAX_VALUE_BYTES,
} from '../protocol';
import { append, LF } from './bytes';
import { hasDoubtfulDate } from './date-fields';
import { periodOf, resetMonthRanges } from './days';
import { Field, fieldAt, fieldIn, lengthOf, nextList } from './fields';
import { areGroupsFull, clearGroups, countInGroup, Group, nextSignature, planOf, reservePlan } from './groups';
import { onGroup, onRecord, onRejectedLine, onShape, takeGroups } from './host';
import { addKeysToBatch, flushKeys } from './keys';
import { skipLine } from './lines';
import { mayBeMined } from './mining';
import { mayHaveDoctest } from './patterns';
import { hasPreviousShape, line, linePatterns, readRecord } from './record';

export { appendCanonicalText } from './canonical';
export { flushKeys };

/** The first byte of a shape's signature. Other groups' signatures start with another `BY_*`. */
const BY_SHAPE = 3;

/**
 * Scans the input, which must end in LF, and returns the next line's number. `wantedReasons` is a set of `FOR_*` flags
 * that says which single records to pass to the host.
 */
export function scan(end: usize, firstLine: i32, wantedReasons: i32, headLength: i32): i32 {
  let shape: Group | null = null;
  line.end = INPUT;
  for (line.number = firstLine; line.end < end; line.number++) {
    if (areGroupsFull()) {
      flush();
      shape = null;
    }
    line.end = readRecord(line.end, shape !== null, wantedReasons & FOR_HEADER ? headLength : 0);
    shape = line.end === 0 ? null : countShape(hasPreviousShape ? shape : null);
    if (shape === null) line.end = skipLine(line.start);
    if (shape === null || !countRecord(shape, wantedReasons)) onRejectedLine();
  }
  return line.number;
}

/** Passes all the keys and groups to the host, and clears them. */
export function flush(): void {
  flushKeys();
  takeGroups();
  clearGroups();
  resetMonthRanges();
}

/**
 * Counts the current line under its shape, and returns the shape's group. A shape is the text between a line's values,
 * together with the values' types. The caller passes `knownShape` if the line has the previous line's shape.
 */
function countShape(knownShape: Group | null): Group {
  if (knownShape !== null) {
    knownShape.records++;
    return knownShape;
  }
  store<u8>(nextSignature, BY_SHAPE);
  let end = nextSignature + 1;
  for (let index = 0; index < line.fields; index++) {
    end = append(end, index === 0 ? line.start : fieldAt(index - 1).end, fieldAt(index).start);
    // UTF-8 never uses a byte from F5 up, so a type cannot be mistaken for part of a name.
    store<u8>(end++, (0xf5 + fieldAt(index).type) as u8);
  }
  const shape = countInGroup(end);
  if (shape.records === 1) reservePlan(onShape(shape, planOf(shape)));
  return shape;
}

/**
 * Counts the current line in its groups and copies its keys, as the shape's plan says. The plan is a layout number
 * followed by `ShapePlan.words`, the list of the fields that define a `BY_VALUES` group, and the list of the fields that
 * have held only dates. Returns false if that number is 0, which means that the host must parse the line.
 */
function countRecord(shape: Group, wantedReasons: i32): bool {
  const layout = load<i32>(planOf(shape));
  if (layout === 0) return false;
  const roleFields = planOf(shape) + 4;
  const yearFields = nextList(roleFields);
  const dateField = nextList(yearFields);
  const validatedField = nextList(dateField);
  const authoredField = nextList(validatedField);
  const miningFields = nextList(authoredField);
  const roleGroup = countBy(BY_ROLES, shape, layout, appendValues(nextSignature + 8, roleFields));
  const yearsEnd = appendValues(nextSignature + 8, yearFields);
  const periodsEnd = appendPeriod(
    appendPeriod(appendPeriod(yearsEnd, dateField, 0), validatedField, 1),
    authoredField,
    2,
  );
  // Another program's `validator` may differ in every record, and must not make a group of each.
  countBy(BY_YEARS, shape, layout, mayBeMined(miningFields) ? appendValues(periodsEnd, miningFields) : periodsEnd);
  const keyFields = nextList(miningFields);
  let reasons = wantedReasons & (FOR_WHOLE | linePatterns | shape.reasons | roleGroup.reasons);
  const valueFields = nextList(nextList(keyFields));
  if ((shape.reasons & GROUPS_VALUES) !== 0) {
    if (bytesIn(valueFields) > (MAX_VALUE_BYTES as usize)) reasons |= FOR_VALUES;
    else countBy(BY_VALUES, shape, changetype<i32>(shape), appendValues(nextSignature + 8, valueFields));
  }
  const hasRareEscape = (linePatterns & HAS_RARE_ESCAPE) !== 0;
  if ((wantedReasons & FOR_DOCTEST) !== 0 && mayHaveDoctest(line.start, line.end, hasRareEscape))
    reasons |= FOR_DOCTEST;
  if ((wantedReasons & FOR_KEYS) !== 0 && !addKeysToBatch(keyFields, line.number)) reasons |= FOR_KEYS;
  if ((wantedReasons & FOR_DATES) !== 0 && hasDoubtfulDate(nextList(valueFields))) reasons |= FOR_DATES;
  if (reasons !== 0) onRecord(shape, reasons);
  return true;
}

/** Counts the line in the group whose signature ends at `end`. Only lines with the same `scope` share a group. */
function countBy(by: i32, shape: Group, scope: i32, end: usize): Group {
  store<i64>(nextSignature, ((scope as i64) << 8) | by);
  const group = countInGroup(end);
  if (group.records === 1) onGroup(shape, group, by);
  return group;
}

function bytesIn(list: usize): usize {
  let bytes: usize = 0;
  for (let index = 0; index < lengthOf(list); index++) bytes += fieldIn(list, index).end - fieldIn(list, index).start;
  return bytes;
}

function appendValues(to: usize, list: usize): usize {
  let end = to;
  for (let index = 0; index < lengthOf(list); index++) end = appendValue(end, fieldIn(list, index));
  return end;
}

/**
 * Appends a field's value and an LF to a signature. No JSON value contains an LF, or starts with the byte 1 that marks
 * a period, so different values never give the same signature.
 */
function appendValue(to: usize, field: Field): usize {
  const end = append(to, field.start, field.end);
  store<u8>(end, LF);
  return end + 1;
}

/** Appends a date's period to a signature, or the date's whole value if it has no period. */
function appendPeriod(to: usize, list: usize, roleIndex: i32): usize {
  if (lengthOf(list) === 0) return to;
  const period = periodOf(fieldIn(list, 0), roleIndex);
  if (period < 0) return appendValue(to, fieldIn(list, 0));
  store<i64>(to, (period << 8) | 1);
  return to + 8;
}
