import type { Duplicates } from '../figures/repeats.ts';
import { type Finding, finding } from '../model/finding.ts';
import { counted, quoted } from '../model/phrases.ts';
import { showPlace } from '../model/position.ts';

/** A corpus that was appended to itself has millions, and one more finding would tell nothing new. */
const MOST_LISTED = 1000;

export function uniqueFindings({ count, repeats }: Duplicates): Finding[] {
  const findings: Finding[] = [];
  for (const { position, first, key, value } of repeats()) {
    if (findings.length === MOST_LISTED) {
      const [all, listed] = [counted(count ?? 0, 'record'), counted(MOST_LISTED, 'finding')];
      const message = `${all} repeat an id or a fingerprint. Only the first ${listed} follow; \`datasheet explain duplicates\` lists them all.`;
      // It goes first, since a terminal shows only a few findings of a code.
      return [finding('duplicate', message, { file: findings[0]?.file }), ...findings];
    }
    const where =
      first.file === position.file && first.line !== position.line
        ? `line ${first.line} and line ${position.line}`
        : `${showPlace(first)} and ${showPlace(position)}`;
    const remedy = 'Delete one of the two, or set `promises.unique: false` to publish the count of duplicates instead.';
    findings.push(finding('duplicate', `The ${key} ${quoted(value())} is on both ${where}. ${remedy}`, position));
  }
  return findings;
}
