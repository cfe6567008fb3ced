import { visit } from 'unist-util-visit';
import { groupBy } from '../../../dataset/text/order.ts';
import { CLOSING_MARKER, lineBefore, openingMarker, startsHtmlBlock } from '../../render/markers.ts';
import { contains, type Span, spanOf } from '../../render/typed-numbers/statements.ts';
import { UPDATE } from '../../render/update-markers.ts';
import type { PlacedNumber } from './numbers.ts';
import type { Page, Replacement } from './page.ts';

/** Text that takes the place of a span of the page. */
export interface TextEdit extends Span {
  text: string;
}

/** A comment that starts a line would make that line raw HTML, so a space of no width goes before such a marker. */
const ZERO_WIDTH_SPACE = '&#8203;';

/** Puts markers round a typed table, which stays until the first build refills them. */
export function markedTable({ start, end, template }: Replacement, { source }: Page): TextEdit {
  const lineEnd = lineEndOf(source);
  const parts = [openingMarker(template.replaceAll('\n', lineEnd)), source.slice(start, end), CLOSING_MARKER];
  return { start, end, text: parts.join(lineEnd + lineEnd) };
}

/** Puts markers round each typed number or, where they cannot go there, round what holds it. */
export function markedNumbers(numbers: PlacedNumber[], page: Page): TextEdit[] {
  const { source } = page;
  const hosts = numbers.flatMap((number) => number.host ?? tightEmphasis(number, page) ?? []);
  const hostOf = (number: PlacedNumber): PlacedNumber['host'] => hosts.find((host) => contains(host, number.start));
  return Array.from(groupBy(numbers, (number) => String((hostOf(number) ?? number).start)).values(), (group) => {
    const host = hostOf(group[0]);
    const { start, end } = host ?? group[0];
    const quotation = group.map(
      (number, index) => source.slice(group[index - 1]?.end ?? number.start, number.start) + number.template,
    );
    const template = host ? `${UPDATE} ${host.lead}${quotation.join('')}` : group[0].template;
    const parts = [openingMarker(template), source.slice(start, end), CLOSING_MARKER];
    const isLinkDefinition = host && source[start] === '[';
    if (isLinkDefinition) return { start, end, text: parts.join(lineEndOf(source)) };
    return { start, end, text: (startsHtmlBlock(lineBefore(source, start)) ? ZERO_WIDTH_SPACE : '') + parts.join('') };
  });
}

/**
 * Finds bold or italics that touch both the number and a letter, as in Chinese "共**200**个". Markdown would no longer
 * read them as such with a marker just inside.
 */
function tightEmphasis({ start, end }: Span, { source, root }: Page): PlacedNumber['host'] {
  if (!/[\p{L}\d]\*+$/u.test(lineBefore(source, start)) && !/^\*+[\p{L}\d]/u.test(source.slice(end, end + 4)))
    return undefined;
  let host: PlacedNumber['host'];
  visit(root, ['strong', 'emphasis'], (node) => {
    const span = spanOf(node);
    if (contains(span, start)) host ??= { ...span, lead: source.slice(span.start, start) };
  });
  return host;
}

function lineEndOf(source: string): string {
  return source.includes('\r\n') ? '\r\n' : '\n';
}
