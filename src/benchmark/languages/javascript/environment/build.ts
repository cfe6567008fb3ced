// Builds a project whose tests load what its build writes.

import { createHash, randomUUID } from 'node:crypto';
import { readFileSync, renameSync } from 'node:fs';
import { join, posix } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { memoized } from '../../../../dataset/storage/cache/memoized.ts';
import { shellWord } from '../../../../dataset/text/phrases.ts';
import { listFiles } from '../../../../dataset/upstream/folder-changes.ts';
import type { TreeCheckout } from '../../../run/environment.ts';
import { isPlainFile } from '../../../sandbox/files.ts';
import type { Exit } from '../../../sandbox/limited-process.ts';
import { withoutPaths } from '../../toolchain/without-paths.ts';
import { environmentScript } from './paths.ts';
import type { Project } from './project.ts';

export interface BuildScript {
  folder: string;
  name: string;
}

export interface Built {
  exit: Exit;
  /** A tar file of what the build wrote. A build may fail on a type error, and still write all of it. */
  archive?: string;
}

/** The names of the script that builds a project, the likeliest first. */
const BUILD_SCRIPTS = ['build', 'compile', 'prepare', 'prepublish', 'pretest'];

export function buildScriptOf(projects: Project[]): BuildScript | undefined {
  return projects
    .toReversed()
    .flatMap(({ folder, root }) =>
      BUILD_SCRIPTS.filter((name) => root.scripts[name]).map((name) => ({ folder, name })),
    )[0];
}

/** Whether a project's `main` is a build that it has committed, and that may be older than its source. */
export function hasCommittedBuild(projects: Project[], files: string[]): boolean {
  const mains = projects.map(({ folder, root }) => posix.join(folder, root.main ?? 'index.js'));
  return mains.some((path) => /(^|\/)(dist|build)\//.test(path) && files.includes(path));
}

/** Returns a function that builds a fresh checkout with `runSteps`. Checkouts that have the same files share one build. */
export function builder(
  { folder, name }: BuildScript,
  scratch: string,
  runSteps: (checkout: TreeCheckout, steps: string[]) => Promise<Exit>,
): (checkout: TreeCheckout) => Promise<Built> {
  const steps = [
    'touch ../started',
    `(cd ${shellWord(folder)} && node ${[environmentScript('build.cjs'), name].map(shellWord).join(' ')}); status=$?`,
    'find . -name node_modules -prune -o ! -type d -cnewer ../started -print0 | tar -cf ../built.tar --null -T -',
    'exit $status',
  ];
  return memoized(async (checkout: TreeCheckout) => {
    const exit = await runSteps(checkout, steps);
    const [written, archive] = [join(checkout.folder, 'built.tar'), join(scratch, randomUUID())];
    if (!isPlainFile(written)) return { exit };
    renameSync(written, archive);
    return { exit, archive };
  }, digestOf);
}

/** Says why a build failed, if it did. */
export function buildFailure({ name }: BuildScript, { exitCode, output }: Exit, root: string): string | undefined {
  if (exitCode === 0) return undefined;
  const lines = stripVTControlCharacters(output).trim().split('\n');
  const said = lines.find((line) => /error\b|not found/i.test(line)) ?? lines.at(-1) ?? '';
  return `the script \`${name}\` fails (${withoutPaths(said.trim(), root).slice(0, 300)})`;
}

/** The tree's id would not do, since a run that measures coverage rewrites files of its checkout. */
function digestOf({ root, tree }: TreeCheckout): string {
  const hash = createHash('sha256').update(tree);
  for (const path of listFiles(root).map((path) => join(root, path)))
    if (isPlainFile(path)) hash.update(readFileSync(path));
  return hash.digest('hex');
}
