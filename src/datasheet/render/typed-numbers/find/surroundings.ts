import { contains, type Span } from '../statements.ts';
import { BLOCK_END, type PageText } from './page-text.ts';

/** The words around a typed number, from which a reader tells what it counts. */
export interface Surroundings {
  /** The words that follow the number and belong to it, such as "real pull requests". */
  phrase: string;
  /** The words that label it: "Tasks" in "Tasks: 12" or "Tasks (12)", or the labels of its row and its column. */
  label: string;
  /** The rest of its sentence. */
  before: string;
  after: string;
  /** The heading of its section. */
  heading: string;
  /** Whether other cells of its table row are numbers, as where a table compares several datasets. */
  hasNumbersBeside?: boolean;
  /** Whether its table has other rows besides the heading. */
  hasOtherRows?: boolean;
  /** Set if it has a table's cell or a list's item to itself, but for a label. Numbers of one column or list have the same. */
  column?: number;
}

/** The full stop of an abbreviation ends no sentence. */
const SENTENCE_END = `${BLOCK_END}|(?<!\\b(?:e\\.g|i\\.e|vs|approx|avg|no))[.!?]\\s|[。！？]`;
const UP_TO_SENTENCE = new RegExp(`^.*(?:${SENTENCE_END})`, 'is');
const FROM_SENTENCE_END = new RegExp(`(?:${SENTENCE_END}).*`, 'is');
const MAX_CHARACTERS = 240;

const LINKING_WORDS =
  'of|from|in|into|with|and|or|that|which|for|to|as|by|on|at|per|each|across|over|spanning|covering|is|are|was|were|has|have|the';
/** A comma ends a phrase only after a plural, so that "real, tested fixes" is one phrase. */
const PHRASE_END = new RegExp(
  `(?:(?:^|\\s)(?:${LINKING_WORDS})\\b|(?<=^|s),|[;:()[\\]/|=–—，、；：（）的和]|\\s-\\s|(?<![a-z\\d-])\\d).*`,
  'is',
);
/** The text before a colon, an equals sign, a dash or an opening bracket, back to the last punctuation. */
const LABEL = /([^,;，；、:：()（）]*(?:\([^()]*\)|（[^()]*）)?)\s*(?:[:：=(（]|\s[-–—]\s)\s*(?:n ?= ?)?$/i;

export function surroundingsOf({ start, end }: Span, page: PageText): Surroundings {
  const before = tidy(page.text.slice(Math.max(0, start - MAX_CHARACTERS), start).replace(UP_TO_SENTENCE, ''));
  const following = tidy(page.text.slice(end, end + MAX_CHARACTERS).replace(FROM_SENTENCE_END, ''));
  // A number on a line of its own, as in "<h3>200</h3> tasks", is explained by the next line.
  const after = before.trim() === '' ? following.replace(/^[\s;]+/, ' ') : following;
  const phrase = after.replace(/^[\s+-]+/, '').replace(PHRASE_END, '');
  const heading = page.headings.findLast((each) => each.end <= start);
  // A number with fewer than three words beside it has its cell to itself.
  const isAlone = !/\p{L}.*\s.*\s\p{L}/u.test(`${before} ${after}`.trim());
  const label = LABEL.exec(before)?.[1];
  const list = page.lists.findLast((each) => contains(each, start));
  const table = tableAround(start, page);
  return {
    phrase: phrase.split(' ').slice(0, 5).join(' ').trim(),
    label: [label ?? [], isAlone || (phrase === '' && !label) ? table.labels : []].flat().join('; ').trim(),
    before,
    after,
    heading: heading ? textIn(heading, page) : '',
    hasNumbersBeside: table.numbers > 1,
    hasOtherRows: table.rows > 2,
    column: (isAlone ? table.column : undefined) ?? (label && phrase === '' ? list?.start : undefined),
  };
}

/**
 * Reads the table row at an offset: how many of its cells start with a number, and the labels of that cell. They are the
 * texts to its left and the heading of its column, or the cell below if it is in the first row.
 */
function tableAround(
  offset: number,
  page: PageText,
): { labels: string[]; numbers: number; rows: number; column?: number } {
  const isAt = (cell: Span): boolean => contains(cell, offset);
  const rows = page.tables.findLast((table) => table.some((cells) => cells.some(isAt))) ?? [];
  const row = rows.find((cells) => cells.some(isAt));
  if (!row) return { labels: [], numbers: 0, rows: 0 };
  const column = row.findIndex(isAt);
  // A number in the first column of several rows, such as a rank or a tier, names its row and counts nothing.
  const heading = column === 0 && rows.length > 2 ? undefined : rows[row === rows[0] ? 1 : 0]?.[column];
  const isHeading = row === rows[0] && /\p{L}/u.test(textIn(row[column] as Span, page));
  const labels = [...(isHeading ? [] : row.slice(0, column)), ...(heading ? [heading] : [])]
    .map((cell) => textIn(cell, page).slice(0, 100))
    .filter((text) => /\p{L}/u.test(text) && !/^\d[\d,.]* ?[kmb]$/i.test(text));
  return {
    labels,
    numbers: row.filter((cell) => /^\d/.test(textIn(cell, page))).length,
    rows: rows.length,
    column: heading?.start,
  };
}

function textIn({ start, end }: Span, { text }: PageText): string {
  return tidy(text.slice(start, end)).trim();
}

function tidy(text: string): string {
  return text.replace(/\s+/g, ' ');
}
