import type { Value } from '../model/record.ts';
import { valueDigest } from '../model/record-digest.ts';
import type { Config } from './config.ts';

/** A digest of each setting that only the records can answer a change in. */
export function recordSettings(config: Config): Record<string, string> {
  const { corpus, roles, dates, sets, custom, removed, dataset, licenses, projectRows } = config;
  const { frozen: _, appendOnly: __, ...promises } = config.promises;
  const projects = projectRows && Object.fromEntries(projectRows);
  const settings = {
    corpus,
    // Left out when unset, so that a lock which has no digest of it still fits.
    ...(config.jsonRecords !== undefined && { jsonRecords: config.jsonRecords }),
    roles,
    dates,
    projects,
    sets,
    custom,
    removed,
    promises,
    'dataset.snapshot': dataset.snapshot,
    audit: [config.audit, ...Object.values(config.evidence ?? {}).map((rows) => rows && [...rows.values()])],
    'licenses.texts': licenses.texts,
    'outputs.croissant': config.outputs.croissant,
  };
  return Object.fromEntries(
    Object.entries(settings).map(([key, value]) => [key, valueDigest((value ?? null) as Value).slice(0, 12)]),
  );
}
