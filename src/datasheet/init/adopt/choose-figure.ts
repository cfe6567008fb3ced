import type { Figures } from '../../../dataset/records/figures.ts';
import { lookUp } from '../../figures/lookup.ts';
import type { TypedNumber } from '../../render/typed-numbers/find.ts';
import type { FigureMatch } from '../../render/typed-numbers/matching-figures.ts';

/** For a part of a figure's name, the words near a typed number which suggest that the number is that figure. */
const CUES: Record<string, RegExp> = {
  records:
    /^\W*((?!of |or |and |the )[\w,-]+ ){0,2}(records|tasks|instances|examples|samples|items|rows|bugs|problems|documents|defects|fixes|entries)\b/,
  projects: /^\W*((?!of |or |and |the )[\w,-]+ ){0,2}(projects|repos)/,
  top1: /largest (single )?project\b/,
  top10: /(ten|10) largest|top (ten|10)/,
  emails: /e-?mail|address/,
  snapshot: /snapshot|as of|taken/,
  first: /between|from|since|oldest|earliest/,
  last: /\b(and|to|until) $|newest|latest/,
  older: /before|earlier|older/,
};

/**
 * Words that show a window to be more than one year. "In 2025" may have the count of "2025 or later" today, and would be
 * false once the window had moved on.
 */
const OPEN_ENDED = /later|since|onwards?|after|from|newer|last|past|recent|\d\+|[≥>]|\d ?(-|–|to|and|or) ?\d/;
const WINDOW_WORDS: Record<string, RegExp> = {
  twoYears: OPEN_ENDED,
  threeYears: OPEN_ENDED,
  older: /before|earlier|older|until|up to|prior|pre-|[≤<]/,
};

interface Context {
  markdown: string;
  figures: Figures;
  /** The figure that was chosen for the number before this one, if that is in the same sentence or table row. */
  previous: FigureMatch | undefined;
  /** Whether even a large number needs words that point to its figure. */
  needsCue: boolean;
}

/**
 * Picks the figure that a typed number means, judging by the words around it. Returns undefined on a tie, because a
 * wrong figure would make the sentence false as the corpus changes.
 */
export function chooseFigure(
  matches: FigureMatch[],
  { text, offset }: TypedNumber,
  { markdown, figures, previous, needsCue }: Context,
): FigureMatch | undefined {
  const tidy = (part: string): string => part.replace(/\s+/g, ' ').toLowerCase();
  const end = offset + text.length;
  const before = tidy(markdown.slice(Math.max(0, offset - 80), offset).replace(/^.*(\n\r?\n|\|\r?\n|\.\s)/s, ''));
  const after = tidy(markdown.slice(end, end + 60).replace(/(\n\r?\n|\|\r?\n|\.\s).*/s, ''));
  const around = `${before} ${after}`;
  const words = new Set(
    around.match(/[\p{L}\d](?:[\p{L}\d._+-]*[\p{L}\d+])?/gu)?.flatMap((word) => [word, ...word.split('-')]),
  );

  // A label stands before its number, as in "Number of samples: 106".
  const label = /(\w+)(?: \([^)]*\))?[*_]*:[*_ ]*$/.exec(before)?.[1] ?? '';

  const scoreOf = ({ path }: FigureMatch): number => {
    const row = path.slice(0, -1);
    const isSameRow = row.length > 0 && previous?.path.slice(0, -1).join() === row.join();
    const year = path[0] === 'windows' && row[1] !== 'older' ? lookUp(figures, [...row, 'from'], true) : undefined;
    const isTopLevel = path.length === 1;
    const isMentioned = (part: string): boolean => {
      const cue = Object.hasOwn(CUES, part) ? CUES[part] : undefined;
      if (!cue) return words.has(part.toLowerCase());
      if (isTopLevel && part !== 'snapshot') return cue.test(after) || cue.test(label);
      return cue.test(part === 'last' ? before : around);
    };
    const nameParts = isTopLevel ? path : path.filter((part) => part !== 'records' && part !== 'share');
    const isYearMentioned = year !== undefined && around.includes(String(year));
    return 3 * Number(isSameRow) + Number(isYearMentioned) + nameParts.filter(isMentioned).length;
  };
  const fitsWindow = ({ path: [name, window = ''] }: FigureMatch): boolean =>
    name !== 'windows' || (WINDOW_WORDS[window]?.test(around) ?? true);
  const [best, second] = matches
    .filter(fitsWindow)
    .map((match) => ({ match, score: scoreOf(match) }))
    .sort((a, b) => b.score - a.score);
  // A small or spelt-out number can equal a figure by chance, so it needs some context that points to the figure.
  const minScore = needsCue || /^\d\d?$|^\p{L}/u.test(text) ? 1 : 0;
  return best && best.score >= minScore && best.score > (second?.score ?? -1) ? best.match : undefined;
}
