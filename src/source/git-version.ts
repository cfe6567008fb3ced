import { execa } from 'execa';
import { DatasheetError } from '../model/failure.ts';

/** The oldest git that has every option in use. The newest of those are `--config-env` and `ls-files --deduplicate`. */
const LEAST = { major: 2, minor: 31 };

/** The output of `git version`, by the PATH on which git was found. */
const versions = new Map<string | undefined, Promise<{ stdout?: string }>>();

/** Throws if the installed git is too old. */
export async function requireRecentGit(): Promise<void> {
  const asked = versions.get(process.env.PATH) ?? execa('git', ['--version'], { reject: false, stdin: 'ignore' });
  versions.set(process.env.PATH, asked);
  const [version, major, minor] = /(\d+)\.(\d+)(?:\.\d+)?/.exec((await asked).stdout ?? '') ?? [];
  if ((Number(major) - LEAST.major || Number(minor) - LEAST.minor) >= 0 || version === undefined) return;
  throw new DatasheetError(
    'system',
    `git ${LEAST.major}.${LEAST.minor} or later is needed, and the git on PATH is ${version}. Install a newer one.`,
  );
}
