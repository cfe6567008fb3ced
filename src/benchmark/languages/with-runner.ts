import { realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import type { Runner } from '../run/runner.ts';
import type { RunnerSettings } from '../run/settings.ts';
import { withFolder } from '../sandbox/files.ts';
import { Sandbox } from '../sandbox/sandbox.ts';
import { pythonAdapter } from './python/runner.ts';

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
