import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { nodeEnvironments } from '../../src/benchmark/languages/javascript/environment/environments.ts';
import { Sandbox } from '../../src/benchmark/sandbox/sandbox.ts';
import { History } from '../../src/dataset/upstream/history.ts';
import { Folder } from './folder.ts';
import { installsNothing } from './installs-nothing.ts';

/** Commits files on a day, and returns that commit as a reference. An object is written as JSON. */
export async function referenceOf(files, { day = '2024-03-14', changed = [] } = {}) {
  const texts = Object.entries(files).map(([path, text]) => [
    path,
    typeof text === 'string' ? text : JSON.stringify(text),
  ]);
  const project = new Folder(Object.fromEntries(texts));
  project.env = { ...project.env, GIT_COMMITTER_DATE: `${day}T18:00:00Z` };
  const history = new History(project.commit().path('.git')).withScratch(new Folder().root);
  const commit = await history.head();
  const tree = await history.treeId(commit.id);
  return { history, commit, tree, files: await history.files(tree), changed };
}

/**
 * Goes through a reference's environments until a shell script succeeds in one, which stands for its tests. Lists each
 * obstacle, and each environment with what the script printed there.
 */
export async function attemptsOf(reference, script, { env = {}, ...settings } = {}) {
  const scratch = new Folder().root;
  const environments = nodeEnvironments({
    scratch,
    sandbox: await Sandbox.open(scratch, process.env.PATH),
    settings: {
      ...{ timeout: 60, sandbox: true, install: true, interpreters: {}, onNotice() {}, ...settings },
      env: { PATH: process.env.PATH, HOME: process.env.HOME, ...installsNothing(), ...env },
    },
  });
  onTestFinished(() => environments.close());
  const tryOut = async (environment) => {
    const folder = new Folder().path('checkout');
    const checkout = { tree: reference.tree, isReference: true, folder, root: join(folder, 'tree') };
    await reference.history.checkOut(reference.tree, checkout.root);
    const { exitCode, output } = await environment.run(checkout, { args: ['sh', '-c', script] });
    const tests = [{ status: exitCode === 0 ? 'passed' : 'failed', why: output }];
    return {
      ...environment,
      printed: output.trim(),
      hasPassed: exitCode === 0,
      control: { tests, unloaded: new Map() },
    };
  };
  const attempts = [];
  for await (const attempt of environments.environments(reference, tryOut)) {
    attempts.push(attempt);
    if ('hasPassed' in attempt && attempt.hasPassed) break;
  }
  return attempts;
}
