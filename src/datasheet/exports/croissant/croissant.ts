/// <reference lib="es2024.string" />

import picomatch from 'picomatch';
import { type Config, hasSplits } from '../../../dataset/config/config.ts';
import { doiUrl } from '../../../dataset/config/identifiers.ts';
import { EXPORTS, MARKER } from '../../../dataset/config/output-files.ts';
import type { Finding } from '../../../dataset/report/finding.ts';
import { groupBy } from '../../../dataset/text/order.ts';
import { soleId } from '../../licenses/spdx.ts';
import { columnsOf } from '../contents/column-types.ts';
import type { DescribedFile } from '../contents/describe-files.ts';
import { hasRecords, literalGlob, mediaType } from '../contents/file-formats.ts';
import { sharedGlob } from '../contents/shared-glob.ts';
import { type Export, type ExportFacts, summaryOf, titleOf } from '../facts.ts';
import { uniqueNamer } from '../unique-names.ts';
import { creditKeys } from './credit.ts';
import { type CroissantField, croissantFields, type FileGroup, readingKey } from './fields.ts';
import { withColumnsFromFigures } from './older-locks.ts';
import { answerPassages } from './passages.ts';
import { responsibleAi } from './responsible-ai.ts';
import { croissantWarnings } from './warnings.ts';

/** A record set with more files than this is described by its glob, without each file's hash. */
const MAX_LISTED_FILES = 20;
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

/**
 * Generates croissant.json (Croissant 1.0), with one record set for the corpus or for each split, and one for each set.
 */
export async function exportCroissant(facts: ExportFacts): Promise<Export> {
  const { view, renderer } = facts;
  const files = facts.files.map((file) => withColumnsFromFigures(file, view));
  const { url, doi, license } = view.dataset;
  const id = soleId(license ?? '');
  const groups = groupFiles(files);
  const globs = new Map(groups.map(([, group]) => [group, globOf(group, files, facts.config)]));
  const inGlob = new Set(groups.flatMap(([, group]) => (globs.get(group) ? group : [])));
  const listed = files.filter((file) => !inGlob.has(file));
  const recordSets = groups.map(([name, group]) => recordSet(name, group, facts));
  const { fields, unanswered } = responsibleAi(view, (await renderer.attempt(() => answerPassages(renderer))) ?? []);

  const dataset = {
    '@context': CONTEXT,
    '@type': 'sc:Dataset',
    conformsTo: ['http://mlcommons.org/croissant/1.0', 'http://mlcommons.org/croissant/RAI/1.0'],
    comment: `${MARKER}. Do not edit.`,
    name: titleOf(facts),
    description: summaryOf(facts),
    ...creditKeys(facts),
    url: url ?? undefined,
    identifier: doi ? doiUrl(doi) : undefined,
    version: view.page.version ?? undefined,
    datePublished: view.page.published ?? undefined,
    license: id ? `https://spdx.org/licenses/${id}.html` : (license ?? undefined),
    ...fields,
    distribution: [
      ...[...groupBy(listed, ({ path }) => path).values()].map(([file]) => fileObject(file)),
      ...groups.flatMap(([name, group]) => (group.length > 1 ? fileSet(name, group, globs.get(group)) : [])),
    ],
    recordSet: recordSets.map(({ node }) => node),
  };
  return {
    files: { [EXPORTS.croissant[0]]: `${JSON.stringify(dataset, null, 2)}\n` },
    unanswered,
    findings: recordSets.flatMap(({ findings }) => findings),
  };
}

/** Names the files of each record set. A split or a set has several if its files differ in format or columns. */
function groupFiles(files: DescribedFile[]): [name: string, group: FileGroup][] {
  // These two names start the ids of the files and the file sets.
  const unique = uniqueNamer(['files', 'parts']);
  const groups = groupBy(files.filter(hasRecords), (file) => JSON.stringify([file.set, file.split, readingKey(file)]));
  return Array.from(groups.values(), (group) => {
    const [{ set, split }] = group;
    return [unique(set === undefined ? (split ?? 'records') : `sets-${set}`), group];
  });
}

/** Returns the config's glob for a large group, if the group has all the files of its corpus, split or set. */
function globOf(group: FileGroup, files: DescribedFile[], config: Config): string | undefined {
  const [{ set, split }] = group;
  const corpus = (set === undefined ? undefined : config.sets[set]?.corpus) ?? config.corpus;
  const part = files.filter((file) => file.set === set && file.split === split);
  if (group.length <= MAX_LISTED_FILES || group.length < part.length) return undefined;
  const glob = sharedGlob(hasSplits(corpus) ? (corpus[split ?? ''] ?? []) : corpus, group);
  // mlcroissant matches with Python's fnmatch, in which `*` crosses folders and `**/` needs at least one.
  const isOthers = (file: DescribedFile): boolean =>
    !part.includes(file) && picomatch.isMatch(file.path, glob ?? '', { bash: true });
  return glob && !glob.includes('**') && !files.some(isOthers) ? glob : undefined;
}

/** Builds an `@id`. Ids are IRIs, so each part is percent-encoded. */
const idOf = (...parts: string[]): string => parts.map((part) => encodeURIComponent(part.toWellFormed())).join('/');

function fileObject(file: DescribedFile): object {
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

function fileSet(name: string, group: FileGroup, glob: string | undefined): object {
  return {
    '@type': 'cr:FileSet',
    '@id': idOf('parts', name),
    name,
    includes: glob ?? group.map(({ path }) => literalGlob(path)),
    encodingFormat: mediaType(group[0]),
  };
}

function recordSet(name: string, group: FileGroup, { view }: ExportFacts): { node: object; findings: Finding[] } {
  const from =
    group.length > 1
      ? { fileSet: { '@id': idOf('parts', name) } }
      : { fileObject: { '@id': idOf('files', group[0].path) } };
  const meaningOf = (column: string): string | undefined =>
    view.page.fields.find(({ names }) =>
      names.some((each) => each.replaceAll('[].', '.') === column.trim().normalize()),
    )?.meaning ?? undefined;
  const field = ({ path, dataType, isRepeated, source, subFields }: CroissantField): object => ({
    '@type': 'cr:Field',
    '@id': idOf(name, ...path),
    name: path.join('.'),
    description: meaningOf(path.join('.')),
    dataType,
    repeated: isRepeated || undefined,
    source: source && { ...from, ...source },
    subField: subFields?.map(field),
  });
  const { fields, omitted } = croissantFields(group, columnsOf(group));
  return {
    node: { '@type': 'cr:RecordSet', '@id': idOf(name), name, field: fields.map(field) },
    findings: croissantWarnings(group, omitted),
  };
}
