import type { NamedPromise, PromiseName } from '../promises/table.ts';
import { ALL_PROMISES, isOn } from '../promises/table.ts';
import type { Value } from '../records/record.ts';
import { valueDigest } from '../records/record-digest.ts';
import type { Config } from './config.ts';

/**
 * Existing locks hash these promises' settings even when they are off, so these must always be hashed. Any other
 * promise is hashed only if it is on and checks records.
 */
const ALWAYS_HASHED: PromiseName[] = ['unique', 'noAuthorMetadata', 'noDoctests', 'disjointSplits', 'heldOut'];

/** Hashes the settings whose change requires reading the corpus again. An external corpus's lock keeps the result. */
export function hashRecordSettings(config: Config): Record<string, string> {
  const { corpus, roles, dates, sets, custom, removed, dataset, licenses, projectRows } = config;
  const checksRecords = ({ name, checkRecords }: NamedPromise): boolean =>
    checkRecords !== undefined && isOn(config.promises[name]);
  const promises = Object.fromEntries(
    ALL_PROMISES.filter((promise) => ALWAYS_HASHED.includes(promise.name) || checksRecords(promise)).map(({ name }) => [
      name,
      config.promises[name],
    ]),
  );
  const projects = projectRows && Object.fromEntries(projectRows);
  const { mutants, ...olderEvidence } = config.evidence ?? {};
  // `mutants` is left out where there are none, so that the locks of releases that did not have it stay valid.
  const evidence = [...Object.values(olderEvidence), ...(mutants ? [mutants] : [])];
  const settings = {
    corpus,
    // Left out when unset, so that a lock which has no hash of this setting stays valid.
    ...(config.jsonRecords !== undefined && { jsonRecords: config.jsonRecords }),
    ...(Object.keys(config.compare).length > 0 && { compare: config.compare }),
    roles,
    dates,
    projects,
    sets,
    custom,
    removed,
    promises,
    'dataset.snapshot': dataset.snapshot,
    audit: [config.audit, ...evidence.map((rows) => rows && [...rows.values()])],
    'licenses.texts': licenses.texts,
    'outputs.croissant': config.outputs.croissant,
  };
  return Object.fromEntries(
    Object.entries(settings).map(([key, value]) => [key, valueDigest((value ?? null) as Value).slice(0, 12)]),
  );
}
