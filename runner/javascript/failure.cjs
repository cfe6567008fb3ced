// Describes what a test threw.

const { inspect } = require('util');

const MAX_LENGTH = 300;
const MAX_VALUE = 2000;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are a terminal's colours
const COLOURS = /\x1b\[[\d;]*m/g;
const CHECK = /^(\w*AssertionError|(Error: )?(expect[.(]|Snapshot |expected ))/;

/** Writes a value as code would. */
function shown(value) {
  return inspect(value, { depth: 6, breakLength: Infinity, compact: true });
}

function messageOf(error) {
  if (!error || typeof error.message !== 'string')
    return typeof error === 'string' ? error : `${shown(error)} was thrown`;
  const isNamed = !error.name || error.message.startsWith(error.name);
  return isNamed ? error.message : `${error.name}: ${error.message}`;
}

/** Puts a message on one line, without the stack and the advice that frameworks add to it. */
function summary(message) {
  return message
    .replace(COLOURS, '')
    .replace(/^.*\nDetails:\n.*?(?=^\w*Error)/ms, '')
    .replace(/\n\s*(at |Require stack:|>? *\d+ \|).*/s, '')
    .replace(/\s+/g, ' ')
    .trim()
    .slice(0, MAX_LENGTH);
}

/** Finds the line of a test's own body in a stack. That function has no name, and a helper in the same file has one. */
function lineIn(stack, file) {
  const frames = String(stack)
    .split('\n')
    .filter((frame) => /^\s*at /.test(frame) && (frame.includes(`/${file}:`) || frame.includes(`(${file}:`)));
  const own = frames.find((frame) => /<anonymous>|^\s*at (async )?(file:)?\//.test(frame)) || frames.pop();
  const found = /:(\d+):\d+\)?$/.exec(own);
  return found && Number(found[1]);
}

/** Lists the actual and the expected value of a failed check, if the error has them. */
function comparedIn(check) {
  return check && (check.actual !== undefined || check.expected !== undefined)
    ? [shown(check.actual), shown(check.expected)]
    : [];
}

/** The fields of an event that say why a test of `file` failed. */
function failure(error, file, compared = comparedIn(error)) {
  const why = summary(messageOf(error));
  const isCheck = CHECK.test(why) || compared.length > 0;
  return {
    status: 'failed',
    why,
    cause: error && error.cause ? summary(messageOf(error.cause)) : '',
    observed: {
      line: lineIn(error && error.stack, file),
      error: isCheck ? null : why,
      compared: compared.every((value) => value.length <= MAX_VALUE) ? compared : [],
    },
  };
}

module.exports = { failure, comparedIn, shown };
