// Reads the job of a run, and writes its events. Every script in this folder must work on Node 10.

const { openSync, readFileSync, writeSync } = require('fs');
const { relative } = require('path');

// Tests may replace any of these with a mock.
const { stringify } = JSON;
const { DATASHEET_JOB, DATASHEET_COMMAND } = process.env;

/** `frameworks/job.ts` has the type. */
const job = JSON.parse(readFileSync(DATASHEET_JOB, 'utf8'));
/** The command of the job that this process belongs to. */
const command = job.commands[DATASHEET_COMMAND];
let results;

/** Opens the file of events, which several processes append to. */
function openResults() {
  if (results === undefined) results = openSync(job.result, 'a');
  return results;
}

/** Writes at once, since a test may end the process or never return. */
function emit(event, fields) {
  writeSync(openResults(), `${stringify({ event, command: Number(DATASHEET_COMMAND), ...fields })}\n`);
}

function pathInTree(file) {
  return relative(job.root, file);
}

module.exports = { job, command, emit, openResults, pathInTree };
