import { LOCK_FILE } from '../../dataset/config/output-files.ts';
import { hashRecordSettings } from '../../dataset/config/record-settings.ts';
import type { Dataset } from '../../dataset/open.ts';
import { ERRATA_FILE } from '../../dataset/storage/formats/errata.ts';
import { formatLock } from '../../dataset/storage/formats/lock.ts';
import type { CorpusCounts } from '../figures/compute/count-corpus.ts';
import { toExternal } from './counts/from-lock.ts';
import { toStored } from '../figures/stored-form.ts';
import type { BuildInputs } from './inputs.ts';
import type { ExistingOutputs } from './plan/existing-outputs.ts';
import type { Plan } from './plan/plan.ts';
import type { Rendered } from './render.ts';
import type { LicenseResult } from './review-licenses.ts';

interface PlanInputs {
  inputs: BuildInputs;
  counts: CorpusCounts;
  licenses: LicenseResult;
  rendered: Rendered;
  existing: ExistingOutputs;
  mayOverwrite: boolean;
}

/** Puts the licence texts, the rendered outputs and the lock into one plan. */
export function makePlan(
  { config }: Dataset,
  { inputs: { errata }, counts, licenses: { tree, missingTexts }, rendered, existing, mayOverwrite }: PlanInputs,
): { plan: Plan; inTheWay: string[] } {
  const files = new Map([...(tree?.files ?? []), ...rendered.files]);
  if (errata.wasConflicted) files.set(ERRATA_FILE, errata.text);
  const lock = formatLock({
    corpus: counts.digests,
    licenses: tree ? config.licenses.directory : null,
    // Listing a user's file that stays in an export's place would let the next build overwrite it.
    exports: rendered.exports.filter((path) => mayOverwrite || !existing.inTheWay.includes(path)),
    counts: toStored(counts.figures),
    compared: counts.compared,
    external: config.external ? toExternal(hashRecordSettings(config), rendered, counts) : undefined,
    heldOut: counts.heldOut?.passed,
  });
  // The lock is written last, so that after an interrupted build it still describes the last complete one.
  files.set(LOCK_FILE, lock);

  return {
    plan: {
      files,
      folders: existing.folders,
      switchedOff: existing.switchedOff.filter((path) => !files.has(path)),
      notCompared: missingTexts.map(({ folder }) => folder),
    },
    inTheWay: [...existing.inTheWay, ...existing.usersPages.filter((path) => files.has(path))],
  };
}
