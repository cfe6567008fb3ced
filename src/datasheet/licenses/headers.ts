/** Patterns for standard licence headers, each with a function that builds the licence's id from the match. */
const HEADERS: [RegExp, (...groups: string[]) => string][] = [
  [/under the apache license version 2 0/g, () => 'Apache-2.0'],
  [/subject to the terms of the mozilla public license v(?:ersion)? 2 0/g, () => 'MPL-2.0'],
  [/under the terms of the eclipse public license (?:v|version)? ?([12]) 0/g, (major) => `EPL-${major}.0`],
  [
    /under the terms of the gnu (lesser |library |affero )?general public license (?:\w+ ){0,12}?v(?:ersion )?([23])( 1)?\b/g,
    (kind, major, minor) => `${kind === '' ? '' : kind === 'affero ' ? 'A' : 'L'}GPL-${major}.${minor ? 1 : 0}`,
  ],
];

/** Returns the ids of the licences whose standard header occurs in `words`, which is the output of `plainWords`. */
export function headersIn(words: string): string[] {
  return HEADERS.flatMap(([pattern, id]) =>
    Array.from(words.matchAll(pattern), (match) => id(...match.slice(1).map((group) => group ?? ''))),
  );
}
