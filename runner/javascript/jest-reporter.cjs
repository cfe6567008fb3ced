// A reporter for jest.

const { comparedIn, failure } = require('./failure.cjs');
const { emit, pathInTree } = require('./job.cjs');
const { emitTest } = require('./names.cjs');

function outcomeOf({ status, failureMessages, failureDetails = [] }, file) {
  if (status !== 'failed') return { status: status === 'passed' ? 'passed' : 'skipped' };
  const [stack = ''] = failureMessages;
  const [details = {}] = failureDetails;
  const { matcherResult } = (details && details.error) || details || {};
  return failure({ message: stack, stack }, file, comparedIn(matcherResult));
}

module.exports = class {
  /** Newer versions tell of each test at once, so its result is known even if a later one never ends. */
  onTestCaseResult({ path }, result) {
    const file = pathInTree(path);
    emitTest('result', file, [...result.ancestorTitles, result.title], outcomeOf(result, file));
  }

  onTestResult(test, { testResults, testExecError }) {
    for (const result of testResults) this.onTestCaseResult(test, result);
    const file = pathInTree(test.path);
    if (testExecError && !/must contain at least one test/.test(testExecError.message))
      emit('unloaded', { file, ...failure(testExecError, file) });
  }

  onRunComplete() {
    emit('finished');
  }

  getLastError() {}
};
