import type { Collector } from '../model/collector.ts';
import { byPosition, type Position } from '../model/position.ts';
import { headersIn, plainWords, tagsIn } from './headers.ts';
import { holds, idsIn, parseExpression, textId } from './spdx.ts';

/** A record whose own text is marked with a licence that it does not claim. */
export interface ForeignHeader {
  id?: string;
  field: string;
  claim: string;
  found: string;
  position: Position;
}

/** Headers open a file. Further down, the same words are usually about licences, not a grant of one. */
const HEAD_LENGTH = 3000;
const HINT = /licen[cs]e|permission is hereby|redistribution and use/i;
/** Short licences are pasted whole, and their opening words give only the family. */
const FAMILIES: [RegExp, RegExp, string][] = [
  [
    /permission is hereby granted free of charge to any person obtaining a copy of this software/,
    /^(MIT|X11|JSON)/,
    'MIT',
  ],
  [/redistribution and use in source and binary forms with or without modification/, /BSD/, 'BSD'],
];

export const foreignHeaders: Collector<ForeignHeader[], ForeignHeader[]> = {
  start: () => [],
  add(found, { fields, role: { id, license: claim } }, position) {
    if (claim === undefined) return;
    for (const [field, value] of Object.entries(fields)) {
      const head = typeof value === 'string' && value.length > 25 ? value.slice(0, HEAD_LENGTH) : '';
      const other = HINT.test(head) && foreignLicense(head, claim);
      if (!other) continue;
      // A copy, since a slice would keep the record's whole text alive.
      found.push({ id, field, claim, found: structuredClone(other), position });
      return;
    }
  },
  merge: (a, b) => a.concat(b),
  finish: (found) => found.sort((a, b) => byPosition(a.position, b.position)),
};

function foreignLicense(head: string, claim: string): string | undefined {
  const words = plainWords(head);
  const marks = [...tagsIn(head), ...headersIn(words)];
  const families = FAMILIES.filter(([opening]) => opening.test(words));
  const expression = marks.length + families.length > 0 ? parseExpression(claim) : undefined;
  if (!expression) return undefined;

  const claimed = idsIn(expression);
  const foreign = marks
    .flatMap((mark) => parseExpression(mark) ?? [])
    .find(({ tree }) => !holds(tree, (term) => claimed.includes(textId(term))));
  return foreign?.text ?? families.find(([, ids]) => !claimed.some((id) => ids.test(id)))?.[2];
}
