import type { Duplicates } from '../figures/duplicates.ts';
import { type Finding, finding } from '../model/finding.ts';
import { quoted } from '../model/phrases.ts';
import { showPlace } from '../model/position.ts';

export function uniqueFindings({ repeats }: Duplicates): Finding[] {
  return repeats.map(({ position, first, key, value }) => {
    const where =
      first.file === position.file && first.line !== position.line
        ? `line ${first.line} and line ${position.line}`
        : `${showPlace(first)} and ${showPlace(position)}`;
    const remedy = 'Delete one of the two, or set `promises.unique: false` to publish the count of duplicates instead.';
    return finding('duplicate', `The ${key} ${quoted(value)} is on both ${where}. ${remedy}`, position);
  });
}
