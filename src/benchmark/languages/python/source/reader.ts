import type { SourceReader } from '../../../run/source-reader.ts';
import { treeReader } from '../../syntax/code-reader.ts';
import { loneModuleFiles } from '../lone-module.ts';
import { locateModule } from '../modules.ts';
import { fileOfTest, idOfTest } from '../test-names.ts';
import { definesTests, isTestFile, testPaths } from '../test-paths.ts';
import { codeRules } from './code-rules.ts';
import { withoutDoctests } from './doctests.ts';
import { emptyTest } from './empty-test.ts';
import { failingTests } from './failing-tests.ts';
import { readFragment } from './fragments.ts';
import { lacksName } from './missing-names.ts';
import { mutationRules } from './mutation-rules.ts';
import { pathKinds } from './path-kinds.ts';
import { reproduction } from './reproduction/reproduction.ts';
import { everySection } from './sections.ts';
import { namesOfTest, testDefinitions } from './test-definitions.ts';
import { testSettingsIn } from './test-settings.ts';
import { withoutTests } from './without-tests.ts';

const wholeFile = treeReader(codeRules);

export const pythonSource: SourceReader = {
  ...wholeFile,
  isSameCode: (file) =>
    everySection(file.before, file.after, (before, after) => wholeFile.isSameCode({ before, after })),
  documentationName: 'docstring',
  testPaths,
  isTestFile,
  definesTests,
  testSettingsIn,
  failingTests,
  emptyTest,
  withoutTests,
  idOfTest,
  fileOfTest,
  pathKinds,
  moduleName: (path, files) => locateModule(path, files).name,
  loneModuleFiles,
  readFragment,
  tests: testDefinitions,
  namesOfTest,
  reproduction,
  withoutExamples: withoutDoctests,
  lacksName,
  mutationRules,
};
