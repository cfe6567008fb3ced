import { stringify } from 'yaml';
import type { Author } from '../../dataset/config/authors.ts';
import { doiUrl } from '../../dataset/config/identifiers.ts';
import { EXPORTS, MARKER } from '../../dataset/config/output-files.ts';
import { soleId } from '../licenses/spdx.ts';
import { isWebUrl } from '../render/markdown/inline.ts';
import { citedAuthors } from '../render/template/dataset-values.ts';
import { CFF_LICENSES } from './citation-licenses.ts';
import { type Export, type ExportFacts, summaryOf, titleOf } from './facts.ts';

/** The DOIs that CFF 1.2 accepts. */
const CFF_DOI = /^10\.\d{4,9}(\.\d+)?\/[\w:/;.()[\]-]+$/;

/**
 * Generates CITATION.cff. It gives only the dataset's own licence, because in that format a list of licences means a
 * choice.
 */
export function exportCitation(facts: ExportFacts): Export {
  const { name, url, doi, license } = facts.view.dataset;
  const authors = citedAuthors(facts.config);
  const fields = {
    'cff-version': '1.2.0',
    message: 'If you use this dataset, please cite it as below.',
    type: 'dataset',
    title: titleOf(facts),
    abstract: summaryOf(facts),
    authors: authors.length > 0 ? authors.map(cffAuthor) : [{ name: 'anonymous' }],
    ...(doi && (CFF_DOI.test(doi) ? { doi } : { identifiers: [{ type: 'url', value: doiUrl(doi) }] })),
    version: facts.view.page.version ?? undefined,
    'date-released': facts.view.page.published ?? undefined,
    ...licenseKeys(license ?? ''),
    url: url && isWebUrl(url) ? url.replace(/^https?/i, (scheme) => scheme.toLowerCase()) : undefined,
  };
  const missing = Object.entries({ name, creator: authors[0] }).flatMap(([key, value]) => (value ? [] : key));
  return {
    // Strings are quoted, so that a YAML 1.1 parser does not read a date, a version or "no" as another type.
    files: {
      [EXPORTS.citation[0]]:
        `# ${MARKER}. Do not edit: change datasheet.yaml, then run \`datasheet\`.\n${stringify(fields, { lineWidth: 0, defaultStringType: 'QUOTE_DOUBLE', defaultKeyType: 'PLAIN' })}`,
    },
    unanswered: missing.map((key) => ({
      section: `dataset.${key}`,
      question: 'CITATION.cff has a stand-in for it.',
      file: 'datasheet.yaml',
    })),
  };
}

/** The format has no `affiliation` for an organisation. */
function cffAuthor({ name, person, orcid, affiliation }: Author): object {
  if (!person) return { name, orcid };
  return {
    'given-names': person.given,
    'name-particle': person.particle,
    'family-names': person.family,
    'name-suffix': person.suffix,
    affiliation,
    orcid,
  };
}

/** Gives an SPDX id that the format does not list as a link. Anything but a single SPDX id is left out. */
function licenseKeys(license: string): Record<string, string> {
  const id = soleId(license);
  if (id === undefined) return {};
  return CFF_LICENSES.has(id) ? { license: id } : { 'license-url': `https://spdx.org/licenses/${id}.html` };
}
