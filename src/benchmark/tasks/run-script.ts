// A task's `run`: a shell script that starts `run-in-task.ts` with a description of the record's environment.

import { join } from 'node:path';
import { packageRoot } from '../../dataset/storage/package-root.ts';
import { printable, shellWord } from '../../dataset/text/phrases.ts';
import type { Workspace } from '../run/environment.ts';

export const RUN_FORMAT = 1;
/** The exit code of a `run` that could not start its command, as with `env` and `timeout`. */
export const NOT_STARTED = 125;
export const REFRESH =
  'Run `datasheet tasks` on this folder of tasks again. That renews `run`, and keeps the work in repo/.';

export interface RunDescription extends Pick<Workspace, 'launcher' | 'readable' | 'hidden' | 'env'> {
  format: number;
  /** False for `--no-sandbox`. */
  sandbox: boolean;
  seconds: number;
}

const HEAD =
  '#!/bin/sh\n# Usage: ./run COMMAND [ARGUMENT...]\n# Runs a command in repo/, with the packages that the project needs.\n';
const refusal = (message: string): string => `echo ${shellWord(`run: ${message}`)} >&2; exit ${NOT_STARTED}`;

export function runScript(description: RunDescription): string {
  const [node, entry] = [process.execPath, join(packageRoot(), 'dist', 'run-in-task.js')].map(shellWord);
  return `${HEAD}[ -x ${node} ] && [ -f ${entry} ] || { ${refusal(`Node or corpus-datasheet has moved. ${REFRESH}`)}; }
exec ${node} ${entry} "$0" ${shellWord(JSON.stringify(description))} "$@"
`;
}

/** The script of a task that has no environment. */
export function refusingScript(why: string): string {
  return `${HEAD}${refusal(`This task has no environment: ${printable(why)}. Once that is mended: ${REFRESH}`)}\n`;
}
