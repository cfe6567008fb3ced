import type { PlainTestRules } from '../../syntax/plain-tests.ts';
import { sectionsBefore, withoutComments } from '../../syntax/slash-comments.ts';

/** A test function or the method of a suite, as gofmt writes it. */
const PLAIN_TEST =
  /^func (?:(Test(?![a-z])\w*)\(\w+ \*testing\.T\)|\(\w+ \*?\w+\) (Test\w*)\(\)) \{\r?\n(?:[\s\S]*?\n)??\}/;

export const plainTestRules: PlainTestRules = {
  sectionsOf: sectionsBefore('func '),
  testIn(section) {
    const [code, ofFunction, ofMethod] = PLAIN_TEST.exec(section) ?? [];
    return code === undefined ? undefined : { code, spellings: [` ${ofFunction ?? ofMethod}(`] };
  },
  essenceOf: (code) => withoutComments(code).replace(/\b(?:Test|Example|Fuzz)[^\s(]*\(|\s+/g, ''),
};
