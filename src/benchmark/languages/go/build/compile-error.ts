// Decides whether it is the code's fault that a package does not compile.

import { posix } from 'node:path';
import type { TestOutcome } from '../../../run/environment.ts';
import { withoutPaths } from '../../toolchain/without-paths.ts';
import { type GoModule, moduleOf } from '../modules/project.ts';
import { missingName } from '../tests/missing-names.ts';

/** Go's words for a module that go.mod, go.sum, vendor/ or the module cache lacks. */
const LACKS_MODULE =
  /(?:provides|providing|cannot find) package "?([^\s:;"]*)|missing go\.sum entry|lookup disabled|updates to go\.\w+ needed|inconsistent vendoring|go\.mod file not found|cannot find main module/;
const SOURCE_ERROR = /^(\S+\.go):(\d+)(?::\d+)?: (.*)/;

/** Whether a build failed for want of a module. A package of the project's own that is missing is not that. */
export function lacksModule(output: string, modules: GoModule[]): boolean {
  const [message, missing = ''] = LACKS_MODULE.exec(output) ?? [];
  return message !== undefined && !modules.some(({ path }) => `${missing}/`.startsWith(`${path}/`));
}

/** Gives the outcome of the tests in `folder`, from what the compiler printed. On the fix, nothing is the code's fault. */
export function compileOutcome(
  output: string,
  { folder, modules, isReference, root }: { folder: string; modules: GoModule[]; isReference: boolean; root: string },
): TestOutcome {
  const module = moduleOf(folder, modules);
  const lines = output.split('\n').filter((line) => line.trim() && !/^(#|FAIL\b|go: (downloading|warning))/.test(line));
  const errors = lines.flatMap((line) => {
    const [, file = '', number, message] = SOURCE_ERROR.exec(line) ?? [];
    if (message === undefined || /^too many errors|not used$/.test(message)) return [];
    return `${posix.isAbsolute(file) ? file : posix.join(module.folder, file)}:${number}: ${message}`;
  });
  // A missing name is the reason only if nothing else is wrong, since that makes the commit a feature.
  const error =
    errors.find((each) => !missingName(each)) ??
    errors[0] ??
    lines
      .slice(0, 2)
      .map((line) => line.trim())
      .join(' ');
  const said = withoutPaths(error, root).slice(0, 300);
  if (lacksModule(output, modules)) {
    const cause = module.hasManifest ? 'a module is missing' : 'there is no go.mod to say which modules it needs';
    return { status: 'not-run', why: `${cause} (${said})` };
  }
  const why = `it does not compile: ${said}`;
  return isReference ? { status: 'not-run', why } : { status: 'failed', why, isCompileError: true };
}
