// A reporter for vitest. It reads the tree of tasks, which has kept its shape while the reporters' methods changed.

import { createRequire } from 'module';

// vitest transforms this file, and would do so with what it imports.
const require = createRequire(process.env.DATASHEET_SCRIPTS);
const { failure, shown } = require('./failure.cjs');
const { emit, pathInTree } = require('./job.cjs');
const { emitTest } = require('./names.cjs');

const errorOf = ({ result }) => result && result.state === 'fail' && (result.errors ? result.errors[0] : result.error);
const suitesOf = ({ suite }) => (suite && !suite.filepath ? [...suitesOf(suite), suite] : []);

/** vitest has already written each value as text, but for a string, which only the message has in quotes. */
function comparedIn({ actual, expected, message }) {
  if (typeof actual !== 'string' || typeof expected !== 'string' || (actual === 'undefined' && actual === expected))
    return [];
  const written = (value, isString) =>
    isString
      ? shown(value)
      : value
          .replace(/^( *(?:".*": )?)(?:Object|Array) (?=[[{])/gm, '$1')
          .replace(/,?\n *(?=[\]}])|(?<=[[{])\n */g, '')
          .replace(/\n */g, ' ');
  return [
    written(actual, /^expected ['"]/.test(message)),
    written(expected, / (be|equal|contain|include) ['"]/.test(message)),
  ];
}

function outcomeOf(test, file) {
  const error = errorOf(test);
  if (error) return failure(error, file, comparedIn(error));
  if (test.result && test.result.state === 'pass') return { status: 'passed' };
  // vitest skips the tests of a suite whose hook has failed.
  const inHook = test.mode !== 'todo' && [...suitesOf(test), test.file].map(errorOf).find(Boolean);
  if (inHook) return { ...failure(inHook, file), isInHook: true };
  const state = test.result ? test.result.state : test.mode;
  return ['skip', 'todo'].includes(state) ? { status: 'skipped' } : undefined;
}

function report(task) {
  const file = pathInTree((task.file || task).filepath);
  if (task.tasks) {
    const error = task.filepath && task.tasks.length === 0 && errorOf(task);
    if (error && !/^No test (suite )?found/.test(error.message)) emit('unloaded', { file, ...failure(error, file) });
    return task.tasks.forEach(report);
  }
  const outcome = outcomeOf(task, file);
  const titles = [...suitesOf(task), task].map(({ name }) => name);
  emitTest(outcome ? 'result' : 'found', file, titles, outcome);
}

export default class {
  onInit(vitest) {
    this.vitest = vitest;
  }

  /** Reports a test at once, so that its result is known even if a later one never ends. */
  onTaskUpdate(updates) {
    for (const [id, result] of updates) {
      const task = this.vitest.state.idMap.get(id);
      if (task && !task.tasks && result && ['pass', 'fail'].includes(result.state)) report(task);
    }
  }

  /** Until version 4. */
  onFinished() {
    this.onTestRunEnd();
  }

  onTestRunEnd() {
    this.vitest.state.getFiles().forEach(report);
    emit('finished');
  }
}
