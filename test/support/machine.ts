import { dirname } from 'node:path';
import { execaSync } from 'execa';
import type { TestProject } from 'vitest/node';

declare module 'vitest' {
  interface ProvidedContext {
    machine: { hasSandbox: boolean; hasPytest: boolean; hasGitLfs: boolean; pythonFolder?: string };
  }
}

const run = (command, ...args) => execaSync(command, args, { reject: false });

/** Finds out once what this machine has. In CI every tool counts as present, so a test that lacks one fails. */
export default function describeMachine(project: TestProject) {
  const has = (command, ...args) => Boolean(process.env.CI) || !run(command, ...args).failed;
  const python = run('python3', '-c', 'import sys; print(sys.executable)').stdout;
  project.provide('machine', {
    hasSandbox: has('bwrap', '--unshare-all', '--ro-bind', '/', '/', 'true'),
    hasPytest: has('python3', '-c', 'import _pytest'),
    hasGitLfs: has('git', 'lfs', 'version'),
    pythonFolder: python ? dirname(python) : undefined,
  });
}
