// What the paths of a Go project hold.

import type { ModuleFiles, PathKind } from '../../../run/source-reader.ts';

/** The folders whose files Go leaves out of `./...`, and those of other people's modules. */
const UNBUILT = /(^|\/)([._][^/]*|testdata|vendor)\//;
const TEST_FOLDER = /(^|\/)_*(test[_-]?(data|utils?|helpers?|fixtures)|tests?|fixtures?|snapshots|e2e)_*\//i;
const TEST_DATA = /\.(golden|snap)$/;
const SIDE_FOLDER = /^(docs?|examples?|samples?|demos?|bench(marks?)?)\/|\/examples?\//i;
const COMPILED = /\.(c|cc|cpp|cxx|h|hpp|m|s|S)$/;

export function isTestFile(path: string): boolean {
  return /(^|\/)[^/._][^/]*_test\.go$/.test(path) && isBuilt(path);
}

/** Whether a file is in a folder that `go build ./...` enters. */
export function isBuilt(path: string): boolean {
  return !UNBUILT.test(path);
}

/** Whether a path is in the project's copy of other people's modules. */
export function isVendored(path: string): boolean {
  return /(^|\/)vendor\//.test(path);
}

/** Whether a path is part of the tests, their helpers or their data. */
export function isTestPath(path: string): boolean {
  if (isVendored(path)) return /(^|\/)testdata\/(.*\/)?vendor\//.test(path);
  return path.endsWith('_test.go') || TEST_FOLDER.test(path) || TEST_DATA.test(path);
}

export function pathKind(path: string): PathKind {
  if (isTestPath(path)) return 'test';
  if (!isBuilt(path) || SIDE_FOLDER.test(path)) return 'other';
  if (path.endsWith('.go')) return 'source';
  return COMPILED.test(path) ? 'unread-source' : 'other';
}

/** `module` is a file's path, with or without `.go`. */
export function loneModuleFiles(module: string): ModuleFiles | { problem: string } {
  const stem = module.replace(/\.go$/, '');
  const files = { source: `${stem}.go`, tests: `${stem}_test.go` };
  return isTestFile(files.tests) && !stem.endsWith('_test') ? files : { problem: 'is a file that Go would not build' };
}
