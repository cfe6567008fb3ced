import type { FigureMatch } from '../../render/typed-numbers/match/equal-figures.ts';
import type { Choice } from '../../render/typed-numbers/match/evidence.ts';
import type { Page } from './page.ts';

/** A page, and what its own words say of each of its numbers. */
export interface PageChoices {
  page: Page;
  choices: Choice[];
}

/** A language tag at the end of a page's name, as in README.zh-CN.md, README_ja.md or README-en.md. */
const LANGUAGE = /[._-][a-z]{2}(?:[_-][a-z]{2,4})?(?=\.\w+$)/i;

export function isTranslationOf(path: string, other: string): boolean {
  return path !== other && path.replace(LANGUAGE, '').toLowerCase() === other.replace(LANGUAGE, '').toLowerCase();
}

/**
 * Gives a number the figure that the same number has in a translation of its page. The tool reads few languages, but
 * translations have the same sections, with the same numbers in each.
 */
export function withTranslatedFigures(own: PageChoices, all: PageChoices[]): Choice[] {
  const twins = all.filter(({ page }) => isTranslationOf(page.file, own.page.file));
  return own.choices.map((choice) => {
    if (choice.figure || choice.equal.length === 0) return choice;
    return { ...choice, figure: twins.map((twin) => figureInTwin(choice, own, twin)).find(Boolean) };
  });
}

function figureInTwin(choice: Choice, own: PageChoices, twin: PageChoices): FigureMatch | undefined {
  const sectionOf = ({ headings }: Page, offset: number): number =>
    own.page.headings.length === twin.page.headings.length ? headings.findLastIndex(({ start }) => start <= offset) : 0;
  const section = sectionOf(own.page, choice.number.start);
  const [ours = [], theirs = []] = [own, twin].map((side) =>
    occurrences(choice, side).filter(({ start }) => sectionOf(side.page, start) === section),
  );
  const index = ours.findIndex(({ start }) => start === choice.number.start);
  if (index === -1) return undefined;
  if (ours.length === theirs.length) return theirs[index]?.figure;
  // Where one page repeats a number more often, the two cannot be paired, unless it is large and always means one thing.
  const [only, second] = new Set(theirs.map(({ figure }) => figure));
  return !second && theirs.every(({ figure }) => figure) && (ours.length < theirs.length || Number(only?.value) > 100)
    ? only
    : undefined;
}

/** Lists the places of a page that have the value of `choice`, typed or live, each with its figure if that is known. */
function occurrences({ equal }: Choice, { page, choices }: PageChoices): { start: number; figure?: FigureMatch }[] {
  // A template may leave out the last part of a path, as in `percent byLicense.MIT`.
  const byPath = new Map<string, FigureMatch>();
  for (const match of equal.toReversed())
    byPath.set(match.path.slice(0, -1).join(), match).set(match.path.join(), match);
  const figureAt = (named: string[] = []): FigureMatch | undefined =>
    named.length > 0 ? byPath.get(named.join()) : undefined;
  const typed = choices.flatMap(({ number: { start }, equal: [first], figure }) =>
    figureAt(first?.path) && !page.isHistory(start) ? [{ start, figure: figureAt(figure?.path) }] : [],
  );
  const live = page.markers.flatMap(({ start, paths }) =>
    paths.flatMap((path) => (figureAt(path) ? [{ start, figure: figureAt(path) }] : [])),
  );
  return [...typed, ...live].sort((a, b) => a.start - b.start);
}
