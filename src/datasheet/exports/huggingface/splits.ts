/** The words that put a file in each split, by the Hub's rules for a dataset whose card names no splits. */
const KEYWORDS = {
  train: 'train|training',
  validation: 'validation|valid|dev|val',
  test: 'test|testing|eval|evaluation',
};
const DELIMITER = '[-._ \\d]';
/** A shard, such as data/NAME-00000-of-00003.parquet, may name any split. */
const SHARD = /^data\/(\w+)-\d{5}-of-\d{5}[^/]*\.[^/]*$/;

const byKeyword = (pattern: (words: string) => string) => (path: string) =>
  Object.entries(KEYWORDS).find(([, words]) => new RegExp(pattern(words)).test(path))?.[0];

/** The Hub's rules, in its order: a shard's name, a folder's name, and then the file's own. */
const RULES: ((path: string) => string | undefined)[] = [
  (path) => SHARD.exec(path)?.[1],
  byKeyword((words) => `(^|/|${DELIMITER})(${words})(${DELIMITER}[^/]*)?/`),
  byKeyword((words) => `(^|/|${DELIMITER})(${words})${DELIMITER}[^/]*$`),
];

/** Returns the split that the Hub reads from a file's path, or undefined if the path names none. */
export function splitInPath(path: string): string | undefined {
  return RULES.map((rule) => rule(path)).find(Boolean);
}
