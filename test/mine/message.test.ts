import { expect, test } from 'vitest';
import { isSubjectOf } from '../../src/evidence/mismatches.ts';
import { subjectLine, withoutTrailers } from '../../src/mine/message.ts';

test.each([
  ['Fix it\n\nWhy.\n\nSigned-off-by: Ada L <ada@example.com>\nChange-Id: I12\nFixes: #12', 'Fix it\n\nWhy.'],
  ['Fix it\r\n\r\nReviewed-by: Ada\r\n  Lovelace\r\n', 'Fix it'],
  [
    'Fix it\n\n* One\n\nCo-authored-by: Ada <a@b.org>\n\n* Two\n\n---------\n\nCo-authored-by: Bo',
    'Fix it\n\n* One\n\n* Two',
  ],
  ['Fix it\n\nThanks to Ada B. Lovelace <ada@laptop> for the\nreport. It was slow.', 'Fix it\n\nIt was slow.'],
  ['Fix it (thanks @ada)\n\nPatch by Ada Lovelace\nIt was slow.', 'Fix it\n\nIt was slow.'],
  ['Fix it\n\nTaken from #2 by Ada Lovelace (@ada).', 'Fix it\n\nTaken from #2 by [redacted].'],
  ['Fix it\n\nMail to ada@example.org bounced.', 'Fix it\n\nMail to [redacted] bounced.'],
])('names and addresses leave %j', (message, spec) => expect(withoutTrailers(message)).toBe(spec));

test.each([
  'authors: sort by name',
  'Fix it\n\nNote: it works thanks to the cache.\n\nBug: the last row was lost',
  'Fix it\n\nThe error raised by Python hid the @property.',
])('%j is kept whole', (message) => expect(withoutTrailers(message)).toBe(message));

test.each([
  ['Fix the\nparser\n\nWhy.', 'Fix the parser'],
  ['Fix it\nSigned-off-by: Ada <ada@example.com>', 'Fix it'],
  ['Accept ada@example.org.', 'Accept [redacted].'],
])('audit accepts the subject of %j', (message, subject) => {
  expect(subjectLine({ message })).toBe(subject);
  expect(isSubjectOf(subject, { message })).toBe(true);
});
