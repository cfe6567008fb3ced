import type { PhrasingContent, Table } from 'mdast';
import { withCommas } from '../../../../dataset/text/phrases.ts';
import type { Credit } from '../../../licenses/credits.ts';
import { code, commaSeparated, fileLink, joined, link, plain, text, withCodeSpans } from '../../markdown/inline.ts';
import { table } from '../../markdown/table.ts';
import type { FieldEntry } from '../fields/meanings.ts';

const lineBreak = (): PhrasingContent => ({ type: 'html', value: '<br>' });
const orDash = (nodes: PhrasingContent[]): PhrasingContent[] => (nodes.length > 0 ? nodes : [text('—')]);

export function fieldTable(fields: FieldEntry[]): Table {
  return table(fields, [
    { title: 'Field', cell: ({ names }) => commaSeparated(names.map(code)) },
    fields.some(({ meaning }) => meaning) && {
      title: 'Meaning',
      cell: ({ meaning }) => orDash(meaning ? withCodeSpans(meaning) : []),
    },
    { title: 'Type', cell: ({ typeLabel }) => [text(typeLabel)] },
    fields.some(({ filled }) => filled !== null && filled !== 'all') && {
      title: 'Filled in',
      isNumber: true,
      cell: ({ filled }) => [text(filled ?? '')],
    },
  ]);
}

export function creditTable(credits: Credit[]): Table {
  const hasTexts = credits.some(({ texts }) => texts.length > 0);
  return table(credits, [
    { title: 'Project', cell: ({ url, value }) => link(url, value) },
    credits.some(({ licenses }) => licenses.length > 0) && {
      title: 'Licence',
      cell: ({ licenses }) => orDash(joined(licenses.map(plain), lineBreak)),
    },
    { title: 'Records', isNumber: true, cell: ({ records }) => [text(withCommas(records))] },
    hasTexts && { title: 'Copyright', cell: (credit) => orDash(joined(copyrightCell(credit), lineBreak)) },
    hasTexts && { title: 'Texts', cell: ({ texts }) => orDash(joined(textLinks(texts), lineBreak)) },
  ]);
}

function copyrightCell({ copyright, excerpt: { lines, restIn } }: Credit): PhrasingContent[][] {
  const more = copyright.length - lines.length;
  const label = more > 0 ? `and ${withCommas(more)} more` : 'in full';
  return [...lines.map(plain), ...(restIn ? [[fileLink(restIn, label)]] : [])];
}

/**
 * Makes a link to each licence text. If a project has several, each link is followed by the dates of the records that
 * it covers.
 */
function textLinks(texts: Credit['texts']): PhrasingContent[][] {
  const hasSeveral = texts.filter(({ isStandard }) => !isStandard).length > 1;
  return texts.map(({ path, label, dates }) => {
    if (!hasSeveral || !dates) return [fileLink(path, label)];
    const period = dates.first === dates.last ? dates.first : `${dates.first} to ${dates.last}`;
    return [fileLink(path, label), text(` (${period})`)];
  });
}
