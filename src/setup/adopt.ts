import type { Figures } from '../model/figures.ts';
import { lookUp } from '../model/lookup.ts';
import { type Typed, typedNumbers } from '../render/typed-numbers/find.ts';
import { figureMatcher, type Match } from '../render/typed-numbers/matching-figures.ts';

export interface Adoption {
  answers: string;
  placed: { text: string; line: number; figure: string }[];
  /** `candidates` are the figures that have that value, where nothing says which is meant. */
  unplaced: { text: string; line: number; candidates: string[] }[];
}

/** Words near a number that point to a figure, beside its own name and its row's. */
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

/** A hand-written datasheet as a template: each number or date that is plainly one figure becomes that figure. */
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
  let [done, previous]: [number, (Match & { line: number }) | undefined] = [0, undefined];

  for (const typed of typedNumbers(markdown)) {
    const { text, kind, line, offset } = typed;
    // A year may be a window's or just a year, and only its writer knows.
    const matches = kind === 'year' ? [] : matchesOf(text);
    const match = choose(matches, typed, markdown, figures, previous?.line === line ? previous : undefined);
    if (match) {
      adoption.answers += markdown.slice(done, offset) + match.template;
      adoption.placed.push({ text, line, figure: match.template });
      [done, previous] = [offset + text.length, { ...match, line }];
      continue;
    }
    const candidates = (kind === 'year' ? years.filter(({ year }) => year === text) : matches).map(
      ({ template }) => template,
    );
    if (kind !== 'year' || candidates.length > 0) adoption.unplaced.push({ text, line, candidates });
  }
  adoption.answers += markdown.slice(done);
  return adoption;
}

/** The one figure that is meant. A wrong one would be a lie that follows the corpus, so a tie places nothing. */
function choose(
  matches: Match[],
  { text, offset }: Typed,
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

  const evidence = ({ path }: Match): number => {
    const row = path.slice(0, -1);
    const isSameRow = row.length > 0 && previous?.path.slice(0, -1).join() === row.join();
    const year = path[0] === 'windows' && row[1] !== 'older' ? lookUp(figures, [...row, 'from'], true) : undefined;
    const names = (path.length === 1 ? path : path.filter((part) => part !== 'records' && part !== 'share')).map(
      (part) => {
        const cue = CUES[part];
        return Number(
          cue
            ? cue.test(path.length === 1 && part !== 'snapshot' ? after : part === 'last' ? before : around)
            : words.has(part.toLowerCase()),
        );
      },
    );
    return (
      3 * Number(isSameRow) +
      Number(year !== undefined && around.includes(String(year))) +
      names.reduce((a, b) => a + b, 0)
    );
  };
  const [best, second] = matches.map((match) => ({ match, score: evidence(match) })).sort((a, b) => b.score - a.score);
  // A small number matches something by chance, so it needs a word that points to the figure.
  const least = /^\d\d?$|^\p{L}/u.test(text) ? 1 : 0;
  return best && best.score >= least && best.score > (second?.score ?? -1) ? best.match : undefined;
}
