/** The words of bots' names, of placeholders such as "Test User", and of tags such as `[Bug Fix]`. */
const COMMON_WORD = new RegExp(
  `^(?:${[
    'github gitlab git travis jenkins circle azure ci action pipeline workflow runner automation automated automatic auto',
    'test user admin root unknown anonymous default your my no first last full name dev developer team maintainer',
    'bug fix hotfix issue feature request breaking change new minor major update release version build doc documentation',
    'code core api client server service system type data model tool plugin support security performance cleanup review',
    'python java windows linux mac android web app',
  ]
    .join(' ')
    .replaceAll(' ', '|')})(?:e?s)?$`,
  'i',
);

/** Whether a word belongs to software, and seldom to a person's name. */
export function isCommonWord(word: string): boolean {
  return COMMON_WORD.test(word);
}
