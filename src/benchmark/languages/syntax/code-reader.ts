import type { SourceReader } from '../../run/source-reader.ts';
import { bodyLines } from './body-lines.ts';
import type { CodeRules } from './code-rules.ts';
import { withCommentedCopy } from './commented-copy.ts';
import { compare } from './compare.ts';
import { isSameCode } from './same-code.ts';

type TreeReader = Pick<SourceReader, 'compare' | 'isSameCode' | 'bodyLines' | 'withCommentedCopy'>;

/** The members of a `SourceReader` that read a project's code, and not its paths or the definitions of its tests. */
export type CodeReader = TreeReader &
  Pick<SourceReader, 'documentationName' | 'readFragment' | 'withoutExamples' | 'mutationRules' | 'hasPlainNewTest'>;

/** Makes the members that read a whole file's syntax tree. */
export function treeReader(rules: CodeRules): TreeReader {
  return {
    compare: (file) => compare(rules, file),
    isSameCode: (file) => isSameCode(rules, file),
    bodyLines: (text, qualifiedName) => bodyLines(rules, text, qualifiedName),
    withCommentedCopy: (text, other) => withCommentedCopy(rules, text, other),
  };
}
