import { realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { pythonAdapter } from '../languages/python/adapter.ts';
import { withFolder } from '../sandbox/files.ts';
import { Sandbox } from '../sandbox/sandbox.ts';
import type { Adapter } from './adapter.ts';
import type { RunnerSettings } from './settings.ts';

export interface Runner {
  adapter: Adapter;
  /** A temporary folder, which lasts as long as the runner. */
  scratch: string;
}

/** Runs a job with a runner, and cleans up after it. Throws at once if the sandbox is wanted and cannot start. */
export function withRunner<Result>(
  settings: RunnerSettings,
  job: (runner: Runner) => Promise<Result>,
): Promise<Result> {
  return withFolder(realpathSync(tmpdir()), async (scratch) => {
    const sandbox = settings.sandbox
      ? await Sandbox.open(scratch, settings.env.PATH, settings.root)
      : Sandbox.withoutIsolation();
    const adapter = pythonAdapter({ settings, sandbox, scratch });
    try {
      return await job({ adapter, scratch });
    } finally {
      await adapter.close();
    }
  });
}
