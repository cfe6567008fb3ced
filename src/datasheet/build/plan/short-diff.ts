import { diffArrays } from 'diff';
import type { DiffLine } from '../../../dataset/report/finding.ts';
import { counted, printable } from '../../../dataset/text/phrases.ts';

const MAX_LINES = 12;
const MAX_EDITS = 400;
const WIDTH = 110;

/** Returns the first few lines of a diff, and the number of the first line of `before` that changes. */
export function shortDiff(before: string, after: string): { line: number; diff: DiffLine[] } {
  const [old, now] = [before.split('\n'), after.split('\n')];
  const lines: DiffLine[] = [];
  let line = 1;
  let first: number | undefined;
  for (const { added, removed, value } of diffArrays(old, now, { maxEditLength: MAX_EDITS }) ?? coarseDiff(old, now)) {
    if (added || removed) first ??= Math.max(1, Math.min(line, old.length - 1));
    for (const text of value) {
      if (added) lines.push({ sign: '+', text });
      else if (removed) lines.push({ sign: '-', text, line });
      if (!added) line++;
    }
  }
  const diff = lines
    .slice(0, MAX_LINES)
    .map((each, index) => ({ ...each, text: clip(each.text, counterpart(lines, index)) }));
  if (lines.length > MAX_LINES) diff.push({ sign: '…', text: counted(lines.length - MAX_LINES, 'more line') });
  return { line: first ?? 1, diff };
}

/** The fallback when an exact diff would take too long: treats everything after the common first lines as changed. */
function coarseDiff(oldLines: string[], newLines: string[]): { added?: boolean; removed?: boolean; value: string[] }[] {
  const same = Math.max(
    0,
    oldLines.findIndex((text, index) => text !== newLines[index]),
  );
  return [
    { value: oldLines.slice(0, same) },
    { removed: true, value: oldLines.slice(same) },
    { added: true, value: newLines.slice(same) },
  ];
}

/** Returns the added line just after a removed one, or the removed line just before an added one, or else ''. */
function counterpart(lines: DiffLine[], index: number): string {
  const isRemoved = lines[index]?.sign === '-';
  const other = lines[index + (isRemoved ? 1 : -1)];
  return other?.sign === (isRemoved ? '+' : '-') ? other.text : '';
}

/** Collapses table padding, and shortens a long line to the part around its first difference from `rawOther`. */
function clip(raw: string, rawOther: string): string {
  const [text = '', other = ''] = [raw, rawOther].map((line) => printable(line).replace(/ {2,}(?=\||\S*$)/g, ' '));
  if (text.length <= WIDTH) return text;
  let same = 0;
  while (same < other.length && text[same] === other[same]) same++;
  const start = Math.max(0, same - WIDTH / 2);
  return `${start > 0 ? '…' : ''}${text.slice(start, start + WIDTH)}${start + WIDTH < text.length ? '…' : ''}`;
}
