// Reads whether a commit's own words call it a feature. A commit that they leave in doubt is judged by its tests.

import type { ChangelogEntry } from '../changelog.ts';
import { AREA, SAYS_FIX } from './commit-kind.ts';

/** Such as `feat(parser):`, `[New]` or `ENH Add a mode`. */
const FEATURE_LABEL = /^(?:(?:feat(?:ure)?|enh(?:ancement)?|new|depr?)(?:\([^)]*\))?!?:|\[(?:feat(?:ure)?|enh|new)\])/i;
const CAPITAL_LABEL = /^(ENH|FEAT|DEPR)\b/;
const FEATURE_SECTION = /^\W*(add(ed|itions?)|new|(new )?feat(ures?)?|enhancements?|deprecat\w+)\b/i;
const FIX_SECTION = /fix|bug|security/i;

/** Words for a defect. `Fixes #12` is not among them: it closes a request for a feature too. */
const DEFECT = /\b(fail(s|ed|ing|ures?)?|broken|incorrect(ly)?|wrong(ly)?|no longer)\b/i;
const CLOSES_TICKET = /\bfix(e[sd])?:? (\S*#|gh-?)\d+/gi;

const ADDS = /^(add(s|ed|ing)?|implement(s|ed)?|introduce[sd]?|support(s|ed)?|new|expose[sd]?)\b(.*)/i;
/** What a fix adds: something that the code should have had, or the test that goes with it. */
const REPAIR =
  /\b(missing|forgotten|omitted|back|checks?|guards?|validation|handling|workaround|fallback|safeguard|protection|escaping|lock(ing)?|tests?|testcases?|coverage)\b/i;
const DEPRECATES = /^(deprecate[sd]?|add(s|ed)? (an? )?deprecation)\b/i;
const NEW_ABILITY = /^make\b.*\b(aware|configurable|customi[sz]able|pluggable|possible to)\b/i;
const MESSAGE = /\b(messages?|(errors?|exceptions?|warnings?) (nicer|clearer|friendlier|more))\b/i;
const BETTER =
  /\b(improve[sd]?|better|nicer|clearer|friendlier|clean(s|ed)? ?up|more (helpful|informative|descriptive))\b/i;

/** Returns the words that call a commit a feature or a deprecation, or undefined if none do. */
export function statedFeature(subject: string, entries: ChangelogEntry[]): string | undefined {
  // A changelog is written for users, and sorted with more care than a subject is worded.
  if (entries.some(({ section }) => FIX_SECTION.test(section))) return undefined;
  const saysDefect = (text: string): boolean => SAYS_FIX.test(text.replace(CLOSES_TICKET, '')) || DEFECT.test(text);
  // An entry that starts with "Fix" is one, whatever heading it was put under.
  const listed = entries.find(({ section, text }) => FEATURE_SECTION.test(section) && !/^fix/i.test(text));
  if (listed) return `the changelog lists it under "${listed.section}"`;
  const isLabelled = FEATURE_LABEL.test(subject) || CAPITAL_LABEL.test(subject);
  if (!isLabelled && [subject, ...entries.map(({ text }) => text)].some(saysDefect)) return undefined;
  return isLabelled || announcesFeature(subject.replace(AREA, '')) ? `its subject is "${subject}"` : undefined;
}

function announcesFeature(summary: string): boolean {
  if (DEPRECATES.test(summary) || NEW_ABILITY.test(summary)) return true;
  if (MESSAGE.test(summary) && BETTER.test(summary)) return true;
  // Only what is added counts, so `Add a mode, with tests` is a feature.
  const added = ADDS.exec(summary)
    ?.at(-1)
    ?.split(/[,;(+&]| (?:and|with) /, 1)[0];
  return added !== undefined && !REPAIR.test(added);
}
