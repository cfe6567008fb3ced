import type { SourceReader } from '../../../run/source-reader.ts';
import { locateModule } from '../modules.ts';
import { definesTests, fileOfTest, isTestFile, testPaths } from '../test-paths.ts';
import { compare } from './compare.ts';
import { withoutDoctests } from './doctests.ts';
import { lacksName } from './missing-names.ts';
import { pathKinds } from './path-kinds.ts';
import { namesOfTest, testDefinitions } from './test-definitions.ts';

export const pythonSource: SourceReader = {
  testPaths,
  isTestFile,
  definesTests,
  fileOfTest,
  pathKinds,
  locateModule,
  compare,
  tests: testDefinitions,
  namesOfTest,
  withoutExamples: withoutDoctests,
  lacksName,
};
