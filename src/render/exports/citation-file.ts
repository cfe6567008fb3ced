import { stringify } from 'yaml';
import { soleId } from '../../licenses/spdx.ts';
import { EXPORTS, MARKER } from '../../model/plan.ts';
import { isWebUrl } from '../markdown/inline.ts';
import { type Export, type ExportFacts, summaryOf, titleOf } from './facts.ts';

/** CITATION.cff. A list of licences there means a choice, so it has only the dataset's own. */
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
    license: soleId(license ?? ''),
    url: url && isWebUrl(url) ? url : undefined,
  };
  const missing = Object.entries({ name, creator }).flatMap(([key, value]) => (value ? [] : key));
  return {
    // Quoted, so that a YAML 1.1 reader takes no date, version or "no" for anything but text.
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
