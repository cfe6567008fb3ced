// Valid code that @lezer/python rejects, and what to parse in its place.

/**
 * Each replacement has the length of what it replaces. The patterns also match inside strings and comments, so none
 * changes where one of those ends.
 */
const GAPS: [RegExp, (match: string) => string][] = [
  // with pair() as (first, second), and with value() as self.name
  [/ as(?= +(?:[([]|\w+[.[]))/g, () => ' , '],
  // with (first() as a, second() as b):, on one line or several. It is read as a list.
  [
    /\((?<=^([ \t]*)(?:async )?with \()(?:\r?\n(?:(?:\1[ \t].*)?\r?\n)*\1|.* as \w+,?)\)(?=:)/gm,
    (items) => `[${items.slice(1, -1).replace(/\bas /g, ' , ')}]`,
  ],
  // A string that goes on after a backslash, in a file with Windows's line ends.
  [/\\\r\n/g, () => ' \\\n'],
  // lambda first, /, second: value
  [/\/(?<=\blambda [^:\n]*, ?\/)(?=[,:])/g, () => '_'],
  // case Name():
  [/case (?<=^[ \t]+case ).*\(\).*/gm, (line) => line.replace(/(?<=\w)\(\)/g, '__')],
];

/** Returns a text of the same length and the same statements, which the grammar is likelier to accept. */
export function withoutGaps(text: string): string {
  return GAPS.reduce((rest, [pattern, replace]) => rest.replace(pattern, replace), text);
}
