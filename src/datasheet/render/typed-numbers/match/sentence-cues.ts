import type { TypedNumber } from '../find/numbers.ts';

const LIMIT_BEFORE = /(\b(at (least|most)|(more|less|fewer) than|under|above|below)|[<>≤≥]=?|至少|超过)\s*$/i;
/** "Over 100 tasks" is a limit, and "spread over 100 projects" is not. */
const OVER_BEFORE = /\b(?<!(spread|distributed|span|spans|ranging) )over $/i;
const PART_BEFORE = /(\b(top|first|last|next|every|additional|another|extra|(random|randomly) \w+( of)?)|前)\s*$/i;
const LIMIT_OR_PART_AFTER = /^(\+|\s+(or (more|fewer|less)|more|other|new)\b|[多余]|.?以[上下])/i;

const RESULT_VERBS = 'solve[sd]|resolve[sd]|fixed|passed|fail(?:s|ed) on|achieve[sd]|scored|(?:evaluated|tested) on';
const REMOVAL_VERBS = 'removed|discarded|dropped|excluded|rejected|filtered out|started (?:from|with)';
/** One of those verbs, and at most four more words of its clause. "Fixed in 12 projects" describes the records. */
const EVENT_BEFORE = new RegExp(
  `\\b(?:${RESULT_VERBS}|${REMOVAL_VERBS}) (?!(?:in|by|from|across|and|with) )(?:[^\\s,;:]+ ){0,4}$`,
  'i',
);
/** After an article or a number, such a verb is an adjective, as in "200 fixed bugs from 12 projects". */
const VERB_AS_ADJECTIVE = /(?:(?:^|\s)[\d,]+|\b(?:an?|the|of)) (?:solved|resolved|fixed|rejected)\b/gi;
const COMPARISON = /\b(unlike|compared (to|with)|whereas|such as|existing|prior)\b/i;

/** Whether a number is a limit or a part, as in "at least 100" or "the first 10", and so counts nothing exactly. */
export function isBound({ before, after }: TypedNumber): boolean {
  return [LIMIT_BEFORE, OVER_BEFORE, PART_BEFORE].some((cue) => cue.test(before)) || LIMIT_OR_PART_AFTER.test(after);
}

/** Whether a number tells what happened once: "it solved 84 of the 140 tasks", or "we removed 12 projects". */
export function isOutcome({ before }: TypedNumber): boolean {
  return EVENT_BEFORE.test(before.replace(VERB_AS_ADJECTIVE, ''));
}

/** Whether a number is given for each of something, as in "20 samples per model". */
export function isRate({ after }: TypedNumber): boolean {
  return /^[^\d,;]{0,30}?\s(per|for each)\b/i.test(after);
}

/** Whether a number's sentence brings up other work, as in "unlike HumanEval, which has 164 problems". */
export function isInComparison({ before }: TypedNumber): boolean {
  return COMPARISON.test(before);
}
