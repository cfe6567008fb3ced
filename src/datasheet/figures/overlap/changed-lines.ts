// A changed line is written as its sign and its text without whitespace, such as "+returnx". Blank lines are left out.

import { increment } from '../../../dataset/records/collector.ts';

interface ParsedPatch {
  /** The patch without its whitespace, line numbers and blob ids. */
  normalized: string;
  /** The changed lines of each file, by its path. */
  files: Map<string, string[]>;
}

/** The lines of a patch that say where it applies, or describe its files. */
const NOT_CONTENT =
  /^(@@|\\|diff |index |={10}|Index: |(new|deleted|old) (file )?mode |(dis)?similarity |rename |copy |-- $)/;

/** Reads a unified diff. It accepts wrong line counts and mangled whitespace, which a parser that applies one refuses. */
export function parsePatch(patch: string): ParsedPatch | undefined {
  const all = patch.split(/\r\n?|\n/);
  const start = all.findIndex((line) => /^(diff |--- |@@)/.test(line));
  const lines = all.slice(Math.max(0, start));
  const normalized: string[] = [];
  const files = new Map<string, string[]>();
  let path = '';
  for (let index = 0; index < lines.length; index++) {
    const [line = '', next = ''] = [lines[index], lines[index + 1]];
    if (line.startsWith('--- ') && next.startsWith('+++ ')) {
      path = pathIn(next.includes('/dev/null') ? line : next);
      normalized.push(`@${path}`);
      index++;
      continue;
    }
    const sign = /^[+-]/.exec(line)?.[0] ?? '';
    const text = withoutSpaces(line.slice(sign.length));
    if (text === '' || NOT_CONTENT.test(line)) continue;
    normalized.push(`${sign || ' '}${text}`);
    if (sign && !files.get(path)?.push(sign + text)) files.set(path, [sign + text]);
  }
  if (files.size === 0) return undefined;
  return {
    normalized: normalized.join('\n'),
    files: new Map(Array.from(files, ([file, changed]) => [file, netChange(changed)])),
  };
}

/** Lists the lines that differ between two versions of some code. */
export function changeBetween(before: string, after: string): string[] {
  const [old = [], now = []] = [before, after].map((code) => code.split(/\r\n?|\n/));
  while (old.length > 0 && old.at(-1) === now.at(-1)) for (const lines of [old, now]) lines.pop();
  const first = Math.max(
    0,
    old.findIndex((line, index) => line !== now[index]),
  );
  const signed = (sign: string, lines: string[]): string[] =>
    lines.slice(first).flatMap((line) => (line.trim() ? sign + withoutSpaces(line) : []));
  return netChange([...signed('-', old), ...signed('+', now)]);
}

/**
 * Cancels each removed line against an equal added one, and sorts the rest. The result is the same however a diff
 * program chose to align the two versions. If lines were only moved or indented, it lists those, with the sign "~".
 */
function netChange(lines: string[]): string[] {
  const balance = new Map<string, number>();
  for (const line of lines) increment(balance, line.slice(1), line.startsWith('+') ? 1 : -1);
  const net = [...balance].flatMap(([text, count]) =>
    Array<string>(Math.abs(count)).fill(`${count > 0 ? '+' : '-'}${text}`),
  );
  return (net.length > 0 ? net : Array.from(balance.keys(), (text) => `~${text}`)).sort();
}

function pathIn(header: string): string {
  return header
    .slice(4)
    .trim()
    .replace(/\t.*/, '')
    .replace(/^[ab]\//, '');
}

function withoutSpaces(text: string): string {
  return text.replace(/\s+/g, '');
}
