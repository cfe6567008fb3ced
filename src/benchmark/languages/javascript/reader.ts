import type { SourceReader } from '../../run/source-reader.ts';
import { javascriptCode } from './code/reader.ts';
import { reproduction } from './reproduction.ts';
import { definesTests } from './tests/calls.ts';
import { testDefinitions, withoutTests } from './tests/definitions.ts';
import { fileOfTest, idOfTest, namesOfTest } from './tests/ids.ts';
import { lacksName } from './tests/missing-names.ts';
import { isTestFile, loneModuleFiles, pathKinds, testPaths } from './tests/paths.ts';
import { emptyTest, failingTests } from './tests/planted-tests.ts';
import { testSettingsIn } from './tests/settings.ts';
import { testTools } from './tests/test-tools.ts';

export const javascriptSource: SourceReader = {
  ...javascriptCode,
  testPaths,
  isTestFile,
  definesTests,
  testSettingsIn,
  testTools,
  failingTests,
  emptyTest,
  withoutTests,
  idOfTest,
  fileOfTest,
  pathKinds,
  moduleName: (path) => path,
  loneModuleFiles,
  tests: testDefinitions,
  namesOfTest,
  reproduction,
  lacksName,
};
