import type { Config } from '../../dataset/config/config.ts';
import { DEFAULT_ALLOW } from '../../dataset/config/schema.ts';
import { formatSettings } from '../../dataset/records/mine-settings.ts';
import type { RunnerSettings } from '../run/settings.ts';

interface Run extends Pick<RunnerSettings, 'timeout' | 'install'> {
  since?: string;
  limit?: number;
  hasTickets: boolean;
}

/** Returns the `mine_settings` field of a run's records: one text for those whose tests ran, and one for labels. */
export function runSettings({ mine, audit, licenses }: Config, run: Run): Record<'tested' | 'labelled', string> {
  const { since = 'any', limit = 'none', timeout, install, hasTickets } = run;
  const shared = { since, limit, heldOut: mine.heldOut, licenses: String(licenses.allow ?? DEFAULT_ALLOW) };
  const { tests, features } = mine;
  return {
    tested: formatSettings({
      ...shared,
      tests,
      features,
      maxFiles: audit.maxFiles,
      timeout,
      install,
      tickets: hasTickets,
    }),
    labelled: formatSettings(shared),
  };
}
