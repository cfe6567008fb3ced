import Handlebars from 'handlebars';
import type { Figures } from '../../model/figures.ts';
import { listed } from '../../model/phrases.ts';
import { type Finding, finding } from '../../report/finding.ts';
import type { Template } from '../template/compile.ts';
import { parseTemplate } from '../template/compile.ts';
import { typedNumbers } from './find.ts';
import { figureMatcher } from './matching-figures.ts';

/** Reports the numbers typed into a template's prose, which will go stale when the corpus changes. */
export function typedNumberFindings(template: Template, figures: Figures): Finding[] {
  const typed = typedNumbers(proseOf(template)).filter(({ kind }) => kind === 'number');
  const matchesOf = typed.length > 0 ? figureMatcher(figures) : () => [];
  return typed.map(({ text, line }) => {
    const names = matchesOf(text)
      .slice(0, 3)
      .map((match) => match.template);
    const advice =
      names.length > 0
        ? `Write ${listed(names, { joiner: 'or' })}, which has that value`
        : 'No figure has that value: take one from `datasheet figures`';
    const message = `"${text}" is typed in, so it will not follow the corpus. ${advice}, or {{historical "${text}"}} if it is meant to stay.`;
    return finding('typed-figure', message, { file: template.file, line });
  });
}

/** Returns the template's text without its `{{…}}` expressions, keeping the line numbers. */
function proseOf(template: Template): string {
  let prose = '';
  const visitor = new Handlebars.Visitor();
  visitor.ContentStatement = ({ value, loc }) => {
    const gap = loc.start.line - prose.split('\n').length;
    // Stand in for the expression before this text: with line breaks if it spanned lines, or else with a letter.
    if (gap > 0) prose += '\n'.repeat(gap);
    else if (prose !== '' && !value.startsWith('\n')) prose += 'x';
    prose += value;
  };
  visitor.accept(parseTemplate(template));
  return prose;
}
