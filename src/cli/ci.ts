import { existsSync, readFileSync } from 'node:fs';
import type { CheckOptions } from '../dataset/report/api.ts';
import type { Terminal } from './terminal.ts';

/**
 * Returns undefined outside CI. On GitHub or GitLab, `target` is what a pull request will be merged into, or the commit
 * before a push.
 */
export function detectCi(env: Terminal['env']): CheckOptions['ci'] {
  if (env.GITHUB_ACTIONS !== 'true' && /^(|0|false)$/i.test(env.CI ?? '')) return undefined;
  return { target: env.GITHUB_BASE_REF || env.CI_MERGE_REQUEST_DIFF_BASE_SHA || commitBeforePush(env) };
}

function commitBeforePush({
  GITHUB_EVENT_NAME,
  GITHUB_EVENT_PATH = '',
  CI_COMMIT_BEFORE_SHA,
}: Terminal['env']): string | undefined {
  const isGithubPush = GITHUB_EVENT_NAME === 'push' && existsSync(GITHUB_EVENT_PATH);
  const before = isGithubPush ? JSON.parse(readFileSync(GITHUB_EVENT_PATH, 'utf8')).before : CI_COMMIT_BEFORE_SHA;
  // A branch's first push has an id of all zeros.
  return /[^0]/.test(before ?? '') ? before : undefined;
}
