import { execa } from 'execa';
import { DatasheetError } from '../text/failure.ts';

/** The oldest git that has every option in use. The newest of those are `--config-env` and `ls-files --deduplicate`. */
const LEAST = { major: 2, minor: 31 };

/** Throws if the installed git is too old. */
export async function requireRecentGit(): Promise<void> {
  const { stdout = '' } = await execa('git', ['--version'], { reject: false, stdin: 'ignore' });
  const [version, major, minor] = /(\d+)\.(\d+)(?:\.\d+)?/.exec(stdout) ?? [];
  if ((Number(major) - LEAST.major || Number(minor) - LEAST.minor) >= 0 || version === undefined) return;
  throw new DatasheetError(
    'system',
    `git ${LEAST.major}.${LEAST.minor} or later is needed, and the git on PATH is ${version}. Install a newer one.`,
  );
}
