// Selects the tests of `node:test`, in a process that runs one file. Node's own `--test-name-pattern` treats nested tests
// differently in each version, so this skips them through their class. If that class changes, more tests run than need to.

const { createHook } = require('async_hooks');
const { failure } = require('./failure.cjs');
const { command, emit, openResults } = require('./job.cjs');
const { mustRun } = require('./names.cjs');

const [file] = command.files;
const titlesOf = (test) => (test.parent ? [...titlesOf(test.parent), test.name] : []);

const hook = createHook({
  init(_id, type, _trigger, root) {
    if (type !== 'Test') return;
    hook.disable();
    const prototype = Object.getPrototypeOf(root);
    const { run } = prototype;
    prototype.run = function (...args) {
      const isTest = this.parent && Object.getPrototypeOf(this) === prototype;
      if (isTest && !mustRun(file, titlesOf(this), this.fn)) Object.assign(this, { fn() {}, skipped: true });
      return run.apply(this, args);
    };
  },
}).enable();

// The reporter hears of an error only if a test caused it. This counts only for tests that have no result.
process.on('uncaughtExceptionMonitor', (error) =>
  emit('unloaded', { file, ...failure(error, file), isUncaught: true }),
);
if (command.usesGlobals)
  for (const name of ['describe', 'it', 'test', 'before', 'after', 'beforeEach', 'afterEach'])
    global[name] = require('node:test')[name];
openResults();
