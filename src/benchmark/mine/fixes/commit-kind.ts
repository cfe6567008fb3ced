// Reads a commit's subject for what kind of change it is. The rules are narrow: a commit that is wrongly kept costs one
// test run, and one that is wrongly dropped is lost.

const KIND = '(?:docs?|documentation|style|sty|(?:es)?lint|fmt|refactor(?:ing)?|ref|revert|rev)';
/** Such as `docs:`, `refactor(parser)!:`, `[style]` or `DOC Add a note`. */
const LABEL = new RegExp(`^(?:${KIND}(?:\\([^)]*\\))?!?:|\\[${KIND}\\])`, 'i');
const CAPITAL_LABEL = /^(DOCS?|STY)\b/;
/** Such as `parser: ` or `[parser] `. */
export const AREA = /^(?:[\w./()-]+:|\[[^\]]*\])\s+/;
const REVERT = /^revert(s|ed|ing)?\b(?! to\b)/i;
/** git's note, directly under the subject. Further down it may be that of one commit in a squashed message. */
const REVERT_NOTE = /^.*\s+This reverts commit [\da-f]{7}/;
export const SAYS_FIX = /\b((bug|hot)?fix(e[sd]|ing)?|bugs?|crash(es)?|regression|correct(ly|ed|s)?)\b/i;

const VERB = '(?:add|apply|applie|run|use|update|improve|expand|clarify|tweak|clean ?up|more|minor|some)(?:e?d|s)?';
const DOCS = '(?:docs?|documentation|docstrings?|comments|readme|changelog)';
const STYLE =
  '(?:pep ?-?8|flake8|black|isort|pyupgrade|gofu?mp?t|prettier|eslint|lint(?:ing)?|(?:code |coding )?style|code formatting|whitespace)';
const TIDYING = '(?: (?:updates?|changes|clean ?ups?|tweaks|improvements|fix(?:es)?))?';
/** A subject that names docs or style and nothing else, such as `Update the docs` or `PEP 8 cleanup (#12)`. */
const ONLY_DOCS_OR_STYLE = new RegExp(`^(?:${VERB} (?:the )?)*(?:${DOCS}|${STYLE})${TIDYING}[\\s.(#\\d)]*$`, 'i');
const DOCS_FIX = new RegExp(
  `^fix(?:e[sd])? (?:an? |the )?(?:(?:typos?|spelling) in (?:the )?)?${DOCS}[\\s.(#\\d)]*$`,
  'i',
);
const NO_CHANGE_OF_BEHAVIOR = /^(refactor\w*|reformat\w*|restyle|blacken|documented|document (the|that|how|why))\b/i;

/** False for a docs, style, refactor or revert commit, and for one with no message. */
export function mayBeFix(message: string): boolean {
  const subject = message.split('\n', 1).join().trim();
  if (subject === '' || LABEL.test(subject) || CAPITAL_LABEL.test(subject) || REVERT_NOTE.test(message)) return false;
  const summary = subject.replace(AREA, '');
  if (REVERT.test(summary) || ONLY_DOCS_OR_STYLE.test(summary) || DOCS_FIX.test(summary)) return false;
  return SAYS_FIX.test(subject) || !NO_CHANGE_OF_BEHAVIOR.test(summary);
}
