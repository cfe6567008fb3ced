import type { Config } from '../../dataset/config/config.ts';
import { DOCUMENTS } from '../../dataset/config/output-files.ts';
import { isAllMined } from '../../dataset/records/mined.ts';
import { QUESTIONS, type Question } from '../../dataset/report/questions.ts';
import { DatasheetError } from '../../dataset/text/failure.ts';
import { didYouMean, listed, quoted } from '../../dataset/text/phrases.ts';
import { attributionPages } from './attribution-pages.ts';
import { finishDocument, parseMarkdown } from './markdown/document.ts';
import { mergeAnswers, sectionsWithContent } from './markdown/merge-answers.ts';
import type { Renderer } from './renderer.ts';
import { unplacedBreakdowns } from './template/breakdowns.ts';
import type { Template } from './template/compile.ts';
import type { Engine } from './template/engine.ts';
import { unusedMeanings } from './template/fields/meanings.ts';
import type { Templates } from './template/load.ts';
import type { View } from './template/view.ts';
import { typedNumberFindings } from './typed-numbers/findings.ts';
import { uncheckedStatements } from './typed-numbers/promise-words.ts';

export interface Documents {
  files: Map<string, string>;
  /** The sections that answers.md leaves empty. */
  unanswered: Question[];
  unexplainedFields: string[];
}

/** Renders DATASHEET.md and ATTRIBUTION.md, where they are switched on. */
export async function renderDocuments(renderer: Renderer, config: Config): Promise<Documents> {
  const { templates, view } = renderer;
  const { datasheet, attribution, answers, partials } = templates;
  const prose = [...Object.values(view.claims), ...view.page.errata.map(({ text }) => text)];
  const own = [datasheet, attribution, answers ?? [], ...partials.values()].flat().filter(({ isLive }) => isLive);
  await renderer.loadNeedsOf([...own, ...prose.map(({ template }) => template)]);

  const documents: Documents = { files: new Map(), unanswered: [], unexplainedFields: [] };
  renderer.findings.push(...unusedMeanings(view.page.fields, config));
  if (answers) renderer.findings.push(...uncheckedStatements(answers, config));

  function render(name: keyof typeof DOCUMENTS, using: Templates, omit = config.omit): true {
    const engine = renderer.engine(DOCUMENTS[name], using);
    if (name === 'attribution') {
      for (const [path, text] of renderAttribution(engine, using)) documents.files.set(path, text);
    } else {
      const { text, unanswered } = renderDatasheet(engine, using, renderer, { ...config, omit });
      documents.files.set(DOCUMENTS[name], text);
      documents.unanswered = unanswered;
      if (engine.placed.has('fields'))
        documents.unexplainedFields = view.page.fields.flatMap(({ names, meaning }) => (meaning ? [] : names));
    }
    for (const template of engine.used)
      if (template.isLive) renderer.findings.push(...typedNumberFindings(template, renderer));
    return true;
  }

  const { breakdowns } = view.page;
  view.page.breakdowns = unplacedBreakdowns(breakdowns, own);
  for (const name of (['datasheet', 'attribution'] as const).filter((each) => config.outputs[each])) {
    const isRendered = await renderer.attempt(
      () => render(name, templates),
      `For now ${DOCUMENTS[name]} has the built-in text alone.`,
    );
    if (!isRendered) render(name, templates.builtIn ?? templates, []);
  }
  view.page.breakdowns = breakdowns;
  return documents;
}

function renderDatasheet(
  engine: Engine,
  templates: Templates,
  renderer: Renderer,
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
  // Render the answers first, so that a block that they include is not printed again by the datasheet template.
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
  const answersHaveBlocks = engine.placed.size > 0;
  for (const name of engine.placed) if (templates.blocks.includes(name)) engine.skipped.add(name);
  const builtIn = parseMarkdown(runDatasheet(engine, templates, renderer.view, config));
  // A built-in block is no answer, wherever it is placed. The exception is `mined`, if it covers every record.
  const answeredIn = (template: Template): Question[] =>
    sectionsWithContent(parseMarkdown(renderer.proseEngine().run(template)));
  const answered =
    templates.answers && answersHaveBlocks ? answeredIn(templates.answers) : sectionsWithContent(answers);
  if (templates.datasheet.isLive) answered.push(...answeredIn(templates.datasheet));
  if (engine.placed.has('mined') && isAllMined(renderer.view))
    answered.push(...QUESTIONS.filter(({ section }) => section === 'Collection'));
  const { root, unanswered } = mergeAnswers(builtIn, answers, answered);
  return {
    text: finishDocument(root, { slots: engine.slots, editInstead: 'answers.md or the corpus', padTables: true }),
    unanswered,
  };
}

/**
 * Runs the datasheet template, and tells its `size` block whether `summary` has given the count. A `size` that the user
 * has placed, in answers.md or in another file, always gives the count.
 */
function runDatasheet(engine: Engine, { datasheet, partials }: Templates, { page }: View, { omit }: Config): string {
  page.hasSummary = !omit.includes('summary') && !datasheet.isLive && !partials.get('summary')?.isLive;
  try {
    return engine.run(datasheet);
  } finally {
    page.hasSummary = false;
  }
}

function renderAttribution(engine: Engine, templates: Templates): Map<string, string> {
  const root = parseMarkdown(engine.run(templates.attribution));
  const text = finishDocument(root, { slots: engine.slots, editInstead: 'the corpus', padTables: false });
  return attributionPages(root, text);
}
