import Handlebars from 'handlebars';
import type { Figures } from '../../model/figures.ts';
import { listed } from '../../model/phrases.ts';
import { type Finding, finding } from '../../report/finding.ts';
import type { Template } from '../template/compile.ts';
import { parseTemplate } from '../template/compile.ts';
import { typedNumbers } from './find.ts';
import { figureMatcher } from './matching-figures.ts';

/** The numbers that are typed into a template's prose, where nothing keeps them true. */
export function typedFigures(template: Template, figures: Figures): Finding[] {
  const typed = typedNumbers(proseOf(template)).filter(({ kind }) => kind === 'number');
  const matchesOf = typed.length > 0 ? figureMatcher(figures) : () => [];
  return typed.map(({ text, line }) => {
    const names = matchesOf(text)
      .slice(0, 3)
      .map((match) => match.template);
    const use =
      names.length > 0
        ? `Write ${listed(names, { joiner: 'or' })}, which has that value`
        : 'No figure has that value: take one from `datasheet figures`';
    const message = `"${text}" is typed in, so it will not follow the corpus. ${use}, or {{historical "${text}"}} if it is meant to stay.`;
    return finding('typed-figure', message, { file: template.file, line });
  });
}

/** The template with each `{{…}}` blanked out, line for line. */
function proseOf(template: Template): string {
  let prose = '';
  const visitor = new Handlebars.Visitor();
  visitor.ContentStatement = ({ value, loc }) => {
    const gap = loc.start.line - prose.split('\n').length;
    prose += (gap > 0 ? '\n'.repeat(gap) : prose === '' || value.startsWith('\n') ? '' : 'x') + value;
  };
  visitor.accept(parseTemplate(template));
  return prose;
}
