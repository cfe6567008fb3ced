// Hooks into tape's class of tests, in a process that runs one file. tape's own output names assertions and not tests,
// and it ends at the first error that a test throws.

const { join } = require('path');
const { comparedIn, failure, shown } = require('./failure.cjs');
const { command, emit, openResults } = require('./job.cjs');
const { emitTest, mustRun } = require('./names.cjs');

/** The process ends this long after a test, unless another has started. The tests may have left a server open. */
const IDLE_MS = 1000;

const { setTimeout, clearTimeout } = global;
const exit = process.exit.bind(process);
const [file] = command.files;
const { prototype } = require(join(process.env.DATASHEET_TAPE, 'lib', 'test.js'));
const { run, emit: announce } = prototype;

const parents = new Map();
const bodies = new Map();
/** The tests that are under way, the outermost first. */
let running = [];
let idle;
let lastUnended;

const titlesOf = (test) => (test ? [...titlesOf(parents.get(test)), test.name] : []);
const report = (event, test, fields) => emitTest(event, file, titlesOf(test), fields);

function failedAssertion({ operator, name, actual, expected }) {
  // These pass on an error that the code threw, as in an async test.
  if (['error', 'doesNotThrow'].includes(operator) && actual instanceof Error) return failure(actual, file);
  const compared = operator === 'fail' ? [] : comparedIn({ actual, expected });
  const values = compared.length > 0 ? `: got ${shown(actual)}, expected ${shown(expected)}` : '';
  return failure(Object.assign(new Error(`${name}${values}`), { name: 'AssertionError' }), file, compared);
}

/** Fails a test that cannot go on, so that tape starts the next. */
function abandon(test, error) {
  report('result', test, failure(error, file));
  test._plan = undefined;
  test._end();
}

// A test's constructor stores its function and then wraps it, which hides the text that tells of the tests inside.
Object.defineProperty(prototype, '_cb', {
  set(value) {
    bodies.set(this, value);
    Object.defineProperty(this, '_cb', { value, writable: true, enumerable: true });
  },
});

prototype.emit = function (event, value, ...rest) {
  if (event === 'test') parents.set(value, this);
  if (event === 'result' && value.ok === false && !value.skip && !value.todo) {
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 30;
    report('result', this, failedAssertion(value));
    Error.stackTraceLimit = stackTraceLimit;
  }
  if (event === 'end' && running.includes(this)) {
    running = running.filter((test) => test !== this);
    report('result', this, { status: this._skip || this._todo ? 'skipped' : 'passed' });
    if (running.length === 0) idle = setTimeout(exit, IDLE_MS).unref();
  }
  return announce.call(this, event, value, ...rest);
};

prototype.run = function () {
  clearTimeout(idle);
  if (!this._cb) this._skip = true;
  // An old tape would not count a skipped test towards its parent's plan.
  else if (!mustRun(file, titlesOf(this), bodies.get(this))) this._cb = (test) => test.end();
  running.push(this);
  report('started', this);
  try {
    run.call(this);
  } catch (error) {
    abandon(this, error);
    this.emit('run');
  }
};

function onExit() {
  if (running.length === 0) emit('finished');
}

process.on('uncaughtException', (error) => {
  const test = running[running.length - 1];
  if (test) return abandon(test, error);
  emit('unloaded', { file, ...failure(error, file), isUncaught: true });
  process.off('exit', onExit);
  exit(1);
});
process.on('beforeExit', () => {
  const test = running[running.length - 1];
  if (!test || test === lastUnended) return;
  lastUnended = test;
  abandon(test, new Error('the test never ended'));
  // Node tells of the next test that never ends only if it has had something to do since.
  setTimeout(() => {}, 0);
});
process.on('exit', onExit);
if (command.usesGlobals)
  global.it = (title, body) =>
    require(process.env.DATASHEET_TAPE)(title, (t) => void Promise.resolve(body()).then(() => t.end(), t.end));
openResults();
