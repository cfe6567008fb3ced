import { stripVTControlCharacters } from 'node:util';
import type { Exit } from '../../../../sandbox/limited-process.ts';
import { EnvironmentError, MachineError, Unresolvable } from '../../../toolchain/errors.ts';
import { causeOfRun, NEEDS_NETWORK } from '../../../toolchain/machine-causes.ts';
import { withoutPaths } from '../../../toolchain/without-paths.ts';
import { GATEWAY } from '../registry/addresses.ts';

/** How npm, pnpm and Yarn say that no release meets a range. */
const NO_RELEASE = /No matching version|No versions available|Couldn't find any versions|No candidates found/i;
/** The start of a line in which they report an error. Yarn's other codes are for progress and warnings. */
const ERROR_START = /^(npm error|error|ERR_PNPM_\w+|ERROR|➤ YN00(01|16|18|35|82):|Usage Error:|tar:)[\s│]*/;
const NOISE = /^(code|errno|syscall|at|A complete log|In most cases|a package version)\b|^(notarget|404)$/;

/** Explains why a package manager failed. */
export function installFailure(command: string, exit: Exit, folder: string): EnvironmentError {
  if (exit.exceeded) return new MachineError(`${command} met the limit on ${exit.exceeded}`);
  const cause = causeOfRun(exit, []);
  if (cause && cause !== NEEDS_NETWORK) return new MachineError(`${command} was stopped, because ${cause}`);
  const lines = stripVTControlCharacters(exit.output)
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  const errors = lines
    .filter((line) => ERROR_START.test(line))
    .map((line) => line.replace(ERROR_START, '').replace(/^(notarget|404)\s+/, ''))
    .filter((line) => line && !NOISE.test(line));
  const said = (errors.length > 0 ? errors.slice(0, 2) : lines.slice(-1)).join(' ').replaceAll(GATEWAY, '');
  const message = `${command} cannot install its packages (${withoutPaths(said, folder).slice(0, 300)})`;
  return NO_RELEASE.test(exit.output) ? new Unresolvable(message) : new EnvironmentError(message);
}
