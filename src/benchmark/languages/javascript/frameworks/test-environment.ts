import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { memoized } from '../../../../dataset/storage/cache/memoized.ts';
import { packageRoot } from '../../../../dataset/storage/package-root.ts';
import { groupBy } from '../../../../dataset/text/order.ts';
import type {
  CoveredPlace,
  Environment,
  Reference,
  TestReport,
  TestSelection,
  TreeCheckout,
  Workspace,
} from '../../../run/environment.ts';
import { isPlainFile, readResult } from '../../../sandbox/files.ts';
import type { Sandbox } from '../../../sandbox/sandbox.ts';
import { hasError } from '../../syntax/tree.ts';
import { JavaScriptFile } from '../code/parse.ts';
import type { NodeEnvironment } from '../environment/types.ts';
import { isTestFile, SCRIPT } from '../tests/paths.ts';
import type { Project } from './choose.ts';
import { exampleCommand } from './example.ts';
import { type Job, planCommands } from './job.ts';
import { type Event, readEvents, readReport } from './report.ts';
import { withNotedStatements, withoutFocus } from './rewrite.ts';

const NOTHING_RUN = { tests: [], seconds: 0, timedOut: false, output: '' };

/** Runs a project's tests with their own frameworks, in the sandbox. */
export function testEnvironment(sandbox: Sandbox, reference: Reference, node: NodeEnvironment): Environment {
  const { history } = reference;
  const read = async (tree: string, path: string): Promise<string> => String((await history.file(tree, path)) ?? '');
  // How tests are run is read from the reference, so that no answer can change it.
  const project: Project = {
    files: reference.files,
    read: memoized((path: string) => read(reference.tree, path), String),
    isInstalled: (name) => node.findPackage(name, '.') !== undefined,
  };

  /** The grammar lacks some valid syntax, so only a file that it accepts with the fix is judged by it. */
  async function breaksSyntax(tree: string, path: string): Promise<boolean> {
    const isBroken = (text: string): boolean => hasError(new JavaScriptFile(text).root);
    return SCRIPT.test(path) && isBroken(await read(tree, path)) && !isBroken(await project.read(path));
  }

  async function run(
    checkout: TreeCheckout,
    selection: TestSelection,
    _seed: number,
    seconds?: number,
  ): Promise<TestReport> {
    const { tree, folder, isReference } = checkout;
    const { files, names, mustCompile = [], measured = [] } = selection;
    for (const path of mustCompile)
      if (await breaksSyntax(tree, path)) return { ...NOTHING_RUN, unloaded: new Map(), doesNotCompile: true };
    if (files.length === 0) return { ...NOTHING_RUN, unloaded: new Map() };

    const replace = (path: string, text: string): void => {
      if (isPlainFile(join(checkout.root, path))) writeFileSync(join(checkout.root, path), text);
    };
    const texts = new Map<string, string>();
    for (const path of files) {
      const text = await read(tree, path);
      const unfocused = withoutFocus(text);
      if (unfocused !== text) replace(path, unfocused);
      texts.set(path, text);
    }
    const statements: Omit<CoveredPlace, 'hasRun'>[] = [];
    for (const file of measured) {
      const { text, lines } = withNotedStatements(await read(tree, file), statements.length);
      replace(file, text);
      statements.push(...lines.map((line) => ({ file, line })));
    }

    const plan = await planCommands(project, texts);
    const [jobFile, result] = [join(folder, randomUUID()), join(folder, randomUUID())];
    const root = sandbox.pathInside(folder, checkout.root);
    const job: Job = {
      root,
      result: sandbox.pathInside(folder, result),
      files,
      names,
      commands: plan.commands,
      measures: measured.length > 0,
    };
    writeFileSync(jobFile, JSON.stringify(job));
    const scripts = join(packageRoot(), 'runner', 'javascript');
    const args = [node.node.executable, join(scripts, 'run-tests.cjs'), jobFile];
    const exit = await node.run(checkout, { args, readable: [scripts], seconds });
    const events = readEvents(readResult(result));
    const report = readReport({ ...plan, events, exit, isReference, root });
    const hasCompileError = [...report.unloaded.values(), ...report.tests].some(({ isCompileError }) => isCompileError);
    const isRefused = mustCompile.some((path) => hasCompileError || exit.buildFailure?.includes(path));
    if (isRefused) return { ...report, tests: [], unloaded: new Map(), problem: undefined, doesNotCompile: true };
    return { ...report, coverage: coverageOf(statements, events) };
  }

  async function workspace(tree: string): Promise<Workspace> {
    const { examples, ...rest } = await node.workspace(tree);
    const files = (await history.files(tree)).filter(isTestFile);
    return { ...rest, examples: [...examples, ...(await exampleCommand(project, files, (path) => read(tree, path)))] };
  }

  return { description: node.description, workspace, run };
}

/** A line has run if a statement that starts on it has. If none has, the tests may have loaded a copy, and nothing is said. */
function coverageOf(statements: Omit<CoveredPlace, 'hasRun'>[], events: Event[]): TestReport['coverage'] {
  const noted = new Set(events.flatMap(({ statement }) => statement ?? []));
  if (noted.size === 0) return undefined;
  const places = statements.map((place, index) => ({ ...place, hasRun: noted.has(index) }));
  const byLine = groupBy(places, ({ file, line }) => `${line} ${file}`);
  return { lines: Array.from(byLine.values(), (same) => same.find(({ hasRun }) => hasRun) ?? same[0]) };
}
