// Remembers the commits that their tests have ruled out, so that a later run tries only the others.

import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import type { Config } from '../../../dataset/config/config.ts';
import { projectKey } from '../../../dataset/records/project.ts';
import { parseStored } from '../../../dataset/storage/formats/json.ts';
import { MINING_FOLDER } from '../../../dataset/storage/formats/mining.ts';
import { openPrivateFolder } from '../../../dataset/storage/write/private-folder.ts';
import { sha256 } from '../../../dataset/text/digest.ts';
import type { RunnerSettings } from '../../run/settings.ts';
import type { CommitOutcome } from '../outcome.ts';
import type { Project } from '../project-list.ts';

/** The settings under which a commit was tried. With more generous ones, it may end otherwise. */
export type TrySettings = Pick<Config['mine'], 'tests' | 'features'> & RunnerSettings;

const FORMAT = 1;
const lineSchema = z.object({
  format: z.literal(FORMAT),
  commit: z.string(),
  outcome: z.string(),
  tests: z.string(),
  install: z.boolean(),
  timeout: z.number(),
  interpreters: z.array(z.string()),
});

/** The file's name does not give the project away, since the project may be held out or later removed. */
function fileOf(root: string, { name }: Project): string {
  return join(root, MINING_FOLDER, 'tried', `${sha256(projectKey(name)).slice(0, 16)}.jsonl`);
}

/** Lists the commits that these settings would not settle otherwise. A damaged line only means one more try. */
export function triedCommits(root: string, project: Project, now: TrySettings): string[] {
  const file = fileOf(root, project);
  const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n') : [];
  return lines.flatMap((line) => {
    const then = lineSchema.safeParse(parseStored(line)).data;
    if (!then || (now.tests === 'changed' && then.tests === 'added')) return [];
    const hadLess =
      (now.install && !then.install) ||
      now.timeout > then.timeout ||
      String(Object.values(now.interpreters).flat()) !== String(then.interpreters);
    const isSettled = { flaky: true, feature: !now.features, 'no-flip': !hadLess }[then.outcome];
    return isSettled ? then.commit : [];
  });
}

export function rememberTried(
  root: string,
  project: Project,
  { commit, outcome }: CommitOutcome,
  settings: TrySettings,
): void {
  const { tests, install, timeout } = settings;
  const interpreters = Object.values(settings.interpreters).flat();
  mkdirSync(join(openPrivateFolder(root, 'mining'), 'tried'), { recursive: true });
  // The line starts with a line end, so that it never joins one that a kill cut short.
  appendFileSync(
    fileOf(root, project),
    `\n${JSON.stringify({ format: FORMAT, commit, outcome, tests, install, timeout, interpreters })}`,
  );
}
