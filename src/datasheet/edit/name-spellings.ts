// Finds a name however a file spells it. The results are only shown to the maintainer, so a doubtful one counts.

/** The most characters between an owner and a project's name, as when they are two fields of a JSON object. */
const MAX_GAP = 48;
/** What may stand between the words of one name. */
const JOINER = '[^\\p{L}\\d\\n]{0,4}';

/** Makes a pattern for a name's words, whatever joins them: `a-b` is also `a_b`, `a b` and `aB`. */
function wordsPattern(name: string): string {
  return `(?<![\\p{L}\\d])${(name.match(/[\p{L}\d]+/gu) ?? ['(?!)']).join(JOINER)}(?![\\p{L}\\d])`;
}

/** Makes a pattern for the longest word of a part of a name. The name's next word may follow it with no joiner. */
function cluePattern(name: string, part: 'owner' | 'project'): string {
  const [project = [], owner = project] = name
    .split('/')
    .reverse()
    .map((each): string[] => each.match(/[\p{L}\d]+/gu) ?? []);
  const words = part === 'owner' ? owner : project;
  const longest = words.reduce((a, b) => (b.length > a.length ? b : a), '');
  const next = words[words.indexOf(longest) + 1] ?? project[0] ?? '';
  return `${longest}(?:${next}|(?![\\p{L}\\d]))`;
}

/** Matches a lone name, or a project's name near its owner's, in either order. */
function spellingsOf(name: string): string[] {
  const [project = '', owner] = name.split('/').reverse().map(wordsPattern);
  const gap = `[^\\0]{0,${MAX_GAP}}?`;
  return owner
    ? [wordsPattern(name.split('/').slice(-2).join('/')), owner + gap + project, project + gap + owner]
    : [project];
}

/**
 * Returns a function that gives the place where a text mentions one of `names`, or -1. `others` are the projects that
 * stay. Their names are no mention, even if one starts the same.
 */
export function nameFinder(names: string[], others: string[]): (text: string) => number {
  const pattern = new RegExp(names.flatMap(spellingsOf).join('|'), 'iu');
  const parts = new RegExp(names.flatMap((name) => name.split('/').slice(-2).map(wordsPattern)).join('|'), 'iu');
  // One that is part of a removed name, as acme/kit is of acme/kit-ui, would hide that name.
  const alike = others
    .filter((other) => other.includes('/') && parts.test(other))
    .map(wordsPattern)
    .filter((other) => !names.some((name) => new RegExp(other, 'iu').test(name)));
  const staying = new RegExp(['(?!)', ...alike.sort((a, b) => b.length - a.length)].join('|'), 'giu');
  const blank = (character: string) => (match: string) => character.repeat(match.length);
  // Any mention has a word of a project's name, and one of its owner's. Those are found far sooner than the mention.
  const clues = (['project', 'owner'] as const).map(
    (part) => new RegExp([...new Set(names.map((name) => cluePattern(name, part)))].join('|'), 'iu'),
  );
  return (text) => {
    if (!clues.every((clue) => clue.test(text))) return -1;
    // An escape, such as %2F, \n or &#47;, would join its letters to the next word.
    const plain = text.replace(/%[\da-f]{2}|\\u[\da-f]{4}|\\[nrt]|&#?\w+;/gi, blank(' '));
    const search = (each: string): number => each.replace(staying, blank('\0')).search(pattern);
    return plain === text ? search(text) : Math.max(search(text), search(plain));
  };
}
