import type { Config } from '../config/config.ts';
import { DatasheetError } from '../model/failure.ts';
import { type Finding, finding } from '../model/finding.ts';
import { didYouMean, listed, quoted } from '../model/phrases.ts';
import { DOCUMENTS } from '../model/plan.ts';
import type { Question } from '../model/questions.ts';
import { Engine } from './engine.ts';
import { finishDocument, parseMarkdown } from './markdown.ts';
import { mergeAnswers } from './sections.ts';
import type { Templates } from './templates.ts';
import type { View } from './view.ts';

export interface Documents {
  files: Map<string, string>;
  unanswered: Question[];
  findings: Finding[];
}

/** Renders the documents that are switched on. If `goOn`, one that fails is left out, with a finding. */
export function renderDocuments(templates: Templates, view: View, config: Config, goOn = false): Documents {
  const documents: Documents = { files: new Map(), unanswered: [], findings: [] };
  for (const name of ['datasheet', 'attribution'] as const) {
    if (!config.outputs[name]) continue;
    try {
      const { text, unanswered } = (name === 'datasheet' ? renderDatasheet : renderAttribution)(
        templates,
        view,
        config,
      );
      documents.files.set(DOCUMENTS[name], text);
      documents.unanswered.push(...unanswered);
    } catch (error) {
      if (!goOn || !(error instanceof DatasheetError)) throw error;
      documents.findings.push(finding('drift', `${DOCUMENTS[name]} could not be rebuilt. ${error.message}`, error));
    }
  }
  return documents;
}

interface Rendered {
  text: string;
  unanswered: Question[];
}

function renderDatasheet(templates: Templates, view: View, config: Config): Rendered {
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

function renderAttribution(templates: Templates, view: View): Rendered {
  const engine = new Engine(templates, view);
  const root = parseMarkdown(engine.run(templates.attribution));
  return {
    text: finishDocument(root, { slots: engine.slots, editInstead: 'the corpus', padTables: false }),
    unanswered: [],
  };
}
