// Plans a run of tests, as the input of `runner/javascript/run-tests.cjs`.

import { posix } from 'node:path';
import { groupBy } from '../../../../dataset/text/order.ts';
import { definesTests } from '../tests/calls.ts';
import { isTestFile } from '../tests/paths.ts';
import { type Choice, chooseFramework, type Project } from './choose.ts';

/** One process of a framework. */
export interface Command extends Choice {
  files: string[];
  /** For mocha, the project's test files without tests and with them. It loads the former if it finds them. */
  helpers?: string[];
  withTests?: string[];
}

export interface Job {
  /** The checkout and the file of events, as the sandbox shows them. */
  root: string;
  result: string;
  files: string[];
  names: string[];
  commands: Command[];
  measures: boolean;
}

export interface Plan {
  commands: Command[];
  /** For each file that cannot be run here, the reason. */
  refused: Map<string, string>;
}

/** `texts` has the test files to run. Those with the same settings share a process, if their framework keeps them apart. */
export async function planCommands(project: Project, texts: Map<string, string>): Promise<Plan> {
  const refused = new Map<string, string>();
  const chosen: { file: string; choice: Choice }[] = [];
  for (const [file, text] of texts) {
    const choice = await chooseFramework(project, file, text);
    if (typeof choice === 'string') refused.set(file, choice);
    // Among others, a script without tests is a helper or a tool, and may do anything if it is run.
    else if (texts.size === 1 || mayHaveTests(file, text) || ['jest', 'vitest'].includes(choice.framework))
      chosen.push({ file, choice });
  }
  const groups = groupBy(chosen, ({ file, choice }) =>
    ['tape', 'node:test'].includes(choice.framework) ? file : JSON.stringify({ ...choice, usesGlobals: undefined }),
  );
  const commands = Array.from(groups.values(), async (group): Promise<Command> => {
    const usesGlobals = group.some(
      ({ file, choice }) => choice.usesGlobals && mayHaveTests(file, texts.get(file) ?? ''),
    );
    const command = { ...group[0].choice, usesGlobals, files: group.map(({ file }) => file) };
    return command.framework === 'mocha' ? { ...command, ...(await mochaFiles(project)) } : command;
  });
  return { commands: await Promise.all(commands), refused };
}

function mayHaveTests(file: string, text: string): boolean {
  return definesTests(text) || /[._-](test|spec)s?\.|checks-nothing/.test(posix.basename(file));
}

/** A project's patterns often match a file that only sets up the others, as with a hook for every test. */
async function mochaFiles({ files, read }: Project): Promise<Pick<Command, 'helpers' | 'withTests'>> {
  const [helpers, withTests]: [string[], string[]] = [[], []];
  for (const path of files.filter(isTestFile)) (mayHaveTests(path, await read(path)) ? withTests : helpers).push(path);
  return { helpers, withTests };
}
