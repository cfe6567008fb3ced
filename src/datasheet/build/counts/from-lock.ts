import type { Config } from '../../../dataset/config/config.ts';
import { LOCK_FILE } from '../../../dataset/config/output-files.ts';
import { hashRecordSettings } from '../../../dataset/config/record-settings.ts';
import type { Dataset } from '../../../dataset/open.ts';
import type { Fields } from '../../../dataset/records/record.ts';
import { finding } from '../../../dataset/report/finding.ts';
import { type ExternalCorpusInfo, readHeldOutMarks } from '../../../dataset/storage/formats/lock.ts';
import { DatasheetError } from '../../../dataset/text/failure.ts';
import { distinct } from '../../../dataset/text/order.ts';
import { listed } from '../../../dataset/text/phrases.ts';
import { releaseFigures } from '../../figures/compute/compute-figures.ts';
import type { CorpusCounts } from '../../figures/compute/count-corpus.ts';
import { changedFiles } from '../../figures/compute/external-files.ts';
import type { Coverage } from '../../figures/coverage.ts';
import { fromStored } from '../../figures/stored-form.ts';
import type { CountSource } from './source.ts';

const REMEDY = 'Download the corpus, and run `datasheet build`.';

/** Stands in for an external corpus that is not here, with what the last build stored. */
export const fromLock: CountSource = {
  async figures(dataset, { mayBeStale } = {}) {
    const counts = await restoreCounts(dataset);
    const changed = counts.findings.find(({ code }) => code === 'drift');
    if (changed && !mayBeStale) throw new DatasheetError('bad-input', changed.message, changed);
    return counts;
  },

  count: restoreCounts,

  async withLicenses({ config }, locked, licenses) {
    const changed = [...licenses].find(
      ([{ identified }, license]) => identified !== undefined && identified !== license,
    );
    if (!changed) return locked;
    const [{ project, identified }, license] = changed;
    const message = `The licence of ${project} is now identified as ${license}, and the lock's figures have ${identified}. That change needs the records, and the external corpus is not here. ${REMEDY}`;
    throw new DatasheetError('bad-input', message, config.placeOf('licenses', 'approved'));
  },

  example: async ({ lock }) => lock?.external?.example,
  recordsDigest: async ({ lock }) => lock?.external?.recordsDigest,
  files: async ({ lock }) => lock?.external?.stored ?? [],
};

/** What a build took from its `CountSource`, besides the counts. */
export type ExternalDetails = Pick<ExternalCorpusInfo, 'stored' | 'example' | 'recordsDigest'>;

/** Collects what the lock must store for `fromLock`, besides the figures. Only an external corpus needs it. */
export function toExternal(
  config: Config,
  { stored, example, recordsDigest }: ExternalDetails,
  { corpus, coverage, claims, heldOut, rawDigests = {}, unreviewedSets }: CorpusCounts,
): ExternalCorpusInfo | undefined {
  if (!config.external) return undefined;
  return {
    settings: hashRecordSettings(config),
    files: corpus,
    stored,
    example,
    recordsDigest,
    rawDigests: Object.keys(rawDigests).length > 0 ? rawDigests : undefined,
    unchecked: heldOut?.unchecked ?? 0,
    unreviewedSets: unreviewedSets.length > 0 ? unreviewedSets : undefined,
    roles: Object.fromEntries(coverage.roles),
    dateFields: coverage.dateFields?.length ? coverage.dateFields : undefined,
    nestedFields: coverage.nestedFields?.length ? coverage.nestedFields : undefined,
    claims: claims.map((claim) => {
      const { project, url, commit, isRef, file, locations, license, identified, dates, records, isOutside } = claim;
      return { project, url, commit, isRef, file, locations, license, identified, dates, records, isOutside };
    }),
  };
}

async function restoreCounts(dataset: Dataset): Promise<CorpusCounts> {
  const { source, config, lock } = dataset;
  const external = requireExternal(dataset);
  const {
    files,
    stored,
    roles,
    dateFields,
    nestedFields,
    claims,
    unchecked,
    rawDigests,
    unreviewedSets = [],
  } = external;
  const figures = { ...fromStored(lock?.figures as Fields), releases: await releaseFigures(source) };
  const digests = new Map(Object.entries(lock?.corpus ?? {}));
  // A lock of the first release has raw hashes only under `stored`.
  const raw = { ...Object.fromEntries(stored.map(({ path, sha256 }) => [path, sha256])), ...rawDigests };
  const changed = await changedFiles(dataset, { digests, rawDigests: raw }, REMEDY);
  const message =
    "The corpus was not seen: its files are not here, so the figures are the lock's, and the records were not checked.";
  return {
    figures,
    corpus: files,
    digests,
    rawDigests,
    compared: lock?.compared ?? {},
    unreviewedSets,
    coverage: {
      records: figures.records,
      roles: new Map(Object.entries(roles)) as Coverage['roles'],
      dateFields,
      nestedFields,
    },
    claims: claims.map((claim, index) => ({ ...claim, key: String(index), position: { file: LOCK_FILE, line: 1 } })),
    heldOut: config.promises.heldOut ? { passed: distinct(await readHeldOutMarks(source)), unchecked } : undefined,
    findings: [...changed, finding('corpus-not-seen', message, config.placeOf('external'))],
  };
}

/**
 * Returns the lock's data on the external corpus. Throws if there is none, or if a setting has changed that requires
 * reading the records again.
 */
function requireExternal({ config, lock }: Dataset): ExternalCorpusInfo {
  if (!lock?.external) {
    throw new DatasheetError(
      'bad-input',
      `The external corpus is not here, and no build has kept its figures in the lock. ${REMEDY}`,
      config.placeOf('external'),
    );
  }
  const { settings } = lock.external;
  const now = hashRecordSettings(config);
  const changed = Object.keys({ ...now, ...settings }).filter((key) => settings[key] !== now[key]);
  if (changed[0] === undefined) return lock.external;
  const message = `The change to ${listed(changed.map((key) => `\`${key}\``))} needs the records, and the external corpus is not here. ${REMEDY}`;
  throw new DatasheetError('bad-input', message, config.placeOf(...changed[0].split('.')));
}
