import Handlebars from 'handlebars';
import { DatasheetError, messageOf } from '../../../dataset/text/failure.ts';
import { instrument, type Mentions } from './instrument.ts';

export interface Template {
  file: string;
  text: string;
  /**
   * True for the maintainer's prose about the current corpus, which is checked for typed numbers that would go stale.
   */
  isLive?: boolean;
  precompiled?: Precompiled;
}

/**
 * A built-in template that was compiled when the package was built. Compiling them all at run time would take a fifth
 * of a small check's time.
 */
export interface Precompiled extends Mentions {
  text: string;
  isRoot: boolean;
  spec: TemplateSpecification;
}

interface Compiled extends Mentions {
  print: Handlebars.TemplateDelegate;
}

const OPTIONS = { noEscape: true };

export function compileTemplate(handlebars: typeof Handlebars, template: Template, isRoot: boolean): Compiled {
  const { precompiled } = template;
  if (precompiled?.text === template.text && precompiled.isRoot === isRoot)
    return { ...precompiled, print: handlebars.template(precompiled.spec) };
  const program = parseTemplate(template);
  return { ...instrument(program, template.file, isRoot), print: handlebars.compile(program, OPTIONS) };
}

/** Returns JavaScript source for a `Precompiled` object. The package's build script calls this. */
export function precompile(template: Template, isRoot: boolean): string {
  const program = parseTemplate(template);
  const facts = { ...instrument(program, template.file, isRoot), text: template.text, isRoot };
  return `{ ...${JSON.stringify(facts)}, spec: ${Handlebars.precompile(program, OPTIONS)} }`;
}

export function parseTemplate({ file, text }: Template): hbs.AST.Program {
  try {
    return Handlebars.parseWithoutProcessing(text, { srcName: file });
  } catch (error) {
    const parserMessage = messageOf(error);
    const line = Number(/(?:on line | - )(\d+)/.exec(parserMessage)?.[1] ?? 1);
    if (hasColumnAfterOption(text, parserMessage, line))
      throw new DatasheetError(
        'bad-template',
        'Each `(column …)` must come before the `name=value` options, as in `{{table byLicense (column "Records" "records") title="Licence"}}`.',
        { file, line },
      );
    let cause = 'a `{{` is not closed, or holds something unexpected';
    if (/doesn't match/.test(parserMessage)) cause = parserMessage.replace(/ - \d+:\d+$/, '');
    else if (/got 'EOF'/.test(parserMessage)) cause = 'a `{{#…}}` block is never closed';
    throw new DatasheetError(
      'bad-template',
      `The template cannot be read: ${cause}. To print two braces, write \`\\{{\`.`,
      { file, line },
    );
  }
}

/** Whether the parser stopped at a `(column …)` that follows an option. It reports the line of the token before. */
function hasColumnAfterOption(text: string, parserMessage: string, line: number): boolean {
  const rest = text
    .split('\n')
    .slice(line - 1)
    .join('\n');
  return /got 'OPEN_SEXPR'/.test(parserMessage) && /^.*\s*\(\s*column\s/.test(rest);
}
