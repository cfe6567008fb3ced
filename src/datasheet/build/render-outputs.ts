import type { ExportName } from '../../dataset/config/output-files.ts';
import type { Dataset } from '../../dataset/open.ts';
import { type Finding, finding } from '../../dataset/report/finding.ts';
import { quoted } from '../../dataset/text/phrases.ts';
import type { ExportFacts } from '../exports/facts.ts';
import { EXPORTERS } from '../exports/table.ts';
import type { CorpusCounts } from '../figures/compute/count-corpus.ts';
import { creditProjects } from '../licenses/credits.ts';
import { type Documents, renderDocuments } from '../render/documents.ts';
import { Renderer } from '../render/renderer.ts';
import { makeView } from '../render/template/view.ts';
import type { OutdatedNumbers } from '../render/typed-numbers/outdated.ts';
import { refillEmbeds } from '../render/user-files.ts';
import { countSourceOf } from './counts/choose.ts';
import type { ExternalDetails } from './counts/from-lock.ts';
import type { BuildInputs } from './inputs.ts';
import type { LicenseResult } from './review-licenses.ts';
import { checkVersion } from './version.ts';

interface RenderInputs extends BuildInputs, Pick<LicenseResult, 'tree' | 'reviewed'> {
  counts: CorpusCounts;
  outdated: OutdatedNumbers;
  /** The outputs leave out any promise or allow-list that these show to be broken. */
  findings: Finding[];
}

interface RenderedOutputs extends Omit<Documents, 'files'>, ExternalDetails {
  files: Map<string, string | Uint8Array>;
  findings: Finding[];
  /** The paths of the files that the exports generate in full. The lock lists them as belonging to the tool. */
  exports: string[];
}

const NO_EXAMPLE =
  'The example record is left out, because the lock has none. Download the corpus, and run `datasheet build`.';

/** Renders the documents, the user's files that have markers, and the exports. */
export async function renderOutputs(
  dataset: Dataset,
  { policy, templates, errata, counts, tree, reviewed, findings, outdated }: RenderInputs,
): Promise<RenderedOutputs> {
  const { config } = dataset;
  const { outputs } = config;
  const source = countSourceOf(dataset);
  // The datasheet must not say that the allow-list is enforced where the tool only warns: of an identified licence under
  // the default list, and of a record whose own header names another licence.
  const isListEnforced =
    (!policy.isDefault || counts.claims.every(({ license }) => license !== undefined)) &&
    !counts.findings.some(({ code }) => code === 'license-header') &&
    !findings.some(
      ({ code, severity }) => code.startsWith('license-') && code !== 'license-unfetched' && severity === 'error',
    );
  const versions = await checkVersion(dataset, counts);
  const stored = outputs.croissant || outputs.huggingface ? await source.files(dataset) : [];
  const view = makeView({
    ...counts,
    ...versions,
    config,
    findings,
    credits: creditProjects(counts.claims, tree?.copies ?? new Map()),
    reviewed,
    texts: tree ? config.licenses.directory : null,
    allow: isListEnforced ? policy.allow : null,
    errata: errata.entries,
  });
  if (outputs.charts) view.page.charts = (await import('../exports/charts.ts')).describeCharts(view);
  if (outputs.huggingface)
    view.page.loading = (await import('../exports/huggingface/loading.ts')).loadingSnippet(view.dataset.url, stored);

  const renderer = new Renderer({ view, templates, outdated }, dataset.failures, () =>
    source.example(dataset, counts.digests),
  );
  const documents = await renderDocuments(renderer, config);
  const userFiles = await refillEmbeds(renderer, dataset);
  const facts: ExportFacts = {
    config,
    view,
    renderer,
    files: stored,
    previousSets: Object.keys(dataset.lock?.figures.sets ?? {}),
    embedded: userFiles,
    source: dataset.source,
  };
  const exported = new Map<string, string>();
  for (const [name, exporter] of Object.entries(EXPORTERS)) {
    const result = outputs[name as ExportName] ? await renderer.attempt(() => exporter(facts)) : undefined;
    for (const [path, text] of Object.entries(result?.files ?? {})) exported.set(path, text);
    for (const [path, text] of Object.entries(result?.userFiles ?? {})) userFiles.set(path, text);
    documents.unanswered.push(...(result?.unanswered ?? []));
    renderer.findings.push(...(result?.findings ?? []));
  }

  const { shownExample } = renderer;
  if (shownExample === null && view.records > 0)
    renderer.findings.push(finding('corpus-not-seen', NO_EXAMPLE, config.placeOf('external')));
  if (versions.changedRelease) {
    const message = `The records are no longer those of the release ${quoted(versions.changedRelease)}, so the datasheet and the citation give no version. Raise \`dataset.version\`, and run \`datasheet release\` with the new name when it is final.`;
    renderer.findings.push(finding('version-changed', message, config.placeOf('dataset', 'version')));
  }
  // The user's files go into the plan as bytes, not text, so that their line ends are compared exactly and preserved.
  const edited = Array.from(userFiles, ([path, text]) => [path, Buffer.from(text)] as const);
  return {
    ...documents,
    files: new Map<string, string | Uint8Array>([...documents.files, ...exported, ...edited]),
    findings: renderer.findings,
    exports: [...exported.keys()],
    stored,
    example: shownExample ?? undefined,
    recordsDigest: versions.recordsDigest,
  };
}
