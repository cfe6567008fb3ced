import { posix } from 'node:path';
import { shellWord } from '../../../../dataset/text/phrases.ts';
import { definesTests } from '../tests/calls.ts';
import { chooseFramework, type Project } from './choose.ts';

/**
 * Shows how to run a test file as grading would, by the first of `files` that can be run. A project's `npm test` may
 * first call a linter that is not installed. The path is made up, so that it does not point to the defect.
 */
export async function exampleCommand(project: Project, files: string[], read: Project['read']): Promise<string[]> {
  for (const file of files) {
    const text = await read(file);
    const choice = definesTests(text) && (await chooseFramework(project, file, text));
    if (!choice || typeof choice === 'string') continue;
    const { framework, program, nodeArgs, args, env, folder } = choice;
    const variables = Object.entries({ ...env, ...(nodeArgs.length > 0 && { NODE_OPTIONS: nodeArgs.join(' ') }) });
    const start = { vitest: ['vitest', 'run'], 'node:test': ['node', '--test'] }[framework as string] ?? [program];
    const words = [
      ...(variables.length > 0 ? ['env', ...variables.map((pair) => pair.join('='))] : []),
      ...[...start, ...args, `path/to/file.test${posix.extname(file)}`],
    ];
    const line = words.map(shellWord).join(' ');
    return [folder === '.' ? line : `sh -c ${shellWord(`cd path/to/package && ${line}`)}`];
  }
  return [];
}
