import { LOCK_FILE } from '../../../dataset/config/output-files.ts';
import { hashRecordSettings } from '../../../dataset/config/record-settings.ts';
import type { Dataset } from '../../../dataset/open.ts';
import type { Figures } from '../../../dataset/records/figures.ts';
import type { Fields, Role } from '../../../dataset/records/record.ts';
import { type Finding, finding } from '../../../dataset/report/finding.ts';
import { type ExternalCorpusInfo, readHeldOutMarks, type StoredFile } from '../../../dataset/storage/formats/lock.ts';
import { DatasheetError } from '../../../dataset/text/failure.ts';
import { distinct } from '../../../dataset/text/order.ts';
import { listed } from '../../../dataset/text/phrases.ts';
import { fromStored } from '../../figures/stored-form.ts';
import { releaseFigures } from '../../figures/compute/compute-figures.ts';
import type { CorpusCounts } from '../../figures/compute/count-corpus.ts';
import { changedFiles } from '../../figures/compute/external-files.ts';

const REMEDY = 'Download the corpus, and run `datasheet build`.';

/**
 * Collects what the lock must store, besides the figures, so that a later build can run without the external corpus.
 */
export function toExternal(
  settings: Record<string, string>,
  {
    corpusFiles: stored,
    example,
    recordsDigest,
  }: { corpusFiles: StoredFile[]; example?: string; recordsDigest?: string },
  { corpus, coverage, claims, heldOut, rawDigests = {}, unreviewedSets }: CorpusCounts,
): ExternalCorpusInfo {
  return {
    settings,
    files: corpus,
    stored,
    example,
    recordsDigest,
    rawDigests: Object.keys(rawDigests).length > 0 ? rawDigests : undefined,
    unchecked: heldOut?.unchecked ?? 0,
    unreviewedSets: unreviewedSets.length > 0 ? unreviewedSets : undefined,
    roles: Object.fromEntries(coverage.roles),
    dateFields: coverage.dateFields?.length ? coverage.dateFields : undefined,
    claims: claims.map(
      ({ project, url, commit, isRef, file, locations, license, identified, dates, records, isOutside }) => ({
        project,
        url,
        commit,
        isRef,
        file,
        locations,
        license,
        identified,
        dates,
        records,
        isOutside,
      }),
    ),
  };
}

/** Returns the figures that the last build stored in the lock, for use when the external corpus is absent. */
export async function lockedFigures(dataset: Dataset): Promise<Figures> {
  const [changed] = await changedSinceLock(dataset);
  if (changed) throw new DatasheetError('bad-input', changed.message, changed);
  return readFigures(dataset);
}

function changedSinceLock(dataset: Dataset): Promise<Finding[]> {
  const { rawDigests, stored } = requireExternal(dataset);
  // A lock of the first release has raw hashes only under `stored`.
  const raw = { ...Object.fromEntries(stored.map(({ path, sha256 }) => [path, sha256])), ...rawDigests };
  return changedFiles(
    dataset,
    { digests: new Map(Object.entries(dataset.lock?.corpus ?? {})), rawDigests: raw },
    REMEDY,
  );
}

async function readFigures(dataset: Dataset): Promise<Figures> {
  return { ...fromStored(dataset.lock?.figures as Fields), releases: await releaseFigures(dataset.source) };
}

/** Restores the last build's counts from the lock, for use when the external corpus is absent. */
export async function countsFromLock(dataset: Dataset): Promise<CorpusCounts> {
  const { source, config, lock } = dataset;
  const { files, roles, dateFields, claims, unchecked, rawDigests, unreviewedSets = [] } = requireExternal(dataset);
  const figures = await readFigures(dataset);
  const message =
    "The corpus was not seen: its files are not here, so the figures are the lock's, and the records were not checked.";
  return {
    figures,
    corpus: files,
    digests: new Map(Object.entries(lock?.corpus ?? {})),
    rawDigests,
    compared: lock?.compared ?? {},
    unreviewedSets,
    coverage: {
      records: figures.records,
      roles: new Map(Object.entries(roles).map(([role, found]) => [role as Role, found])),
      dateFields,
    },
    claims: claims.map((claim, index) => ({ ...claim, key: String(index), position: { file: LOCK_FILE, line: 1 } })),
    heldOut: config.promises.heldOut ? { passed: distinct(await readHeldOutMarks(source)), unchecked } : undefined,
    findings: [...(await changedSinceLock(dataset)), finding('corpus-not-seen', message, config.placeOf('external'))],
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
