import type { PlainTestRules } from '../../syntax/plain-tests.ts';
import { sectionsBefore, withoutComments } from '../../syntax/slash-comments.ts';

const CALL = String.raw`(?:[\w$]+\.)?(?:it|test)\(`;
/** A test whose title has no escapes, whose body is indented, and which ends on a line of its own. */
const PLAIN_TEST = new RegExp(
  String.raw`^([ \t]*)${CALL}(['"])([^'"\\\n]+)\2, .*(?:function|=>).*\{\r?\n((?:(?:\1[ \t].*)?\r?\n)*)\1\}\)`,
);
/** The call of what may be a suite or a test. */
const ANY_CALL = /(?:describe|suite|context|it|test|specify|tape)(?:\.\w+)*\(/;
const TITLE = new RegExp(String.raw`(${ANY_CALL.source})\s*(['"])(?:\\.|.)*?\2`, 'g');

export const plainTestRules: PlainTestRules = {
  sectionsOf: sectionsBefore(String.raw`[ \t]*${CALL}`),
  testIn(section) {
    const [code, , , title, body = ''] = PLAIN_TEST.exec(section) ?? [];
    // The tests inside a test are no part of its code.
    if (code === undefined || new RegExp(String.raw`\b[fx]?${ANY_CALL.source}`).test(body)) return undefined;
    return { code, spellings: ["'", '"', '`'].map((quote) => quote + title + quote) };
  },
  essenceOf: (code) => withoutComments(code).replace(TITLE, '$1').replace(/\s+/g, ''),
};
