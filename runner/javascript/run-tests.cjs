// Runs each command of a job, one after another. Its argument is the job's file.

process.env.DATASHEET_JOB = process.argv[2];

const { spawnSync } = require('child_process');
const { existsSync, readFileSync, realpathSync } = require('fs');
const { dirname, join } = require('path');
const { job, emit } = require('./job.cjs');
const { nameFilter } = require('./names.cjs');

const script = (name) => join(__dirname, name);

/** Finds a package as Node would from a folder. Its `exports` may hide its manifest from `require`. */
function findPackage(name, from) {
  const folder = join(from, 'node_modules', name);
  if (!existsSync(join(folder, 'package.json')))
    return from === dirname(from) ? undefined : findPackage(name, dirname(from));
  const { version, bin } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const real = realpathSync(folder);
  const program = bin && join(real, typeof bin === 'string' ? bin : bin[name] || Object.values(bin)[0]);
  return { folder: real, program, version };
}

function isAtLeast(version, major, minor = 0) {
  const [first, second] = version.split('.').map(Number);
  return first > major || (first === major && second >= minor);
}

/** For each framework, the arguments of Node and the variables with which it runs the files at `paths`. */
const FRAMEWORKS = {
  vitest: ({ args, files, usesGlobals }, paths, { program, version }) => ({
    args: [
      ...[program, 'run', ...paths, ...args, ...nameFilter(files), '--passWithNoTests'],
      ...(usesGlobals && !args.includes('--globals') ? ['--globals'] : []),
      ...['--reporter=default', `--reporter=${script('vitest-reporter.mjs')}`],
      ...(isAtLeast(version, 0, 31) ? ['--coverage.enabled=false', '--bail=0'] : []),
    ],
    // The flags for one worker differ in every major version.
    env: {
      ...{
        VITEST_MIN_THREADS: 1,
        VITEST_MAX_THREADS: 1,
        VITEST_MIN_FORKS: 1,
        VITEST_MAX_FORKS: 1,
        VITEST_MAX_WORKERS: 1,
      },
      DATASHEET_SCRIPTS: __filename,
    },
  }),
  jest: ({ args, files }, paths, { program }) => ({
    args: [
      ...[program, ...args, ...nameFilter(files), '--reporters=default', `--reporters=${script('jest-reporter.cjs')}`],
      ...['--ci', '--runInBand', '--forceExit', '--no-coverage', '--no-watchman', '--no-bail'],
      ...paths.map((path) => `${path.replace(/[^\w/]/g, '[$&]')}$`),
    ],
    // `--ci` keeps snapshots from being written. The variable would also make some projects load their built files.
    env: { CI: undefined },
  }),
  mocha: ({ args, patterns }, paths, { program, version, folder }) => ({
    args: [
      ...[program, ...args, '--reporter', 'spec', ...(isAtLeast(version, 8) ? ['--no-parallel'] : [])],
      ...patterns,
      ...paths,
    ],
    env: { DATASHEET_MOCHA: folder },
  }),
  tape: ({ args }, paths, { folder }) => ({
    args: ['--require', script('tape.cjs'), ...args, ...paths],
    env: { DATASHEET_TAPE: folder },
  }),
  'node:test': ({ args }, paths, { version }) => ({
    args: [
      ...['--require', script('node-test.cjs'), ...args],
      ...['spec', script('node-test-reporter.cjs')].flatMap((name) => [
        `--test-reporter=${name}`,
        '--test-reporter-destination=stdout',
      ]),
      ...(isAtLeast(version, 20, 14) && !version.startsWith('21.') ? ['--test-force-exit'] : []),
      ...paths,
    ],
  }),
};

function run(command, index) {
  const { framework, program, files, nodeArgs } = command;
  const [cwd, paths] = [join(job.root, command.folder), files.map((file) => join(job.root, file))];
  const found =
    framework === 'node:test'
      ? isAtLeast(process.versions.node, 18, 17) && { version: process.versions.node }
      : findPackage(program, framework === 'tape' ? dirname(paths[0]) : cwd);
  if (!found) return emit('missing', { command: index });
  const { args, env } = FRAMEWORKS[framework](command, paths, found);
  const preload = `--require ${/\s/.test(__dirname) ? JSON.stringify(script('preload.cjs')) : script('preload.cjs')}`;
  const variables = {
    ...{ ...process.env, CI: 'true', NO_COLOR: '1', ...command.env, ...env, DATASHEET_COMMAND: index },
    NODE_OPTIONS: [preload, process.env.NODE_OPTIONS, command.env.NODE_OPTIONS].filter(Boolean).join(' '),
  };
  for (const name of Object.keys(variables)) if (variables[name] === undefined) delete variables[name];
  const stdio = ['ignore', 'inherit', 'inherit'];
  const { signal } = spawnSync(process.execPath, [...nodeArgs, ...args], { cwd, env: variables, stdio });
  emit('ended', { command: index, signal });
}

job.commands.forEach(run);
