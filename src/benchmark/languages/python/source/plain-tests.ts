import type { PlainTest, PlainTestRules } from '../../syntax/plain-tests.ts';
import { COMMENT_OR_STRING, sectionsOf } from './sections.ts';

const COMMENTS_AND_STRINGS = new RegExp(COMMENT_OR_STRING, 'g');
const FUNCTION = /^([ \t]*)(?:async +)?def (\w+)(\(?)/m;

export const plainTestRules: PlainTestRules = {
  sectionsOf,
  testIn,
  essenceOf: (code) => flattened(code).replace(/def\s+test[^\s(]*|\s+/g, ''),
};

/** Only a section's first function is sure to lie in no other. */
function testIn(section: string): PlainTest | undefined {
  const text = flattened(section);
  const found = FUNCTION.exec(text);
  if (!found) return undefined;
  const { 1: indent, 2: name = '', 3: bracket, index } = found;
  const above = text.slice(0, index);
  if (!name.startsWith('test') || !bracket || /@[\w.]*fixture\b/.test(above)) return undefined;
  const [decorators = ''] = new RegExp(`^${indent}@(?![^]*\\bclass )[^]*`, 'm').exec(above) ?? [];
  const [definition = ''] = text.slice(index).split(new RegExp(`\\n(?!${indent}[ \\t)]|[ \\t\\r]*\\n)`), 1);
  return { code: decorators + definition, spellings: [`def ${name}(`, `def ${name} (`] };
}

/** Takes out the comments, and the white space in strings, so that every line that is left starts with code. */
function flattened(code: string): string {
  return code.replace(COMMENTS_AND_STRINGS, (match) => (match.startsWith('#') ? '' : match.replace(/\s+/g, '')));
}
