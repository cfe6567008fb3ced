import type { StandardText } from './standard-texts.ts';
import { isSameWord, type Words } from './words.ts';

/** One copy of SPDX's text of a licence in a file. Positions are indexes into the file's words. */
export interface Alignment {
  spdxText: StandardText;
  start: number;
  end: number;
  /** The share of the standard text's terms that the copy has. */
  coverage: number;
  /** The number of matching words, less the missing or added ones. A higher score means a better fit. */
  score: number;
  differences: WordDifference[];
}

/** A place where the file has the words from `start` up to `end`, and the standard text has `replaced`. */
export interface WordDifference {
  start: number;
  end: number;
  replaced: string[];
  /** The standard text's words just before the place. */
  before: string[];
  isInTerms: boolean;
  isInDisclaimer: boolean;
}

/** Words that follow one another in both the file and the standard text. */
interface Match {
  inFile: number;
  inSpdx: number;
  length: number;
}

/** The most that an inserted clause lowers the score. Without a cap, a long clause would split the copy in two. */
const MAX_INSERTION_COST = 40;
const MAX_INSERTED_WORDS = 400;
const MAX_SKIPPED_MATCHES = 30;
const CONTEXT_WORDS = 12;

/**
 * Finds each copy of SPDX's text of a licence among a file's words from `start` up to `end`. A copy must have at least
 * the share `minCoverage` of the terms.
 */
export function align(
  words: Words,
  spdxText: StandardText,
  minCoverage: number,
  [start, end] = [0, words.list.length],
): Alignment[] {
  const matches = findMatches(words, spdxText, start, end);
  const { scores, previous } = scoreChains(matches, spdxText);
  const taken = new Set<number>();
  const alignments: Alignment[] = [];
  for (const last of [...matches.keys()].sort((a, b) => (scores[b] ?? 0) - (scores[a] ?? 0))) {
    const chain: Match[] = [];
    for (let index = last; index !== -1 && !taken.has(index); index = previous[index] ?? -1) {
      taken.add(index);
      chain.push(matches[index] as Match);
    }
    const length = chain.reduce((sum, match) => sum + match.length, 0);
    if (length === 0 || length < minCoverage * (spdxText.termsEnd - spdxText.termsStart)) continue;
    const alignment = toAlignment(chain.reverse(), spdxText, words);
    if (alignment.coverage >= minCoverage) alignments.push(alignment);
  }
  return alignments;
}

/** Walks through the file, and at each word takes the longest stretch that the standard text has too. */
function findMatches({ list, triples }: Words, spdxText: StandardText, start: number, end: number): Match[] {
  const matches: Match[] = [];
  let expected = 0;
  for (let inFile = start; inFile < end - 2; ) {
    let best: Match | undefined;
    for (const inSpdx of spdxText.places.get(triples[inFile] as number) ?? []) {
      if (inSpdx < spdxText.headingEnd) continue;
      let length = 0;
      while (inFile + length < end && list[inFile + length] === spdxText.words[inSpdx + length]) length++;
      const isNearer = best?.length === length && Math.abs(inSpdx - expected) < Math.abs(best.inSpdx - expected);
      if (length > (best?.length ?? 2) || isNearer) best = { inFile, inSpdx, length };
    }
    if (best) {
      matches.push(best);
      expected = best.inSpdx + best.length;
    }
    inFile += best?.length ?? 1;
  }
  return matches;
}

/** For each match, the score of the best chain of matches that ends with it, and the match before it in that chain. */
function scoreChains(matches: Match[], spdxText: StandardText): { scores: number[]; previous: number[] } {
  const [scores, previous]: [number[], number[]] = [[], []];
  for (const [index, match] of matches.entries()) {
    scores.push(match.length - termsBetween(spdxText, 0, match.inSpdx));
    previous.push(-1);
    for (let earlier = Math.max(0, index - MAX_SKIPPED_MATCHES); earlier < index; earlier++) {
      const score = (scores[earlier] as number) + gainOf(matches[earlier] as Match, match, spdxText);
      if (score >= (scores[index] as number)) [scores[index], previous[index]] = [score, earlier];
    }
  }
  const missingAfter = (match: Match): number => termsBetween(spdxText, match.inSpdx + match.length, Infinity);
  return { scores: matches.map((match, index) => (scores[index] as number) - missingAfter(match)), previous };
}

/** What a match adds to the score of a chain that ends with `before`. */
function gainOf(before: Match, match: Match, spdxText: StandardText): number {
  const next = withoutOverlap(before, match);
  const spdxEnd = before.inSpdx + before.length;
  const inserted = next.inFile - before.inFile - before.length;
  if (next.length <= 0 || inserted > MAX_INSERTED_WORDS) return -Infinity;
  const cost = isInTerms(spdxText, spdxEnd, next) ? Math.min(inserted, MAX_INSERTION_COST) : inserted;
  return next.length - Math.max(cost, termsBetween(spdxText, spdxEnd, next.inSpdx));
}

/** Trims from the start of `match` any words of the standard text that `before` has already matched. */
function withoutOverlap(before: Match, match: Match): Match {
  const overlap = before.inSpdx + before.length - match.inSpdx;
  if (overlap <= 0) return match;
  return { inFile: match.inFile + overlap, inSpdx: match.inSpdx + overlap, length: match.length - overlap };
}

function isInTerms({ termsStart, termsEnd }: StandardText, gapStart: number, next: Match): boolean {
  return gapStart > termsStart && next.inSpdx < termsEnd;
}

/** How many words of the standard text's terms lie between two of its places. */
function termsBetween({ termsStart, termsEnd }: StandardText, from: number, to: number): number {
  return Math.max(0, Math.min(to, termsEnd) - Math.max(from, termsStart));
}

function toAlignment(chain: Match[], spdxText: StandardText, { list }: Words): Alignment {
  const [first, last] = [chain[0], chain.at(-1)] as [Match, Match];
  const differences: WordDifference[] = [];
  const differ = (start: number, end: number, from: number, to: number, isInTerms: boolean): void => {
    const [replaced, before] = [
      spdxText.words.slice(from, to),
      spdxText.words.slice(Math.max(0, from - CONTEXT_WORDS), from),
    ];
    const isInDisclaimer = spdxText.inCapitals.slice(from, to).filter(Boolean).length >= 0.9 * replaced.length;
    differences.push({ start, end, replaced, before, isInTerms, isInDisclaimer });
  };
  let missing = termsBetween(spdxText, 0, first.inSpdx) + termsBetween(spdxText, last.inSpdx + last.length, Infinity);
  let score = first.length - missing;
  for (const [index, match] of chain.slice(1).entries()) {
    const before = chain[index] as Match;
    const next = withoutOverlap(before, match);
    const gapStart = before.inSpdx + before.length;
    score += gainOf(before, match, spdxText);
    missing += termsBetween(spdxText, gapStart, next.inSpdx);
    differ(before.inFile + before.length, next.inFile, gapStart, next.inSpdx, isInTerms(spdxText, gapStart, next));
  }

  // A match has three words or more, so a difference near either end of the terms cuts off the words beyond it.
  const { termsStart, termsEnd } = spdxText;
  const [matchEnd, spdxEnd] = [last.inFile + last.length, last.inSpdx + last.length];
  const [head, tail] = [spdxText.words.slice(termsStart, first.inSpdx), spdxText.words.slice(spdxEnd, termsEnd)];
  const start = first.inFile - adjoiningWordCount(list.slice(0, first.inFile).reverse(), head);
  const end = matchEnd + adjoiningWordCount(list.slice(matchEnd), tail);
  if (head.length > 0) differ(start, first.inFile, termsStart, first.inSpdx, true);
  if (tail.length > 0) differ(matchEnd, end, spdxEnd, termsEnd, true);
  return { spdxText, start, end, coverage: 1 - missing / (termsEnd - termsStart), score, differences };
}

/** How many of the words next to a copy still belong to it, because the last of them is one that the copy lacks. */
function adjoiningWordCount(neighbours: string[], lacking: string[]): number {
  const near = neighbours.slice(0, Math.min(lacking.length + 1, CONTEXT_WORDS));
  return near.findLastIndex((word) => word.length > 3 && lacking.some((other) => isSameWord(word, other))) + 1;
}
