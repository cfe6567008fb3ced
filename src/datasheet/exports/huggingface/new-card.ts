import { DOCUMENTS } from '../../../dataset/config/output-files.ts';

/** The whole body that earlier releases wrote. It has nothing of the user's, so a card may replace it. */
const EARLIER_BODY = `See [the datasheet](${DOCUMENTS.datasheet}).`;

const TITLE = '# {{default dataset.name "Dataset card"}}';
const DATASHEET_LINK = `{{#if page.outputs.datasheet}}The [datasheet](${DOCUMENTS.datasheet}) has more about this dataset.{{/if}}`;

/** Each section's blocks, with the values of which one must be present for the block to print anything. */
const SECTIONS: Record<string, Record<string, string[]>> = {
  Contents: {
    example: ['records'],
    fields: ['records'],
    splits: ['bySplit'],
    sets: ['page.sets'],
    windows: ['windows'],
  },
  Licensing: { licenses: ['byLicense'], terms: ['projects', 'dataset.license'] },
  Citation: { citation: ['page.citation'] },
};

export function isEarlierBody(body: string): boolean {
  return body.trim() === EARLIER_BODY;
}

/**
 * Returns the body of a new card, with its markers still empty. A block that has nothing to print yet gets a marker
 * too, so that it appears when the dataset gains splits, say, or authors.
 */
export function newCardBody(omit: readonly string[]): string {
  const isKept = (name: string): boolean => !omit.includes(name);
  const blocks = (...names: string[]): string[] => names.filter(isKept).map((name) => `{{> ${name}}}`);
  const sections = Object.entries(SECTIONS).flatMap(([title, needs]) => {
    const names = Object.keys(needs).filter(isKept);
    const values = names.flatMap((name) => needs[name] ?? []);
    return names.length === 0 ? [] : [heading(title, values), ...blocks(...names)];
  });
  const templates = [TITLE, ...blocks('summary'), DATASHEET_LINK, ...blocks('contact', 'loading'), ...sections];
  return templates.map((template) => `\n<!-- datasheet ${template} -->\n<!-- /datasheet -->\n`).join('');
}

/** Returns a template that prints a heading only while its section has something under it. */
function heading(title: string, values: string[]): string {
  const needed = values.includes('records') ? ['records'] : values;
  const condition = needed.length === 1 ? needed[0] : `(or ${needed.join(' ')})`;
  return `{{#if ${condition}}}## ${title}{{/if}}`;
}
