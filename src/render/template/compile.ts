import Handlebars from 'handlebars';
import { DatasheetError, messageOf } from '../../model/failure.ts';
import { instrument, type Mentions } from './instrument.ts';

export interface Template {
  file: string;
  text: string;
  /** The maintainer's words about the corpus as it is now, in which a typed number would go stale. */
  isLive?: boolean;
  precompiled?: Precompiled;
}

/** A built-in template as the build left it. Parsing and compiling them all would take a fifth of a small check. */
export interface Precompiled extends Mentions {
  text: string;
  isRoot: boolean;
  spec: TemplateSpecification;
}

export interface Compiled extends Mentions {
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

/** The JavaScript for a `Precompiled`. */
export function precompile(template: Template, isRoot: boolean): string {
  const program = parseTemplate(template);
  const facts = { ...instrument(program, template.file, isRoot), text: template.text, isRoot };
  return `{ ...${JSON.stringify(facts)}, spec: ${Handlebars.precompile(program, OPTIONS)} }`;
}

export function parseTemplate({ file, text }: Template): hbs.AST.Program {
  try {
    return Handlebars.parseWithoutProcessing(text, { srcName: file });
  } catch (error) {
    const said = messageOf(error);
    const line = Number(/(?:on line | - )(\d+)/.exec(said)?.[1] ?? 1);
    const cause = /doesn't match/.test(said)
      ? said.replace(/ - \d+:\d+$/, '')
      : /got 'EOF'/.test(said)
        ? 'a `{{#…}}` block is never closed'
        : 'a `{{` is not closed, or holds something unexpected';
    throw new DatasheetError(
      'bad-template',
      `The template cannot be read: ${cause}. To print two braces, write \`\\{{\`.`,
      { file, line },
    );
  }
}
