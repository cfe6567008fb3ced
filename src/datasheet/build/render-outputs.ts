import type { ExportName } from '../../dataset/config/output-files.ts';
import type { Dataset } from '../../dataset/open.ts';
import type { Finding } from '../../dataset/report/finding.ts';
import type { StoredFile } from '../../dataset/storage/formats/lock.ts';
import { describeFiles } from '../exports/contents/describe-files.ts';
import type { ExportFacts } from '../exports/facts.ts';
import type { Passage } from '../exports/passages.ts';
import { passagesOf } from '../exports/passages.ts';
import { EXPORTERS } from '../exports/table.ts';
import type { Documents } from '../render/documents.ts';
import { renderDocuments } from '../render/documents.ts';
import { refill } from '../render/embed.ts';
import { parseMarkdown } from '../render/markdown/document.ts';
import { fillSlots } from '../render/markdown/fill-slots.ts';
import { markerPairs } from '../render/markers.ts';
import { Renderer } from '../render/renderer.ts';
import type { Templates } from '../render/template/load.ts';
import type { View } from '../render/template/view.ts';
import { embeddedFindings } from '../render/typed-numbers/embedded.ts';
import { readUserFile, refillEmbeds } from '../render/user-files.ts';

export interface RenderedOutputs extends Omit<Documents, 'files'> {
  files: Map<string, string | Uint8Array>;
  findings: Finding[];
  /** The paths of the files that the exports generate in full. The lock lists them as belonging to the tool. */
  exports: string[];
  /** The descriptions of the corpus files that the exports use. The lock stores them if the corpus is external. */
  corpusFiles: StoredFile[];
}

/** Renders the documents, the user's files that have markers, and the exports. */
export async function renderOutputs(dataset: Dataset, templates: Templates, view: View): Promise<RenderedOutputs> {
  const { config } = dataset;
  const corpusFiles = await describeFiles(dataset);
  if (config.outputs.charts) view.page.charts = (await import('../exports/charts.ts')).describeCharts(view);
  if (config.outputs.huggingface)
    view.page.loading = (await import('../exports/hub-loading.ts')).loadingSnippet(view.dataset.url, corpusFiles);
  const renderer = new Renderer(view, dataset.failures);
  const documents = await renderDocuments(renderer, templates, view, config);
  const userFiles = await refillEmbeds(renderer, templates, dataset);

  const facts: ExportFacts = {
    config,
    view,
    files: corpusFiles,
    previousSets: Object.keys(dataset.lock?.figures.sets ?? {}),
    passages: async () => (await renderer.attempt(() => answerPassages(renderer, templates))) ?? [],
    userFile: async (file) => userFiles.get(file) ?? readUserFile(dataset.source, file),
    refill(file, text) {
      if (userFiles.get(file) === text || markerPairs(file, text).length === 0) return { text, findings: [] };
      const engine = renderer.engine(templates, 'it');
      // The card is in the dataset's own folder, so no link needs rebasing.
      const refilled = refill(file, text, engine, []);
      return { ...refilled, findings: [...refilled.findings, ...embeddedFindings(file, text, view)] };
    },
  };
  const exported = new Map<string, string>();
  for (const [name, exporter] of Object.entries(EXPORTERS)) {
    const result = config.outputs[name as ExportName] ? await renderer.attempt(() => exporter(facts)) : undefined;
    for (const [path, text] of Object.entries(result?.files ?? {})) exported.set(path, text);
    for (const [path, text] of Object.entries(result?.userFiles ?? {})) userFiles.set(path, text);
    documents.unanswered.push(...(result?.unanswered ?? []));
    renderer.findings.push(...(result?.findings ?? []));
  }

  // The user's files go into the plan as bytes, not text, so that their line ends are compared exactly and preserved.
  const edited = Array.from(userFiles, ([path, text]) => [path, Buffer.from(text)] as const);
  const files = new Map<string, string | Uint8Array>([...documents.files, ...exported, ...edited]);
  return { ...documents, files, findings: renderer.findings, exports: [...exported.keys()], corpusFiles };
}

/** Renders answers.md without the built-in blocks that it includes, and splits the result into passages. */
function answerPassages(renderer: Renderer, templates: Templates): Passage[] {
  if (!templates.answers) return [];
  const engine = renderer.proseEngine(templates);
  const root = parseMarkdown(engine.run(templates.answers));
  fillSlots(root, engine.slots);
  return passagesOf(root);
}
