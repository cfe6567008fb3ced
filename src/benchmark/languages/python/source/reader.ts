import type { SourceReader } from '../../../run/source-reader.ts';
import { treeReader } from '../../syntax/code-reader.ts';
import { plainTestFinder } from '../../syntax/plain-tests.ts';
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
import { plainTestRules } from './plain-tests.ts';
import { reproduction } from './reproduction/reproduction.ts';
import { changedSections } from './sections.ts';
import { namesOfTest, testDefinitions } from './test-definitions.ts';
import { testSettingsIn } from './test-settings.ts';
import { withoutTests } from './without-tests.ts';

const wholeFile = treeReader(codeRules);

export const pythonSource: SourceReader = {
  ...wholeFile,
  ...plainTestFinder(plainTestRules),
  isSameCode(file) {
    const sections = changedSections(file);
    // One section that plainly differs spares the parsing of those before it.
    if (!sections || sections.some((each) => codeRules.isPlainlySame(each) === false)) return false;
    return sections.every(wholeFile.isSameCode);
  },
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
