import type { Tree } from '@lezer/common';
import { parser } from '@lezer/javascript';
import { type Grammar, ParsedFile } from '../../syntax/parsed-file.ts';
import { withoutGaps } from './grammar-gaps.ts';

/** `<T>x` is a cast only without JSX, and a few JavaScript expressions, such as `a < b > c`, are not TypeScript. */
const DIALECTS = ['ts jsx', 'ts', 'jsx'].map((dialect) => parser.configure({ dialect, strict: true }));
const DIRECTIVE = /^\/[/*][\s*]*@jsx|@(jest|vitest)-environment\b/;

/**
 * Parses JavaScript or TypeScript, with or without JSX, in the first dialect that accepts it. A file's name would not
 * say which that is, since `.js` files may have JSX or types. If none does, the tree has error nodes.
 */
export function parseJavaScript(text: string): Tree {
  const accepted = withoutGaps(text);
  for (const dialect of DIALECTS) {
    try {
      return dialect.parse(accepted);
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
    }
  }
  const hasElements = /^\s*(<\/[\w.]*|\/)>|(\(|return|=>)\s*<\w[^'"`\n]*\/\w*>/m.test(text);
  return parser.configure({ dialect: hasElements ? 'ts jsx' : 'ts' }).parse(accepted);
}

export const javascriptGrammar: Grammar = {
  parse: parseJavaScript,
  strings: ['String', 'TemplateString', 'JSXAttributeValue'],
  comments: ['LineComment', 'BlockComment'],
  isDirective: (comment, file) => DIRECTIVE.test(file.text(comment)),
};

export class JavaScriptFile extends ParsedFile {
  constructor(text: string) {
    super(text, javascriptGrammar);
  }
}
