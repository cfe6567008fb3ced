import type { Figures } from '../../../dataset/records/figures.ts';
import type { Finding } from '../../../dataset/report/finding.ts';
import { CLOSING_MARKER, isHtmlFile, markerPairs, openingMarker } from '../markers.ts';
import { typedFindings } from './findings.ts';
import { proseOf, STAND_IN, type TypedProse } from './prose.ts';

/** Reports what was typed into an embedded file, around its markers or in their templates, and will go stale. */
export function embeddedFindings(file: string, text: string, figures: Figures): Finding[] {
  const pairs = markerPairs(file, text).map((pair) => ({ ...pair, inner: proseOf(pair.template) }));
  const around: TypedProse = { file, markdown: '', names: [], cells: [] };
  // An HTML file is made one block of raw HTML, so that no part of it is read as Markdown.
  if (isHtmlFile(file)) around.markdown = '<![CDATA[>';
  let copiedUpTo = Number(text.startsWith('\uFEFF'));
  for (const { start, end, inner } of pairs) {
    around.markdown += text.slice(copiedUpTo, start);
    around.names.push(...inner.names.map(({ path }) => ({ path, offset: around.markdown.length })));
    around.markdown += STAND_IN + text.slice(start, end).replace(/[^\n]/g, '');
    copiedUpTo = end;
  }
  around.markdown += text.slice(copiedUpTo);

  const inMarkers = (expression: string): string => openingMarker(expression) + CLOSING_MARKER;
  return [
    ...typedFindings(around, figures, { isEmbedded: true, spell: inMarkers }),
    ...pairs.flatMap(({ inner }) => typedFindings(inner, figures, { isEmbedded: true, spell: String })),
  ];
}
