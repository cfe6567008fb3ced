/** For each placeholder that a command leaves in place of a name, a test of whether it may stand for some text. */
export type Placeholders = Record<string, (replaced: string) => boolean>;

/** The longest text that a placeholder can stand for. */
const LONGEST_NAME = 300;
/** A tag that prints a value. One that opens a block or a comment does not count, since it could hide what follows. */
const PRINTING_TAG = /^\{\{\s*[\p{L}@].*?\}\}/u;
const WORD = /^[\p{L}\d.,%/()_-]+/u;

/**
 * Whether the text `now` still says all that `published` did. It may differ in spacing, go on for longer, and have
 * placeholders in place of names. A `{{…}}` that prints a figure may become another, or one word, since the figure can be
 * renamed or dropped.
 */
export function keepsText(published: string, now: string, placeholders: Placeholders): boolean {
  const [old = '', text = ''] = [published, now].map((each) => each.trim().replace(/\s+/g, ' '));
  // Each pair is a place in `old` and a place in `text` up to which the two agree.
  const reached = new Map<string, [number, number]>([['0 0', [0, 0]]]);
  const reach = (from: number, to: number): unknown => reached.set(`${from} ${to}`, [from, to]);
  for (const [from, to] of reached.values()) {
    if (from === old.length) return true;
    if (old[from] === text[to]) reach(from + 1, to + 1);
    const tag = old[from] === '{' ? PRINTING_TAG.exec(old.slice(from))?.[0] : undefined;
    if (tag) {
      const newTag = PRINTING_TAG.exec(text.slice(to))?.[0];
      if (newTag) reach(from + tag.length, to + newTag.length);
      const wordLength = WORD.exec(text.slice(to))?.[0].length ?? 0;
      for (let end = to + 1; end <= to + wordLength; end++) reach(from + tag.length, end);
    }
    for (const [placeholder, mayReplace] of Object.entries(placeholders)) {
      if (!text.startsWith(placeholder, to)) continue;
      for (let end = from + 1; end <= Math.min(old.length, from + LONGEST_NAME); end++)
        if (mayReplace(old.slice(from, end))) reach(end, to + placeholder.length);
    }
  }
  return false;
}
