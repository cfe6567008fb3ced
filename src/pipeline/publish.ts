import type { StoredFile } from '../ledger/lock.ts';
import { DatasheetError } from '../model/failure.ts';
import { finding } from '../model/finding.ts';
import { CHARTS, DOCUMENTS, EXPORTS } from '../model/plan.ts';
import { decode } from '../model/text.ts';
import { type Documents, renderDocuments } from '../render/documents.ts';
import { refill } from '../render/embed.ts';
import { Engine } from '../render/engine.ts';
import type { ExportFacts } from '../render/exports/facts.ts';
import { CARD_FILE, withCard } from '../render/exports/huggingface.ts';
import { passagesOf } from '../render/exports/passages.ts';
import { fillSlots } from '../render/fill.ts';
import { parseMarkdown } from '../render/markdown.ts';
import type { Templates } from '../render/templates.ts';
import type { View } from '../render/view.ts';
import type { Dataset } from './dataset.ts';

export interface Published extends Omit<Documents, 'files'> {
  files: Map<string, string | Uint8Array>;
  /** The exports among them, for the lock. */
  exports: string[];
}

/** Everything that is rendered from the figures: the documents, the exports, and the user's own files with markers. */
export async function publish(
  dataset: Dataset,
  templates: Templates,
  view: View,
  stored: StoredFile[],
  goOn = false,
): Promise<Published> {
  const { config } = dataset;
  const exported = new Map<string, string>();
  if (config.outputs.charts) {
    const charts = (await import('../render/exports/charts.ts')).drawCharts(view);
    for (const [name, path] of Object.entries(CHARTS) as [keyof typeof CHARTS, string][]) {
      const chart = charts[name];
      if (chart) exported.set(path, chart.svg);
      view.page.charts[name] = chart ? { path, alt: chart.alt } : null;
    }
  }
  const published: Published = { ...renderDocuments(templates, view, config, goOn), exports: [] };
  const engine = (): Engine => Object.assign(new Engine(templates, view), goOn && { faults: [] });
  /** In a takedown, what cannot be rendered is only a finding. */
  const attempt = (job: () => Promise<void>): Promise<void> =>
    job().catch((error) => {
      if (!goOn || !(error instanceof DatasheetError)) throw error;
      published.findings.push(finding('drift', error.message, error));
    });

  const facts: ExportFacts = { config, view, files: stored, passages: [] };
  await attempt(async () => {
    if (!config.outputs.croissant || !templates.answers) return;
    const own = engine();
    for (const name of templates.blocks) own.skipped.add(name);
    const root = parseMarkdown(own.run(templates.answers));
    fillSlots(root, own.slots);
    facts.passages = passagesOf(root);
  });
  const exporters = {
    croissant: async () => (await import('../render/exports/croissant.ts')).croissant(facts),
    citation: async () => (await import('../render/exports/citation.ts')).citation(facts),
  };
  for (const name of (['croissant', 'citation'] as const).filter((each) => config.outputs[each])) {
    await attempt(async () => {
      const { text, unanswered } = await exporters[name]();
      exported.set(EXPORTS[name][0], text);
      published.unanswered.push(...unanswered);
    });
  }

  const files = new Map<string, string | Uint8Array>([...published.files, ...exported]);
  for (const file of new Set([...config.embed, ...(config.outputs.huggingface ? [CARD_FILE] : [])])) {
    await attempt(async () => {
      let text = await usersText(dataset, file);
      if (text !== undefined && config.embed.includes(file)) {
        const own = engine();
        const refilled = refill(file, text, own, [
          ...Object.values(DOCUMENTS),
          ...Object.values(CHARTS),
          config.licenses.directory,
        ]);
        text = refilled.text;
        const dashes = (own.faults ?? [])
          .slice(0, 1)
          .map((fault) => finding('drift', `${fault.message} For now it has a dash there.`, fault));
        published.findings.push(...refilled.findings, ...dashes);
      }
      // As bytes, so that the user's own line ends are compared and kept.
      files.set(
        file,
        Buffer.from((config.outputs.huggingface && file === CARD_FILE ? withCard(text, facts) : text) ?? ''),
      );
    });
  }
  return { ...published, files, exports: [...exported.keys()] };
}

/** A file of the user's, exactly as it is. Only the dataset card may be absent. */
async function usersText({ source, config }: Dataset, file: string): Promise<string | undefined> {
  const bytes = await source.read(file);
  const place = config.placeOf('embed', config.embed.indexOf(file));
  if (!bytes && config.embed.includes(file))
    throw new DatasheetError(
      'bad-config',
      `There is no ${file} in ${source.name}. Add it, or take it out of \`embed\`.`,
      place,
    );
  if (
    file === 'answers.md' ||
    (['datasheet', 'attribution'] as const).some((name) => config.outputs[name] && DOCUMENTS[name] === file)
  ) {
    throw new DatasheetError(
      'bad-config',
      `${file} already gets its figures from templates. Take it out of \`embed\`.`,
      place,
    );
  }
  return bytes && (bytes[0] === 0xef && bytes[1] === 0xbb ? '\uFEFF' : '') + decode(bytes, { file });
}
