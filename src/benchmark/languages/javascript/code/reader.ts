import { withoutCodeBlocks } from '../../syntax/code-blocks.ts';
import { type CodeReader, treeReader } from '../../syntax/code-reader.ts';
import { plainTestFinder } from '../../syntax/plain-tests.ts';
import { differsOutsideComments } from '../../syntax/slash-comments.ts';
import { descendants, hasError } from '../../syntax/tree.ts';
import { plainTestRules } from '../tests/plain-tests.ts';
import { readFragment } from './fragments.ts';
import { isVersion } from './inert-statements.ts';
import { jsDoc } from './jsdoc.ts';
import { mutationRules } from './mutation-rules.ts';
import { definitions } from './outline.ts';
import { JavaScriptFile } from './parse.ts';

export const javascriptCode: CodeReader = {
  ...treeReader({
    read: (text) => new JavaScriptFile(text),
    definitions,
    documentation: jsDoc,
    references: ['VariableName', 'PropertyName', 'PropertyDefinition', 'TypeName', 'JSXIdentifier'],
    inertNodes: (file) => descendants(file.root, 'String').filter((each) => isVersion(each, (node) => file.text(node))),
    isPlainlySame: (file) => (differsOutsideComments(file) ? false : undefined),
    hasError,
    hasLocalErrors: false,
    lineComment: '//',
  }),
  ...plainTestFinder(plainTestRules),
  documentationName: 'jsdoc',
  readFragment,
  withoutExamples: withoutCodeBlocks,
  mutationRules,
};
