// Most commits add a test, or change one, so plainly that no file need be parsed to see it.

import type { SourceReader } from '../../run/source-reader.ts';

/** A test that is written in the usual way. */
export interface PlainTest {
  /** The ways in which a file may spell the start of a test of this name. */
  spellings: string[];
  /** Its code, or the start of it. */
  code: string;
}

export interface PlainTestRules {
  /** Cuts a file before each test, and never inside a comment or a string. */
  sectionsOf(text: string): string[];
  /** Finds the first test of a section, unless only a parser could be sure of it. */
  testIn(section: string): PlainTest | undefined;
  /** Takes the comments, the white space and the names of tests out of some code. */
  essenceOf(code: string): string;
}

export function plainTestFinder({
  sectionsOf,
  testIn,
  essenceOf,
}: PlainTestRules): Pick<SourceReader, 'hasPlainNewTest'> {
  return {
    hasPlainNewTest(files, orChanged) {
      const changes = files.map(({ before, after }) => ({
        after,
        ...difference(sectionsOf(before), sectionsOf(after)),
      }));
      const removed = changes.flatMap((change) => change.removed);
      let removedEssence: string | undefined;
      const isNew = ({ spellings, code }: PlainTest): boolean => {
        // A test that was only moved, renamed or commented has its code among what was removed.
        removedEssence ??= removed.map(essenceOf).join('\n');
        if (removedEssence.includes(essenceOf(code))) return false;
        const namesakes = removed.filter((section) => countIn(section, spellings) > 0);
        return namesakes.every((old) => orChanged && testIn(old) !== undefined);
      };
      return changes.some(({ after, added }) =>
        added.some((section) => {
          const test = testIn(section);
          // Of two tests with one name, either may replace the other, or be inherited in its place.
          return test !== undefined && isNew(test) && countIn(after, test.spellings) === 1;
        }),
      );
    },
  };
}

/** Lists the sections that one version has more often than the other. */
function difference(before: string[], after: string[]): Record<'removed' | 'added', string[]> {
  const surplus = new Map<string, number>();
  for (const section of before) surplus.set(section, (surplus.get(section) ?? 0) - 1);
  for (const section of after) surplus.set(section, (surplus.get(section) ?? 0) + 1);
  const withSign = (sections: string[], sign: number): string[] =>
    sections.filter((section) => Math.sign(surplus.get(section) ?? 0) === sign);
  return { removed: withSign(before, -1), added: withSign(after, 1) };
}

function countIn(text: string, spellings: string[]): number {
  return spellings.reduce((sum, spelling) => sum + text.split(spelling).length - 1, 0);
}
