import Handlebars from 'handlebars';
import { parseTemplate, type Template } from '../template/compile.ts';

/** The text that a maintainer typed into a template or an embedded file, apart from its expressions. */
export interface TypedProse {
  file: string;
  /** The text with a letter in place of each expression. Its lines have the same numbers as in the file. */
  markdown: string;
  /** Each figure and helper that the expressions name, with the offset in `markdown` at which its expression stood. */
  names: { offset: number; path: string[] }[];
  /** The texts that each `(cells …)` gives to the rows of a table. A text that is not typed in is undefined. */
  cells: { line: number; texts: { label?: string; text?: string; line: number }[] }[];
}

export const STAND_IN = 'x';

export function proseOf(template: Template): TypedProse {
  const prose: TypedProse = { file: template.file, markdown: '', names: [], cells: [] };
  const visitor = new Handlebars.Visitor();
  visitor.ContentStatement = ({ value, loc }) => {
    const lines = prose.markdown.split('\n');
    const gap = loc.start.line - lines.length;
    // An expression on a line of its own leaves a blank line, except in a table, which a blank line would end.
    const isAlone = lines.at(-1) === '' && value.startsWith('\n') && !lines.at(-2)?.startsWith('|');
    if (gap > 0) prose.markdown += '\n'.repeat(gap);
    else if (loc.start.column > 0 && !isAlone) prose.markdown += STAND_IN;
    prose.markdown += value;
  };
  visitor.PathExpression = ({ parts, data }) => {
    prose.names.push({ offset: prose.markdown.length, path: data ? parts.slice(1) : parts });
  };
  visitor.SubExpression = function (call) {
    if (call.path.original === 'cells') {
      const texts = call.params.flatMap((text, index, all) =>
        index % 2 === 1
          ? { label: literalText(all[index - 1]), text: literalText(text), line: text.loc.start.line }
          : [],
      );
      prose.cells.push({ line: call.loc.start.line, texts });
    }
    Handlebars.Visitor.prototype.SubExpression.call(this, call);
  };
  visitor.accept(parseTemplate(template));
  // An expression at the very end has no text after it to bring in its stand-in.
  if (prose.names.at(-1)?.offset === prose.markdown.length) prose.markdown += STAND_IN;
  return prose;
}

function literalText(node: hbs.AST.Expression | undefined): string | undefined {
  return node?.type.endsWith('Literal') ? String((node as hbs.AST.StringLiteral).value) : undefined;
}
