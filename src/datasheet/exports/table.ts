import type { ExportName } from '../../dataset/config/output-files.ts';
import type { Export, ExportFacts } from './facts.ts';

/** The exports, in the order in which they are written. Each is loaded only if it is switched on under `outputs`. */
export const EXPORTERS: Record<ExportName, (facts: ExportFacts) => Promise<Export>> = {
  charts: async (facts) => (await import('./charts.ts')).exportCharts(facts),
  croissant: async (facts) => (await import('./croissant/croissant.ts')).exportCroissant(facts),
  citation: async (facts) => (await import('./citation-file.ts')).exportCitation(facts),
  latex: async (facts) => (await import('./latex/figures-file.ts')).exportLatex(facts),
  huggingface: async (facts) => (await import('./huggingface/card.ts')).exportCard(facts),
};
