import { chmodSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { tryGit } from '../../../src/dataset/git/git.ts';
import { Folder } from '../../support/folder.ts';

/** Runs a git that has this version, and fails silently on every other command. */
function failingGit(version) {
  const bin = new Folder({ git: `#!/bin/sh\n[ "$1" = --version ] && echo 'git version ${version}'\n` });
  chmodSync(bin.path('git'), 0o755);
  vi.stubEnv('PATH', bin.root);
  return tryGit(['rev-parse', '--verify', '--quiet', '--end-of-options', 'HEAD'], {});
}

test.each(['2.25.1', '2.30.9', '1.99.0'])('a failure of git %s is not taken for an answer', async (version) => {
  await expect(failingGit(version)).rejects.toThrow(`git 2.31 or later is needed, and the git on PATH is ${version}.`);
});

test.each(['2.31.0', '2.39.5 (Apple Git-154)', '3.0.0'])('git %s is recent enough', async (version) => {
  expect((await failingGit(version)).ok).toBe(false);
});
