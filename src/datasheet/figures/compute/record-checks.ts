import type { Config } from '../../../dataset/config/config.ts';
import { promisesThatAreOn } from '../../../dataset/promises/table.ts';
import { type Collector, combine, mapResult, optional } from '../../../dataset/records/collector.ts';
import { type Finding, violationFinding } from '../../../dataset/report/finding.ts';
import { claimCollector, type LicenseClaim } from '../../licenses/claims.ts';
import { foreignHeaders } from '../../licenses/source-headers.ts';
import { type HeldOut, type HeldOutState, heldOutCollector } from './held-out.ts';
import { identityCollector, subsetCollector } from './subset.ts';

/** What the checks compare the records with. */
export interface CheckInputs {
  /** Undefined if the private file is absent. */
  heldOut?: HeldOut;
  /** For a subset: its name, and the corpus's identities, among which each of its records must be. */
  subset?: { name: string; identities: Set<string> };
}

/** What a build needs from the records of the corpus or of a set, beyond the figures. */
export interface RecordChecks {
  claims: LicenseClaim[];
  headers: Finding[];
  promises: Finding[];
  heldOut?: HeldOutState;
  /** The identities of the corpus's records, if it has a subset. */
  identities?: Set<string>;
  /** The records of a subset that are not in the corpus. */
  notInCorpus?: Finding[];
}

export function checksCollector(
  config: Config,
  { heldOut, subset }: CheckInputs,
  isSet: boolean,
): Collector<unknown, RecordChecks> {
  const file = config.promises.heldOut;
  return combine({
    claims: claimCollector(config.licenses.texts),
    headers: foreignHeaders,
    promises: promiseCollector(config),
    heldOut: optional(file !== false && heldOutCollector(file, heldOut, subset !== undefined)),
    identities: optional(!isSet && Object.values(config.sets).some((set) => set.subset) && identityCollector),
    notInCorpus: optional(subset !== undefined && subsetCollector(subset.name, subset.identities)),
  });
}

/** Combines the per-record checks of all the enabled promises into one collector. */
export function promiseCollector({ promises }: Config): Collector<unknown, Finding[]> {
  const collectors = promisesThatAreOn(promises).flatMap(({ name, checkRecords }) =>
    checkRecords ? [[name, checkRecords(promises[name])] as const] : [],
  );
  return mapResult(combine(Object.fromEntries(collectors)), (violations) =>
    Object.values(violations).flat().map(violationFinding),
  );
}
