import { stringify } from 'yaml';
import { soleId } from '../../licenses/spdx.ts';
import { EXPORTS, MARKER } from '../../model/plan.ts';
import { isWebUrl } from '../markdown/inline.ts';
import { CFF_LICENSES } from './citation-licenses.ts';
import { type Export, type ExportFacts, summaryOf, titleOf } from './facts.ts';

/**
 * Generates CITATION.cff. It gives only the dataset's own licence, because in that format a list of licences means a
 * choice.
 */
export function exportCitation(facts: ExportFacts): Export {
  const { name, creator, url, version, license } = facts.view.dataset;
  const fields = {
    'cff-version': '1.2.0',
    message: 'If you use this dataset, please cite it as below.',
    type: 'dataset',
    title: titleOf(facts),
    abstract: summaryOf(facts),
    authors: [{ name: creator ?? 'anonymous' }],
    version: version ?? undefined,
    'date-released': facts.view.snapshot ?? undefined,
    ...licenseKeys(license ?? ''),
    url: url && isWebUrl(url) ? url.replace(/^https?/i, (scheme) => scheme.toLowerCase()) : undefined,
  };
  const missing = Object.entries({ name, creator }).flatMap(([key, value]) => (value ? [] : key));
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

/** Gives an SPDX id that the format does not list as a link. Anything but a single SPDX id is left out. */
function licenseKeys(license: string): Record<string, string> {
  const id = soleId(license);
  if (id === undefined) return {};
  return CFF_LICENSES.has(id) ? { license: id } : { 'license-url': `https://spdx.org/licenses/${id}.html` };
}
