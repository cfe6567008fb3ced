// All that `benchmark/` uses of `datasheet/`. It imports no other file of this half.

export { readInputs } from './build/inputs.ts';
export { findExistingOutputs } from './build/plan/existing-outputs.ts';
export { checkVersion } from './build/version.ts';
export { type Rebuilt, rebuildAfterEdit } from './edit/rebuild.ts';
export { type EditOptions, runEdit } from './edit/run-edit.ts';
export { editDecisions, noteRecords } from './edit/update-decisions.ts';
export { BY_NAME, ERRATUM_TEXTS } from './edit/withheld-errata.ts';
export { splitInPath } from './exports/huggingface/splits.ts';
export { caveatOf, flagsOf } from './figures/built-in/caveats.ts';
export { computeFigures } from './figures/compute/compute-figures.ts';
export { compileWhere, withFilter } from './figures/compute/filter.ts';
export { findDataset } from './history/find-dataset.ts';
export { errataAt } from './history/history.ts';
export {
  changeKey,
  commitKey,
  committedRecords,
  idKey,
  KEY_ROLES,
  keyReader,
  keysOf,
  type LeavingRecord,
  type RecordKeys,
} from './history/record-keys.ts';
export { type CheckLicense, type LicenseVerdict, licenseChecker } from './licenses/license-checker.ts';
export { readPolicy } from './licenses/policy.ts';
export { foreignLicense, headOf } from './licenses/source-headers.ts';
export { LicenseReader } from './licenses/text/reader.ts';
export { computeMatching } from './query/figures.ts';
export { type FilterOptions, readDay, readFilter } from './query/read-filter.ts';
export { datasetTitle } from './render/title.ts';
