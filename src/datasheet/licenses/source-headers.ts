import { type Collector, collectItems } from '../../dataset/records/collector.ts';
import { HEADER_SEARCH_LENGTH } from '../../dataset/records/feed.ts';
import { type Finding, finding } from '../../dataset/report/finding.ts';
import { quoted, recordName } from '../../dataset/text/phrases.ts';
import { canBeMet, idsIn, parseExpression, spdxSpelling, textId } from './spdx.ts';
import { tagsIn } from './text/notices.ts';
import { plainWords } from './text/words.ts';

const HINT = /licen[cs]e|permission is hereby|redistribution and use/i;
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
/**
 * Short licences are pasted whole into source files, and their opening words identify only the family. Each row has the
 * opening words, a pattern for the family's ids, and the family's name.
 */
const FAMILIES: [RegExp, RegExp, string][] = [
  [
    /permission is hereby granted free of charge to any person obtaining a copy of this software/,
    /^(MIT|X11|JSON)/,
    'MIT',
  ],
  [/redistribution and use in source and binary forms with or without modification/, /BSD/, 'BSD'],
];

/**
 * Warns of each record whose text has the header of a licence that the record does not claim. To detect a new kind of
 * header, also add its words to the scanner's `mayHaveHeader`.
 */
export const foreignHeaders: Collector<unknown, Finding[]> = collectItems((entry, position) => {
  const {
    fields,
    role: { id, license },
  } = entry;
  if (license === undefined) return undefined;
  let previousHead = '';
  for (const field of Object.keys(fields)) {
    const value = fields[field];
    const head = typeof value === 'string' ? headOf(value) : '';
    // Skip a field that starts like the previous one, as a file before and after a fix usually does.
    const found = head !== previousHead && foreignLicense(head, license);
    previousHead = head;
    if (!found) continue;
    const remedy = 'Check which licence covers that file, then correct the claim or take the record out.';
    return finding(
      'license-header',
      `${recordName(id)} ${entry.isIdentified ? 'is from a project under' : 'claims'} ${spdxSpelling(license)}, but its ${quoted(field)} is marked as ${found}. ${remedy}`,
      position,
    );
  }
  return undefined;
}, 'header');

/** Returns the part of a text that is searched for a licence header. */
export function headOf(text: string): string {
  return text.length > 25 ? text.slice(0, HEADER_SEARCH_LENGTH) : '';
}

/** Returns the licence that the head of a text is marked with, if the claim does not cover it. */
export function foreignLicense(head: string, claim: string): string | undefined {
  if (!HINT.test(head)) return undefined;
  const words = plainWords(head);
  const marks = [...tagsIn(head), ...headersIn(words)];
  const families = FAMILIES.filter(([opening]) => opening.test(words));
  const expression = marks.length + families.length > 0 ? parseExpression(claim) : undefined;
  if (!expression) return undefined;

  const claimed = idsIn(expression);
  const foreign = marks
    .flatMap((mark) => parseExpression(mark) ?? [])
    .find(({ tree }) => !canBeMet(tree, (term) => claimed.includes(textId(term))));
  return foreign?.text ?? families.find(([, ids]) => !claimed.some((id) => ids.test(id)))?.[2];
}

/** Returns the ids of the licences whose standard header occurs in `words`, which is the output of `plainWords`. */
function headersIn(words: string): string[] {
  return HEADERS.flatMap(([pattern, id]) =>
    Array.from(words.matchAll(pattern), (match) => id(...match.slice(1).map((group) => group ?? ''))),
  );
}
