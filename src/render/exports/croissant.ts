import { storageOf } from '../../corpus/open.ts';
import { soleId } from '../../licenses/spdx.ts';
import type { FieldRow } from '../../model/figures.ts';
import { groupBy } from '../../model/order.ts';
import { EXPORTS, MARKER } from '../../model/plan.ts';
import { KEY_FIELD } from '../../model/record.ts';
import { type Export, type ExportFacts, summaryOf, titleOf } from './facts.ts';
import { fieldJsonPath } from './json-shapes.ts';
import { responsibleAi } from './responsible-ai.ts';

type File = ExportFacts['files'][number];

const TERMS =
  'citeAs column equivalentProperty samplingRate extract field fileProperty fileObject fileSet format includes isLiveDataset jsonPath key md5 parentField path recordSet references regex repeated replace separator source subField transform';
const CONTEXT = {
  '@language': 'en',
  '@vocab': 'https://schema.org/',
  sc: 'https://schema.org/',
  cr: 'http://mlcommons.org/croissant/',
  rai: 'http://mlcommons.org/croissant/RAI/',
  dct: 'http://purl.org/dc/terms/',
  prov: 'http://www.w3.org/ns/prov#',
  conformsTo: 'dct:conformsTo',
  data: { '@id': 'cr:data', '@type': '@json' },
  dataType: { '@id': 'cr:dataType', '@type': '@vocab' },
  examples: { '@id': 'cr:examples', '@type': '@json' },
  ...Object.fromEntries(TERMS.split(' ').map((term) => [term, `cr:${term}`])),
};
const MEDIA_TYPES: Record<string, string> = {
  csv: 'text/csv',
  tsv: 'text/tab-separated-values',
  parquet: 'application/x-parquet',
};
const DATA_TYPES: Record<string, string> = { number: 'sc:Float', boolean: 'sc:Boolean' };

/**
 * Generates croissant.json (Croissant 1.0), with one record set for the corpus or for each split, and one for each set.
 */
export async function exportCroissant(facts: ExportFacts): Promise<Export> {
  const { view, files } = facts;
  const { creator, url, version, license } = view.dataset;
  const id = soleId(license ?? '');
  const groups = [...groupBy(files, ({ set, split }) => (set === undefined ? (split ?? 'records') : `sets-${set}`))];
  const { fields, unanswered } = responsibleAi(view, await facts.passages());

  const dataset = {
    '@context': CONTEXT,
    '@type': 'sc:Dataset',
    conformsTo: 'http://mlcommons.org/croissant/1.0',
    comment: `${MARKER}. Do not edit.`,
    name: titleOf(facts),
    description: summaryOf(facts),
    creator: creator ? { '@type': 'sc:Organization', name: creator } : undefined,
    url: url ?? undefined,
    version: version ?? undefined,
    datePublished: view.snapshot ?? undefined,
    license: id ? `https://spdx.org/licenses/${id}.html` : (license ?? undefined),
    ...fields,
    distribution: [
      ...[...groupBy(files, ({ path }) => path).values()].map(([file]) => fileObject(file)),
      ...groups.flatMap(([name, group]) => (group.length > 1 ? fileSet(name, group) : [])),
    ],
    recordSet: groups.map(([name, group]) => recordSet(name, group, facts)),
  };
  return { files: { [EXPORTS.croissant[0]]: `${JSON.stringify(dataset, null, 2)}\n` }, unanswered };
}

/** Builds an `@id`. Ids are IRIs, so each part is percent-encoded. */
const idOf = (...parts: string[]): string => parts.map(encodeURIComponent).join('/');

function mediaType({ path, isArray, shape }: File): string {
  return MEDIA_TYPES[storageOf(path).kind ?? ''] ?? (isArray || shape ? 'application/json' : 'application/jsonlines');
}

function fileObject(file: File): object {
  const { path, sha256 } = file;
  return {
    '@type': 'cr:FileObject',
    '@id': idOf('files', path),
    name: path,
    contentUrl: path,
    encodingFormat: mediaType(file),
    sha256,
  };
}

function fileSet(name: string, group: [File, ...File[]]): object {
  return {
    '@type': 'cr:FileSet',
    '@id': idOf('parts', name),
    name,
    includes: group.map(({ path }) => path),
    encodingFormat: mediaType(group[0]),
  };
}

function recordSet(name: string, group: [File, ...File[]], { view }: ExportFacts): object {
  const [{ path, set, split, shape }] = group;
  const figures = (set === undefined ? view.splits?.[split ?? ''] : view.sets[set]) ?? view;
  const from =
    group.length > 1 ? { fileSet: { '@id': idOf('parts', name) } } : { fileObject: { '@id': idOf('files', path) } };
  // Croissant's reference reader parses columns with these names as dates, and fails if they are declared as text.
  const isDate = (column: string, types: string[]): boolean =>
    (types.join() === 'string' || Boolean(view.page.roles.date?.columns.includes(column))) &&
    /(_at|(commit|author)_time)$|^(timestamp|date$|datetime$|modified$)/i.test(column);
  const extraction = (column: string): object => {
    const jsonPath = fieldJsonPath(group, column);
    return jsonPath ? { jsonPath } : { column };
  };
  const field = ({ value, types }: FieldRow): object => ({
    '@type': 'cr:Field',
    '@id': idOf(name, value),
    name: value,
    description: view.page.fields.find(({ names }) => names.includes(value))?.meaning ?? undefined,
    dataType: isDate(value, types) ? 'sc:Date' : (DATA_TYPES[types.join()] ?? 'sc:Text'),
    repeated: types.join() === 'array' || undefined,
    source: { ...from, extract: extraction(value) },
  });
  // Leave out the field that holds a record's key in a JSON object, because JSONPath can select only values.
  const fields = figures.fields.filter(({ value }) => !shape || value !== KEY_FIELD);
  return { '@type': 'cr:RecordSet', '@id': idOf(name), name, field: fields.map(field) };
}
