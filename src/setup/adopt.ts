import type { Figures } from '../model/figures.ts';
import { lookUp } from '../model/lookup.ts';
import { type TypedNumber, typedNumbers } from '../render/typed-numbers/find.ts';
import { figureMatcher, type Match } from '../render/typed-numbers/matching-figures.ts';

export interface Adoption {
  /** The text for answers.md. */
  answers: string;
  /** The numbers and dates that were replaced with a figure. */
  placed: { text: string; line: number; figure: string }[];
  /** The numbers and dates that were left as typed. `candidates` are the figures that have the same value. */
  unplaced: { text: string; line: number; candidates: string[] }[];
}

/** For a part of a figure's name, the words near a typed number which suggest that the number is that figure. */
const CUES: Record<string, RegExp> = {
  records: /^\W*(records|tasks|instances|examples|samples|items|rows|bugs|problems)\b/,
  projects: /^\W*(projects|repos)/,
  top1: /largest (single )?project\b/,
  top10: /(ten|10) largest|top (ten|10)/,
  emails: /e-?mail|address/,
  snapshot: /snapshot|as of|taken/,
  first: /between|from|since|oldest|earliest/,
  last: /\b(and|to|until) $|newest|latest/,
  older: /before|earlier|older/,
};

/** Turns a hand-written datasheet into a template, by replacing each number or date that is clearly one figure. */
export function adopt(original: string, figures: Figures): Adoption {
  const markdown = original.replaceAll('{{', '\\{{');
  const matchesOf = figureMatcher(figures);
  const years =
    figures.windows?.flatMap(({ value, from, to }) =>
      [
        ['from', from],
        ['to', to],
      ].map(([end, year]) => ({ year: String(year), template: `{{windows.${value}.${end}}}` })),
    ) ?? [];
  const adoption: Adoption = { answers: '', placed: [], unplaced: [] };
  let copiedUpTo = 0;
  let previous: (Match & { line: number }) | undefined;

  for (const typed of typedNumbers(markdown)) {
    const { text, kind, line, offset } = typed;
    // A year is never replaced: only the writer knows whether it is the bound of a date window or just a year.
    const matches = kind === 'year' ? [] : matchesOf(text);
    const match = chooseFigure(matches, typed, markdown, figures, previous?.line === line ? previous : undefined);
    if (match) {
      adoption.answers += markdown.slice(copiedUpTo, offset) + match.template;
      adoption.placed.push({ text, line, figure: match.template });
      copiedUpTo = offset + text.length;
      previous = { ...match, line };
      continue;
    }
    const candidates = (kind === 'year' ? years.filter(({ year }) => year === text) : matches).map(
      ({ template }) => template,
    );
    if (kind !== 'year' || candidates.length > 0) adoption.unplaced.push({ text, line, candidates });
  }
  adoption.answers += markdown.slice(copiedUpTo);
  return adoption;
}

/**
 * Picks the figure that a typed number means, judging by the words around it. Returns undefined on a tie, because a
 * wrong figure would make the sentence false as the corpus changes.
 */
function chooseFigure(
  matches: Match[],
  { text, offset }: TypedNumber,
  markdown: string,
  figures: Figures,
  previous: Match | undefined,
): Match | undefined {
  const before = markdown
    .slice(Math.max(0, offset - 80), offset)
    .replace(/^.*(\n\n|\|\n|\.\s)/s, '')
    .replace(/\s+/g, ' ')
    .toLowerCase();
  const after = markdown
    .slice(offset + text.length, offset + text.length + 60)
    .replace(/(\n\n|\|\n|\.\s).*/s, '')
    .replace(/\s+/g, ' ')
    .toLowerCase();
  const around = `${before} ${after}`;

  const words = new Set(
    around.match(/[\p{L}\d](?:[\p{L}\d._+-]*[\p{L}\d+])?/gu)?.flatMap((word) => [word, ...word.split('-')]),
  );

  const scoreOf = ({ path }: Match): number => {
    const row = path.slice(0, -1);
    const isSameRow = row.length > 0 && previous?.path.slice(0, -1).join() === row.join();
    const year = path[0] === 'windows' && row[1] !== 'older' ? lookUp(figures, [...row, 'from'], true) : undefined;
    const isTopLevel = path.length === 1;
    const isMentioned = (part: string): boolean => {
      const cue = Object.hasOwn(CUES, part) ? CUES[part] : undefined;
      if (!cue) return words.has(part.toLowerCase());
      if (isTopLevel && part !== 'snapshot') return cue.test(after);
      return cue.test(part === 'last' ? before : around);
    };
    const nameParts = isTopLevel ? path : path.filter((part) => part !== 'records' && part !== 'share');
    const isYearMentioned = year !== undefined && around.includes(String(year));
    return 3 * Number(isSameRow) + Number(isYearMentioned) + nameParts.filter(isMentioned).length;
  };
  const [best, second] = matches.map((match) => ({ match, score: scoreOf(match) })).sort((a, b) => b.score - a.score);
  // A small or spelt-out number can equal a figure by chance, so it needs some context that points to the figure.
  const minScore = /^\d\d?$|^\p{L}/u.test(text) ? 1 : 0;
  return best && best.score >= minScore && best.score > (second?.score ?? -1) ? best.match : undefined;
}
