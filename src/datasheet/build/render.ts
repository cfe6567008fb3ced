import type { Config } from '../../dataset/config/config.ts';
import type { Dataset } from '../../dataset/open.ts';
import { type Finding, finding } from '../../dataset/report/finding.ts';
import { quoted } from '../../dataset/text/phrases.ts';
import type { CorpusCounts } from '../figures/compute/count-corpus.ts';
import { checkVersion } from './version.ts';
import { creditProjects } from '../licenses/credits.ts';
import { OnDemand } from '../render/template/on-demand.ts';
import { makeView } from '../render/template/view.ts';
import type { BuildFindings } from './findings.ts';
import type { BuildInputs } from './inputs.ts';
import type { RenderedOutputs } from './render-outputs.ts';
import { renderOutputs } from './render-outputs.ts';
import type { LicenseResult } from './review-licenses.ts';
import type { Rule } from './rules.ts';

interface RenderInputs {
  inputs: BuildInputs;
  counts: CorpusCounts;
  licenses: LicenseResult;
  findings: BuildFindings;
  rule: Rule;
}

export interface Rendered extends RenderedOutputs {
  /** The example record, if some template shows it. The lock stores it if the corpus is external. */
  example?: string;
  /** The hash of the records, if it was needed to check the version. The lock stores it if the corpus is external. */
  recordsDigest?: string;
}

const NO_EXAMPLE =
  'The example record is left out, because the lock has none. Download the corpus, and run `datasheet build`.';

/** Makes the view that templates see, and renders every output from it. */
export async function render(
  dataset: Dataset,
  { inputs, counts, licenses, findings, rule }: RenderInputs,
): Promise<Rendered> {
  const { config } = dataset;
  const { figures, coverage, claims, corpus, heldOut, unreviewedSets } = counts;
  // The datasheet must not say that the allow-list is enforced where the tool only warns: of an identified licence under
  // the default list, and of a record whose own header names another licence.
  const isListEnforced =
    (!inputs.policy.isDefault || claims.every(({ license }) => license !== undefined)) &&
    !counts.findings.some(({ code }) => code === 'license-header');
  // Unless they are written, outputs that reflect licence errors would only add drift to the report.
  const licenseProblems = rule.writesDespiteErrors
    ? findings.licenses.filter(({ code }) => code !== 'license-unfetched')
    : [];
  const example = new OnDemand(async () =>
    (await import('./counts/from-records.ts')).findExample(dataset, counts.digests),
  );
  const versions = await checkVersion(dataset, counts);
  const view = makeView({
    config,
    figures,
    coverage,
    corpus,
    claims,
    credits: creditProjects(claims, licenses.tree?.copies ?? new Map()),
    texts: licenses.tree ? config.licenses.directory : null,
    allow: isListEnforced ? inputs.policy.allow : null,
    errata: inputs.errata.entries,
    heldOut,
    unreviewedSets,
    example,
    versions,
    findings: [...licenseProblems, ...findings.promises],
  });
  const rendered = await renderOutputs(dataset, inputs.templates, view);
  if (dataset.isCorpusAbsent && figures.records > 0 && example.loaded && example.loaded.value === undefined)
    rendered.findings.push(finding('corpus-not-seen', NO_EXAMPLE, config.placeOf('external')));
  if (versions.changedRelease) rendered.findings.push(versionChanged(versions.changedRelease, config));
  return { ...rendered, example: example.loaded?.value, recordsDigest: versions.recordsDigest };
}

function versionChanged(release: string, config: Config): Finding {
  const message = `The records are no longer those of the release ${quoted(release)}, so the datasheet and the citation give no version. Raise \`dataset.version\`, and run \`datasheet release\` with the new name when it is final.`;
  return finding('version-changed', message, config.placeOf('dataset', 'version'));
}
