import type { SourceReader } from '../../run/source-reader.ts';
import { goCode } from './code/reader.ts';
import { testSettingsIn } from './modules/manifest.ts';
import { reproduction } from './reproduction.ts';
import { testDefinitions } from './tests/definitions.ts';
import { lacksName } from './tests/missing-names.ts';
import { fileOfTest, idOfTest, namesOfTest, outerTestOf } from './tests/names.ts';
import { isTestFile, isTestPath, isVendored, loneModuleFiles, pathKind } from './tests/paths.ts';
import { withoutTests } from './tests/without-tests.ts';
import { emptyTest, failingTests } from './tests/written-tests.ts';

export const goSource: SourceReader = {
  ...goCode,
  testPaths: () => isTestPath,
  pathKinds: () => pathKind,
  isTestFile,
  // Go compiles such a file only for the tests, so it is never the project's own code.
  definesTests: () => true,
  testSettingsIn,
  testTools: async () => isVendored,
  failingTests,
  emptyTest,
  withoutTests,
  idOfTest,
  fileOfTest,
  namesOfTest,
  outerTestOf,
  // An import path names a folder, so only its path names a file.
  moduleName: (path) => path,
  loneModuleFiles,
  tests: testDefinitions,
  reproduction,
  lacksName,
};
