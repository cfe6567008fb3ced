// Reads how a project's scripts start a test framework.

import { posix } from 'node:path';
import { sortedBy } from '../../../../dataset/text/order.ts';

export const FRAMEWORKS = ['vitest', 'jest', 'mocha', 'tape', 'node:test'] as const;
export type Framework = (typeof FRAMEWORKS)[number];

/** A framework with the settings that decide how it loads tests. */
export interface TestScript {
  framework: Framework;
  /** The package that is started: the framework, or one that wraps it. */
  program: string;
  nodeArgs: string[];
  args: string[];
  env: Record<string, string>;
  /** The paths and globs that the script gives. They may include the value of a flag that is not known. */
  patterns: string[];
}

const NODE_VALUES = '-r --require --import --loader --experimental-loader --conditions --env-file';
const NODE_SWITCH =
  /^--(experimental-(?!test-cov)|no-experimental-|harmony|expose[-_]|no-warnings|no-deprecation|enable-source|openssl-)/;

/** The flags that are kept, with a value and without. The rest choose reporters, workers, coverage and the like. */
const KEPT: Record<Framework, { values: string; switches?: string }> = {
  vitest: {
    values:
      '-c --config -r --root --dir --project --workspace --environment --mode --pool --testTimeout --test-timeout',
    switches: '--globals --dom --no-isolate --no-threads',
  },
  jest: {
    values:
      '-c --config --env --rootDir --roots --preset --projects --selectProjects --testEnvironment --testMatch --testRegex --testTimeout --setupFiles --setupFilesAfterEnv --setupTestFrameworkScriptFile --transform',
  },
  mocha: {
    values: `${NODE_VALUES} -u --ui -t --timeout --compilers --config --opts --package --file --extension -n --node-option --globals --retries --project`,
    switches: '--recursive --check-leaks --delay --no-config --paths',
  },
  tape: { values: NODE_VALUES },
  'node:test': { values: NODE_VALUES },
};

/** Programs that are another name for a framework. Those of jest take `test` as their first argument. */
const WRAPPERS: Record<string, Framework> = {
  ...{ _mocha: 'mocha', 'ts-mocha': 'mocha' },
  ...{ 'react-scripts': 'jest', tsdx: 'jest', 'kcd-scripts': 'jest', dts: 'jest' },
};
/** Programs that start Node with a compiler, and the flags that do the same. */
const LOADERS: Record<string, string[]> = {
  ...{ tsx: ['--import', 'tsx'], 'ts-node': ['--require', 'ts-node/register'] },
  ...{ 'babel-node': ['--require', '@babel/register'] },
};
const SIDE_SCRIPT = /e2e|browser|integration|dts|type|bench|watch|debug|update|prod|dist|build/i;

export function plainScript(framework: Framework): TestScript {
  return { framework, program: framework, nodeArgs: [], args: [], env: {}, patterns: [] };
}

/**
 * Lists the commands of a package's scripts that start a framework, the likeliest to run its unit tests first.
 * `nycModules` are those that nyc's settings have it load.
 */
export function testScripts(scripts: Record<string, string>, nycModules: string[] = []): TestScript[] {
  const calledByTest = scripts.test?.split(/[\s"']+/) ?? [];
  const rank = (name: string): string => {
    const signs = [
      SIDE_SCRIPT.test(name),
      name !== 'test',
      !calledByTest.includes(name),
      !/unit/.test(name),
      !/test/.test(name),
    ];
    return signs.map(Number).join('');
  };
  return sortedBy(Object.keys(scripts), rank).flatMap((name) =>
    commandsIn(scripts[name] ?? '').flatMap((words) => {
      const script = readCommand(words);
      // `test` may start nyc on another script. jest and vitest compile their tests themselves.
      const ofNyc = [words, calledByTest].find((each) => each.includes('nyc'));
      if (!script || !ofNyc || ['jest', 'vitest'].includes(script.framework)) return script ?? [];
      const loads = [...nycModules, ...nycFlags(ofNyc)].flatMap((module) => ['--require', module]);
      return { ...script, args: [...loads, ...script.args] };
    }),
  );
}

/** Lists the modules that nyc's own flags load. Those end at the command that it starts. */
function nycFlags(words: string[]): string[] {
  const [, flags = ''] = /(?:^| )nyc (.*?)\b(_?mocha|tape|node|npm|pnpm|yarn)( |$)/.exec(words.join(' ')) ?? [];
  return Array.from(flags.matchAll(/(?:^| )(?:-i|--require)[ =](\S+)/g), ([, module = '']) => module);
}

/** Splits a shell's line into commands, and those into words. */
function commandsIn(line: string): string[][] {
  const commands: string[][] = [[]];
  for (const [word] of line.matchAll(/(?:"(?:\\.|[^"\\])*"|'[^']*'|[^\s&|;"'])+|[&|;]+/g)) {
    if (/^[&|;]/.test(word)) commands.push([]);
    else
      commands
        .at(-1)
        ?.push(
          word.replace(
            /"((?:\\.|[^"\\])*)"|'([^']*)'/g,
            (_, double, single) => single ?? double.replaceAll('\\"', '"'),
          ),
        );
  }
  return commands;
}

function readCommand(words: string[]): TestScript | undefined {
  const programs = words.map((word) =>
    /^[\w.-]+$|node_modules\//.test(word) ? posix.basename(word).replace(/\.[cm]?js$/, '') : '',
  );
  const frameworks = programs.map((program, at) => {
    if (WRAPPERS[program] === 'jest' && words[at + 1] !== 'test') return undefined;
    return words[at] === '--test' ? 'node:test' : FRAMEWORKS.find((name) => name === (WRAPPERS[program] ?? program));
  });
  const at = frameworks.findIndex(Boolean);
  const framework = frameworks[at];
  // `npm run jest` starts another script, and `eslint --env mocha` no tests.
  const isOnlyNamed = /^(run|run-[sp]|npm-run-all|install|add|--env)$/.test(words[at - 1] ?? '');
  if (!framework || isOnlyNamed || words[at + 1] === 'bench') return undefined;

  const [before, after] = [words.slice(0, at), words.slice(at + 1)];
  const program = framework === 'node:test' ? framework : (programs[at] ?? '').replace(/^_/, '');
  const isWrapped = WRAPPERS[program] === 'jest';
  const own = keptFlags(after.slice(Number(isWrapped || /^(run|watch|dev)$/.test(after[0] ?? ''))), KEPT[framework]);
  // The flags of a tool that measures coverage come before those of Node, and `-r` may name its reporter.
  const start = programs.slice(0, at).findLastIndex((name) => name === 'node' || name in LOADERS);
  const ofNode = start === -1 ? [] : keptFlags(before.slice(start + 1), KEPT.tape).args;
  const variables = before.flatMap((word) => (/^[A-Z_][A-Z\d_]*=[^$]*$/.test(word) ? [word.split(/=(.*)/s, 2)] : []));
  return {
    ...{ framework, program, patterns: own.patterns },
    nodeArgs: [...(LOADERS[programs[start] ?? ''] ?? []), ...ofNode],
    args: [...(isWrapped ? ['test'] : []), ...own.args],
    env: Object.fromEntries(variables),
  };
}

function keptFlags(
  words: string[],
  { values, switches = '' }: (typeof KEPT)[Framework],
): Pick<TestScript, 'args' | 'patterns'> {
  const [args, patterns]: [string[], string[]] = [[], []];
  for (let at = 0; at < words.length; at++) {
    const word = words[at] ?? '';
    const [flag = '', value] = word.split('=');
    if (values.split(' ').includes(flag)) args.push(word, ...(value === undefined ? [words[++at] ?? ''] : []));
    else if (switches.split(' ').includes(flag) || (values.includes(NODE_VALUES) && NODE_SWITCH.test(flag)))
      args.push(word);
    else if (/^[^-$<>`]/.test(word)) patterns.push(word.replace(/^\.\//, ''));
  }
  return { args, patterns };
}
