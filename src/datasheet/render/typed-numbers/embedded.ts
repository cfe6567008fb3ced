import type { Finding } from '../../../dataset/report/finding.ts';
import { CLOSING_MARKER, isHtmlFile, markerPairs, openingMarker } from '../markers.ts';
import { numbersToUpdate, UPDATE } from '../update-markers.ts';
import { HISTORY_COMMENT } from './find/history.ts';
import type { TypedNumber } from './find/numbers.ts';
import { adviceInTemplate, type KnownFigures, typedFindings } from './findings.ts';
import { proseOf, STAND_IN, type TypedProse } from './prose.ts';

/** Reports what was typed into an embedded file, around its markers or in their templates, and will go stale. */
export function embeddedFindings(file: string, text: string, known: KnownFigures): Finding[] {
  const around: TypedProse = { file, markdown: '', names: [], cells: [] };
  const templates: TypedProse[] = [];
  // An HTML file is made one block of raw HTML, so that no part of it is read as Markdown.
  if (isHtmlFile(file)) around.markdown = '<![CDATA[>';
  let copiedUpTo = Number(text.startsWith('\uFEFF'));
  for (const pair of markerPairs(file, text)) {
    const inner = proseOf(pair.template);
    const updated = numbersToUpdate(pair, text);
    if (!updated) templates.push(inner);
    for (const { start, end } of updated ?? [pair]) {
      around.markdown += text.slice(copiedUpTo, start);
      around.names.push(...inner.names.map(({ path }) => ({ path, offset: around.markdown.length })));
      around.markdown += STAND_IN + text.slice(start, end).replace(/[^\n]/g, '');
      copiedUpTo = end;
    }
  }
  around.markdown += text.slice(copiedUpTo);

  return [
    ...typedFindings(around, known, { isEmbedded: true, advise: adviceInPage }),
    ...templates.flatMap((inner) => typedFindings(inner, known, { isEmbedded: true, advise: adviceInTemplate })),
  ];
}

function adviceInPage(expression: string, number?: TypedNumber): { write: string; keep: string } {
  const markers = (template: string): string => openingMarker(template) + CLOSING_MARKER;
  if (!number || number.within === 'prose' || number.within === 'html')
    return { write: markers(expression), keep: markers(`{{historical "${number?.text}"}}`) };
  const [lead, trail] = number.host
    ? [number.host.lead, '']
    : [/(\S+ ?)?$/.exec(number.before)?.[0], /^( ?\S+)?/.exec(number.after)?.[0]];
  const marker = openingMarker(`${UPDATE} ${`${lead}${expression}${trail}`.trim()}`);
  const [what, where] = number.within === 'code' ? ['the block', 'on the line above it'] : ['it', 'on its line'];
  return { write: `${marker} before ${what} and ${CLOSING_MARKER} after it`, keep: `${HISTORY_COMMENT} ${where}` };
}
