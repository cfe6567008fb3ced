import type { Config } from '../config/config.ts';
import { DatasheetError } from '../model/failure.ts';
import { type Finding, finding } from '../model/finding.ts';
import { didYouMean, listed, quoted } from '../model/phrases.ts';
import { DOCUMENTS } from '../model/plan.ts';
import type { Question } from '../model/questions.ts';
import { attributionPages } from './attribution-pages.ts';
import { Engine } from './engine.ts';
import { unusedMeanings } from './field-table.ts';
import { finishDocument, parseMarkdown } from './markdown.ts';
import { mergeAnswers } from './sections.ts';
import type { Templates } from './templates.ts';
import { typedFigures } from './typed-figures.ts';
import type { View } from './view.ts';

export interface Documents {
  files: Map<string, string>;
  findings: Finding[];
  unanswered: Question[];
  unexplainedFields: string[];
}

/** Renders the documents that are switched on. If `goOn`, a fault in the user's templates is only a finding. */
export function renderDocuments(templates: Templates, view: View, config: Config, goOn = false): Documents {
  const documents: Documents = {
    files: new Map(),
    findings: unusedMeanings(view.fields, config),
    unanswered: [],
    unexplainedFields: [],
  };
  const note = (error: DatasheetError, outcome: string): void =>
    void documents.findings.push(finding('drift', `${error.message} ${outcome}`, error));

  function render(name: keyof typeof DOCUMENTS, using: Templates, omit = config.omit): void {
    const engine = new Engine(using, view);
    if (goOn) engine.faults = [];
    if (name === 'attribution') {
      for (const [path, text] of renderAttribution(engine, using)) documents.files.set(path, text);
    } else {
      const { text, unanswered } = renderDatasheet(engine, using, { ...config, omit });
      documents.files.set(DOCUMENTS[name], text);
      documents.unanswered = unanswered;
      if (engine.placed.has('fields'))
        documents.unexplainedFields = view.page.fields.flatMap(({ names, meaning }) => (meaning ? [] : names));
    }
    for (const template of engine.used) if (template.isLive) documents.findings.push(...typedFigures(template, view));
    for (const fault of engine.faults?.slice(0, 1) ?? []) note(fault, `For now ${DOCUMENTS[name]} has a dash there.`);
  }

  for (const name of (['datasheet', 'attribution'] as const).filter((each) => config.outputs[each])) {
    try {
      render(name, templates);
    } catch (error) {
      if (!goOn || !(error instanceof DatasheetError)) throw error;
      note(error, `For now ${DOCUMENTS[name]} has the built-in text alone.`);
      render(name, templates.builtIn ?? templates, []);
    }
  }
  return documents;
}

function renderDatasheet(
  engine: Engine,
  templates: Templates,
  config: Config,
): { text: string; unanswered: Question[] } {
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
  const last = answers.children.at(-1);
  if (last?.type === 'html' && /^<!--(?![\s\S]*-->)/.test(last.value)) {
    const line = templates.answers?.text.split('\n').findLastIndex((text) => text.includes('<!--'));
    throw new DatasheetError(
      'bad-template',
      'This comment is never closed, and would hide the rest of the page. Add `-->`.',
      { file: templates.answers?.file, line: (line ?? 0) + 1 },
    );
  }
  for (const name of engine.placed) if (templates.blocks.includes(name)) engine.skipped.add(name);
  const { root, unanswered } = mergeAnswers(parseMarkdown(engine.run(templates.datasheet)), answers);
  return {
    text: finishDocument(root, { slots: engine.slots, editInstead: 'answers.md or the corpus', padTables: true }),
    unanswered,
  };
}

function renderAttribution(engine: Engine, templates: Templates): Map<string, string> {
  const root = parseMarkdown(engine.run(templates.attribution));
  const text = finishDocument(root, { slots: engine.slots, editInstead: 'the corpus', padTables: false });
  return attributionPages(root, text);
}
