// Is loaded first in every Node process and thread of a run, those that the tests start included.

const { Socket } = require('net');
const { job, command, emit, openResults } = require('./job.cjs');

const NO_NETWORK = ['ENOTFOUND', 'EAI_AGAIN', 'ENETUNREACH', 'EHOSTUNREACH'];

// A test may catch the error of a connection, and then fail with words that do not tell of it.
const { destroy } = Socket.prototype;
Socket.prototype.destroy = function (...args) {
  if (args[0] && NO_NETWORK.includes(args[0].code)) emit('network');
  return destroy.apply(this, args);
};

if (job.measures) {
  const noted = new Set();
  openResults();
  // Each statement of a measured file calls this. jest gives tests other globals, but a copy of `process`.
  process.noteStatement = (statement) => {
    if (!noted.has(statement)) emit('covered', { statement });
    noted.add(statement);
  };
}

// mocha may start itself again with other flags, so its hooks cannot be an argument of the first process.
const { DATASHEET_MOCHA } = process.env;
if (command.framework === 'mocha' && DATASHEET_MOCHA && String(process.argv[1]).startsWith(`${DATASHEET_MOCHA}/`))
  require('./mocha.cjs')(DATASHEET_MOCHA);
