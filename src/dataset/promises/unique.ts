import type { Duplicates } from '../records/duplicates.ts';
import { counted, quoted } from '../text/phrases.ts';
import { showPlace } from '../text/position.ts';
import type { Violation } from './promise.ts';
import { definePromise } from './promise.ts';

/** The most duplicates that get a finding each. A corpus that was appended to itself could have millions. */
const MAX_LISTED = 1000;

export const uniquePromise = definePromise({
  setting: 'switch',
  isOnByDefault: true,
  description: 'No two records share an id or a fingerprint.',
  findings: { duplicate: { severity: 'error', meaning: 'Two records share an id or a fingerprint.' } },
  offer: { value: true, comment: 'no two records share an id or a fingerprint' },
  checkDuplicates: listDuplicates,
});

function listDuplicates({ count, repeats }: Duplicates): Violation<'duplicate'>[] {
  const violations: Violation<'duplicate'>[] = [];
  for (const { position, first, key, value } of repeats()) {
    if (violations.length === MAX_LISTED) {
      const [all, listed] = [counted(count ?? 0, 'record'), counted(MAX_LISTED, 'finding')];
      const message = `${all} repeat an id or a fingerprint. Only the first ${listed} follow; \`datasheet explain duplicates\` lists them all.`;
      // The summary goes first, since the terminal shows only the first few findings of each code.
      return [{ code: 'duplicate', message, place: { file: violations[0]?.place.file } }, ...violations];
    }
    const where =
      first.file === position.file && first.line !== position.line
        ? `line ${first.line} and line ${position.line}`
        : `${showPlace(first)} and ${showPlace(position)}`;
    const remedy = 'Delete one of the two, or set `promises.unique: false` to publish the count of duplicates instead.';
    violations.push({
      code: 'duplicate',
      message: `The ${key} ${quoted(value())} is on both ${where}. ${remedy}`,
      place: position,
    });
  }
  return violations;
}
