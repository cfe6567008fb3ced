import type { CheckOptions } from '../report/api.ts';
import type { Terminal } from './terminal.ts';

/** Returns undefined outside CI. For a pull request on GitHub or GitLab, `target` is what it will be merged into. */
export function detectCi(env: Terminal['env']): CheckOptions['ci'] {
  if (env.GITHUB_ACTIONS !== 'true' && /^(|0|false)$/i.test(env.CI ?? '')) return undefined;
  return { target: env.GITHUB_BASE_REF || env.CI_MERGE_REQUEST_DIFF_BASE_SHA || undefined };
}
