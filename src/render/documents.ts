import type { Config } from '../config/config.ts';
import { DatasheetError } from '../model/failure.ts';
import { didYouMean, listed, quoted } from '../model/phrases.ts';
import type { Question } from '../model/questions.ts';
import { Engine } from './engine.ts';
import { finishDocument, parseMarkdown } from './markdown.ts';
import { mergeAnswers } from './sections.ts';
import type { Templates } from './templates.ts';
import type { View } from './view.ts';

export function renderDatasheet(
  templates: Templates,
  view: View,
  config: Config,
): { text: string; unanswered: Question[] } {
  const engine = new Engine(templates, view);
  for (const [index, name] of config.omit.entries()) {
    if (!templates.blocks.includes(name)) {
      const hint = didYouMean(name, templates.blocks) || ` The blocks are ${listed(templates.blocks)}.`;
      throw new DatasheetError(
        'bad-config',
        `There is no block ${quoted(name)} to omit.${hint}`,
        config.placeOf('omit', index),
      );
    }
    engine.skipped.add(name);
  }
  // The answers run first: a block that they place is not printed again.
  const answers = parseMarkdown(templates.answers ? engine.run(templates.answers) : '');
  for (const name of engine.placed) if (templates.blocks.includes(name)) engine.skipped.add(name);
  const { root, unanswered } = mergeAnswers(parseMarkdown(engine.run(templates.datasheet)), answers);
  return {
    text: finishDocument(root, { slots: engine.slots, editInstead: 'answers.md or the corpus', padTables: true }),
    unanswered,
  };
}

export function renderAttribution(templates: Templates, view: View): string {
  const engine = new Engine(templates, view);
  const root = parseMarkdown(engine.run(templates.attribution));
  return finishDocument(root, { slots: engine.slots, editInstead: 'the corpus', padTables: false });
}
