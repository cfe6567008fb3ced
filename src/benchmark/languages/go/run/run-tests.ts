// Runs a selection of tests on a checkout, in the two steps of `go test -json`: compiling, and `test2json`.

import { randomUUID } from 'node:crypto';
import { join, posix } from 'node:path';
import { distinct } from '../../../../dataset/text/order.ts';
import type { TestOutcome, TestReport, TestSelection, TreeCheckout } from '../../../run/environment.ts';
import type { TextFile } from '../../../run/source-reader.ts';
import { readResult } from '../../../sandbox/files.ts';
import { type Exit, KEPT_OUTPUT } from '../../../sandbox/limited-process.ts';
import { EnvironmentError } from '../../toolchain/errors.ts';
import { causeOfRun } from '../../toolchain/machine-causes.ts';
import type { GoCheckout, GoProject } from '../build/checkout.ts';
import { importPathOf } from '../modules/project.ts';
import { minorOf } from '../toolchain.ts';
import { coveredLines } from './coverage.ts';
import { runPackage, type TestBinary } from './run-package.ts';
import type { SelectedPackage } from './selection.ts';

export interface TestRun {
  project: GoProject;
  checkout: TreeCheckout;
  build: GoCheckout;
  packages: SelectedPackage[];
  selection: TestSelection;
  /** The time limit for all of the tests together, without compiling. */
  seconds: number;
}

interface BuiltPackage extends SelectedPackage {
  binary: string;
  secret: string;
}

/** The imports with which a test runs the `go` command. */
const MAY_START_GO = /"(os\/exec|go\/(build|importer)|golang\.org\/x\/tools\/.*|.*\/(testscript|gexec|icmd))"/;
const LEFT_OUT: TestOutcome = { status: 'skipped', why: 'a build constraint leaves out its file here' };

export async function runTests(run: TestRun): Promise<TestReport> {
  const report: TestReport = { tests: [], unloaded: new Map(), seconds: 0, timedOut: false, output: '' };
  try {
    // Everything is compiled before any test runs, so that no test can change what is compiled.
    const built = await compileAll(run, report);
    if (!report.doesNotCompile) await runAll(run, built, report);
  } catch (error) {
    if (!(error instanceof EnvironmentError)) throw error;
    Object.assign(report, { problem: error.message, isTemporary: true, machineProblem: error.message });
  }
  return { ...report, output: report.output.slice(-KEPT_OUTPUT) };
}

async function compileAll(run: TestRun, report: TestReport): Promise<BuiltPackage[]> {
  const { build, packages, selection } = run;
  const covered = distinct((selection.measured ?? []).map(posix.dirname));
  const built: BuiltPackage[] = [];
  const compiledFiles = new Set<string>();
  for (const selected of packages) {
    const { folder, tags, files: testFiles } = selected;
    const compiled = await build.compileTests({ folder, tags }, testFiles[0], covered);
    if ('failure' in compiled) {
      for (const { path } of testFiles) report.unloaded.set(path, compiled.failure);
      report.problem ??= `${testFiles[0].path}: ${compiled.failure.why}`;
      report.output += compiled.output;
      continue;
    }
    for (const path of compiled.files) compiledFiles.add(path);
    const tests = selected.tests.filter(({ file }) => compiled.files.includes(file.path));
    for (const { name, file, wanted } of selected.tests.filter((test) => !tests.includes(test)))
      report.tests.push({
        id: `${file.path}::${name}`,
        file: file.path,
        names: wanted.map((each) => each.name),
        ...LEFT_OUT,
      });
    built.push({ ...selected, tests, binary: compiled.binary, secret: compiled.secret });
  }
  // Of a whole suite, a module whose dependencies cannot be had is only left out.
  if (built.length === 0 && build.lackOfModules) throw build.lackOfModules;
  for (const file of await readFiles(run, selection.mustCompile))
    if (!compiledFiles.has(file.path) && !(await build.compiles(file))) report.doesNotCompile = true;
  if (report.doesNotCompile) Object.assign(report, { tests: [], unloaded: new Map() });
  return built;
}

async function runAll(run: TestRun, built: BuiltPackage[], report: TestReport): Promise<void> {
  const { project, checkout, build, selection, seconds } = run;
  if (built.length === 0) return;
  const test2json = await project.cache.test2json();
  // Since Go 1.20, this marks the framework's own lines, so that what a test prints is not taken for one.
  const verbose = minorOf(project.toolchain.version) >= 20 ? '-test.v=test2json' : '-test.v';
  let profiles = '';
  for (const { folder, files, tests, binary, secret } of built) {
    // Linking the build cache takes longer than most tests do.
    const withoutCache = files.some(({ text }) => MAY_START_GO.test(text)) ? undefined : { DATASHEET_COMPILED: '' };
    const start: TestBinary['start'] = async (pattern, env) => {
      const profile = join(checkout.folder, randomUUID());
      const cover = selection.measured ? ['-test.coverprofile', profile] : [];
      // One test runs at a time, so that it is known which one ended the process.
      const args = [test2json, binary, verbose, '-test.parallel=1', `-test.run=${pattern}`, ...cover];
      const exit = await build.runBinary(folder, {
        args,
        env: { ...withoutCache, ...env },
        readable: [test2json],
        seconds: seconds - report.seconds,
      });
      report.seconds += exit.seconds;
      profiles += readResult(profile);
      return exit;
    };
    const ran = await runPackage(tests, { start, secret, isReference: checkout.isReference, root: build.root });
    report.tests.push(...ran.tests);
    report.output += ran.output;
    if (ran.stopped) return void Object.assign(report, whyStopped(ran.stopped, seconds));
  }
  const named = ({ path }: TextFile): string =>
    `${importPathOf(posix.dirname(path), project.modules)}/${posix.basename(path)}`;
  const measured = new Map((await readFiles(run, selection.measured)).map((file) => [named(file), file]));
  if (profiles) report.coverage = { lines: coveredLines(profiles, measured) };
}

function whyStopped(exit: Exit, seconds: number): Partial<TestReport> {
  const limit =
    exit.exceeded === 'time'
      ? `the tests ran past ${seconds} s`
      : exit.exceeded && `the tests met the limit on ${exit.exceeded}`;
  const problem = limit ?? causeOfRun(exit, []) ?? 'the tests printed too much, or could not be started';
  return {
    problem,
    isTemporary: true,
    timedOut: exit.exceeded === 'time',
    ...(exit.wasDiskFull && { machineProblem: problem }),
  };
}

function readFiles({ project, checkout }: TestRun, paths: string[] = []): Promise<TextFile[]> {
  return Promise.all(
    paths.map(async (path) => ({
      path,
      text: String((await project.reference.history.file(checkout.tree, path)) ?? ''),
    })),
  );
}
