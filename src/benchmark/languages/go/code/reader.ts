import { withoutCodeBlocks } from '../../syntax/code-blocks.ts';
import { type CodeReader, treeReader } from '../../syntax/code-reader.ts';
import { plainTestFinder } from '../../syntax/plain-tests.ts';
import { differsOutsideComments } from '../../syntax/slash-comments.ts';
import { descendants, hasError } from '../../syntax/tree.ts';
import { plainTestRules } from '../tests/plain-tests.ts';
import { readFragment } from './fragments.ts';
import { isVersion } from './inert-statements.ts';
import { mutationRules } from './mutation-rules.ts';
import { definitions, docComment } from './outline.ts';
import { GoFile } from './parse.ts';

export const goCode: CodeReader = {
  ...treeReader({
    read: (text) => new GoFile(text),
    definitions,
    documentation: docComment,
    references: ['VariableName', 'FieldName', 'TypeName'],
    inertNodes: (file) => descendants(file.root, 'String').filter((each) => isVersion(each, (node) => file.text(node))),
    isPlainlySame: (file) => (differsOutsideComments(file) ? false : undefined),
    hasError,
    hasLocalErrors: false,
    lineComment: '//',
  }),
  ...plainTestFinder(plainTestRules),
  documentationName: 'doc_comment',
  readFragment,
  withoutExamples: withoutCodeBlocks,
  mutationRules,
};
