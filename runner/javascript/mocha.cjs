// Hooks into mocha's loading of files and into its runner. A reporter could neither select tests nor go on after a
// file that cannot be loaded.

const { dirname, join, resolve } = require('path');
const { failure } = require('./failure.cjs');
const { job, command, emit, openResults, pathInTree } = require('./job.cjs');
const { emitTest, namesOf } = require('./names.cjs');

/** mocha's own time limit for a test is too short for a busy machine. */
const [USUAL_LIMIT_MS, LIMIT_MS] = [2000, 10000];

// Tests may replace these with mocks.
const { setImmediate } = global;
const exit = process.exit.bind(process);

const fileOf = (test) => pathInTree(resolve(test.file || ''));
const titlesOf = (node) => (node.parent ? [...titlesOf(node.parent), node.title] : []);
const report = (event, test, fields) => emitTest(event, fileOf(test), titlesOf(test), fields);

/** Of the files that mocha found, those without tests stay, since they may set up the others. */
function filesToLoad(found) {
  const paths = found.map((file) => pathInTree(resolve(file)));
  const others = paths.filter((path) => !job.files.includes(path) || command.helpers.includes(path));
  // mocha looks in `test/` unless it is given a path, and here it always is.
  const inDefaultFolder = (path) => dirname(path) === join(command.folder, 'test') && path.endsWith('.js');
  const isDefault = others.length === 0 && command.patterns.length === 0;
  const helpers = isDefault
    ? command.helpers.filter(inDefaultFolder)
    : others.filter((path) => !command.withTests.includes(path));
  return [...new Set([...helpers, ...command.files])];
}

function loadEachFileAlone({ prototype }) {
  const { loadFiles, loadFilesAsync } = prototype;
  const unloaded = (file, error) => emit('unloaded', { file, ...failure(error, file) });
  prototype.loadFiles = function (done) {
    for (const file of filesToLoad(this.files)) {
      this.files = [resolve(job.root, file)];
      try {
        loadFiles.call(this);
      } catch (error) {
        unloaded(file, error);
      }
    }
    if (done) done();
  };
  if (!loadFilesAsync) return;
  prototype.loadFilesAsync = async function (...args) {
    for (const file of filesToLoad(this.files)) {
      this.files = [resolve(job.root, file)];
      await loadFilesAsync.apply(this, args).catch((error) => unloaded(file, error));
    }
  };
}

function keepSelected(suite) {
  suite.bail(false);
  suite.tests = suite.tests.filter((test) => namesOf(fileOf(test), titlesOf(test)).length > 0);
  for (const test of suite.tests) {
    if (test.timeout() === USUAL_LIMIT_MS) test.timeout(LIMIT_MS);
    report('found', test);
  }
  suite.suites.forEach(keepSelected);
}

function listen(runner) {
  const ended = new Set();
  runner.on('test', (test) => report('started', test));
  runner.on('test end', (test) => ended.add(test));
  runner.on('pass', (test) => report('result', test, { status: 'passed' }));
  runner.on('pending', (test) => report('result', test, { status: 'skipped' }));
  // mocha's own reporter replaces the values in an error with text.
  runner.prependListener('fail', (failed, error) => {
    if (failed.type === 'test') return report('result', failed, failure(error, fileOf(failed)));
    // A hook that fails ends its suite. One that follows a test has failed that test too.
    const current = failed.ctx && failed.ctx.currentTest;
    (failed.parent || runner.suite).eachTest((test) => {
      if (test === current || !ended.has(test))
        report('result', test, { ...failure(error, fileOf(test)), isInHook: true });
    });
  });
  runner.on('end', () => {
    emit('finished');
    // The tests may have left a server open. The wait lets mocha's own reporter print its summary.
    setImmediate(exit);
  });
}

module.exports = (folder) => {
  const loaded = require(folder);
  const Mocha = loaded.default || loaded;
  const { runSuite } = Mocha.Runner.prototype;
  const { loadFiles, loadFilesAsync } = Mocha.prototype;
  loadEachFileAlone(Mocha);
  Mocha.Runner.prototype.runSuite = function (suite, done) {
    if (suite === this.suite) {
      // A test of the project's own may run mocha, and that run is not ours.
      Mocha.Runner.prototype.runSuite = runSuite;
      Object.assign(Mocha.prototype, { loadFiles, loadFilesAsync });
      delete process.env.DATASHEET_MOCHA;
      keepSelected(suite);
      this.grep(/.*/, false);
      listen(this);
    }
    return runSuite.call(this, suite, done);
  };
  openResults();
};
