import { type Alignment, align } from './align.ts';
import type { StandardText, StandardTexts } from './standard-texts.ts';
import type { Words } from './words.ts';

/** Projects reword these licences and put their own names into them, so a copy may be further from SPDX's text. */
const COMMON = new Set(
  `MIT MIT-0 ISC 0BSD BSD-2-Clause BSD-3-Clause BSD-4-Clause Apache-1.1 Apache-2.0 PSF-2.0 Zlib Unlicense WTFPL BSL-1.0
  GPL-2.0 GPL-3.0 LGPL-2.0 LGPL-2.1 LGPL-3.0 AGPL-3.0 MPL-1.1 MPL-2.0 EPL-1.0 EPL-2.0 CC0-1.0 OFL-1.1 JSON`.split(
    /\s+/,
  ),
);
export const MIN_COVERAGE = 0.8;
const MIN_COVERAGE_IF_RARE = 0.9;

/** A rare licence must fit better than a common one by this many words: many differ in little but a holder's name. */
const RARE_PENALTY = 12;
/** The score that each copy costs, so that one licence of several parts is not read as several licences. */
const COPY_COST = 10;
/** Two neighbouring copies may both reach into the title or the copyright line between them. */
const MAX_OVERLAP = 8;

/**
 * Most files are a heading and an almost exact copy of one of these licences, so these are tried first. No other
 * licence could fit such a file better.
 */
const MOST_USED = ['MIT', 'Apache-2.0', 'BSD-3-Clause', 'BSD-2-Clause', 'ISC'];
const MAX_HEADING_WORDS = 30;
const MAX_UNEXPLAINED = 10;

/** The licences whose full text a file holds, in the file's order. */
export function findFullTexts(words: Words, standardTexts: StandardTexts): Alignment[] {
  for (const id of MOST_USED) {
    const [copy] = align(words, standardTexts.get(id), MIN_COVERAGE);
    if (copy && copy.start <= MAX_HEADING_WORDS && words.list.length - copy.start - copy.score <= MAX_UNEXPLAINED)
      return [copy];
  }
  return bestCopies(words, standardTexts.candidates(words));
}

/** The copies of some standard texts that together fit a file best, in the file's order. */
export function bestCopies(words: Words, candidates: StandardText[]): Alignment[] {
  const copies = candidates
    .flatMap((spdxText) => align(words, spdxText, COMMON.has(spdxText.id) ? MIN_COVERAGE : MIN_COVERAGE_IF_RARE))
    .sort((a, b) => a.end - b.end);

  // Weighted interval scheduling: `best[n]` is the best choice among the first n copies.
  const best: { score: number; copy?: Alignment; before: number }[] = [{ score: 0, before: 0 }];
  for (const [index, copy] of copies.entries()) {
    let before = index;
    while (before > 0 && (copies[before - 1] as Alignment).end > copy.start + MAX_OVERLAP) before--;
    const cost = COPY_COST + (COMMON.has(copy.spdxText.id) ? 0 : RARE_PENALTY);
    const scoreWithCopy = (best[before]?.score ?? 0) + Math.max(1, copy.score - cost);
    const bestWithout = best[index];
    best.push(bestWithout && bestWithout.score >= scoreWithCopy ? bestWithout : { score: scoreWithCopy, copy, before });
  }
  const chosen: Alignment[] = [];
  for (let choice = best.at(-1); choice?.copy; choice = best[choice.before]) chosen.push(choice.copy);
  return chosen.reverse();
}
