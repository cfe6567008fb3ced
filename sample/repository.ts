import { devNull } from 'node:os';
import { execa } from 'execa';
import type { Commit } from './history.ts';

const IDENTITY = 'Sample <sample@example.com>';

/** Makes `commits` the whole of `main` in a bare repository, which may already exist. */
export async function writeRepository(gitDir: string, commits: Commit[]): Promise<void> {
  await git(['init', '--quiet', '--bare', '--template=', '--object-format=sha1', '--initial-branch=main', gitDir]);
  await git(['--git-dir', gitDir, 'fast-import', '--quiet', '--force'], commits.map(importCommands).join(''));
}

function importCommands({ at, subject, files }: Commit): string {
  const offset = at.slice(-6).replace(':', '');
  return [
    'commit refs/heads/main',
    `committer ${IDENTITY} ${Date.parse(at) / 1000} ${offset}`,
    data(`${subject}\n`),
    ...Object.entries(files).map(([path, text]) => `M 100644 inline ${path}\n${data(text)}`),
    '\n',
  ].join('\n');
}

function data(text: string): string {
  return `data ${Buffer.byteLength(text)}\n${text}`;
}

/** Runs git without the caller's config or GIT_* variables, which could redirect the objects or change their ids. */
async function git(args: string[], input = ''): Promise<void> {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_'));
  const env = { ...Object.fromEntries(inherited), GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' };
  await execa('git', args, { input, env, extendEnv: false });
}
