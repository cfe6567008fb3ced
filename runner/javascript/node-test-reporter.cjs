// A reporter for `node:test`, in a process that runs one file.

const { Transform } = require('stream');
const { failure } = require('./failure.cjs');
const { command, emit } = require('./job.cjs');
const { emitTest } = require('./names.cjs');

const [file] = command.files;
/** The titles of the test that was last announced at each depth. */
const titles = [];

function outcomeOf({ skip, todo, details: { error } }) {
  if (skip || todo) return { status: 'skipped' };
  // A test is judged by its own checks, since those inside it have their own results.
  if (!error || error.failureType === 'subtestsFailed') return { status: 'passed' };
  const isInHook = ['hookFailed', 'cancelledByParent'].includes(error.failureType);
  return { ...failure(error.cause || error, file), isInHook };
}

module.exports = new Transform({
  writableObjectMode: true,
  transform({ type, data }, _encoding, done) {
    if (type === 'test:start') titles[data.nesting] = data.name;
    if ((type === 'test:pass' || type === 'test:fail') && data.details.type !== 'suite')
      emitTest('result', file, [...titles.slice(0, data.nesting), data.name], outcomeOf(data));
    if (type === 'test:plan' && data.nesting === 0) emit('finished');
    done();
  },
});
