import { devNull } from 'node:os';
import { execa } from 'execa';
import type { Commit } from './history.ts';

const IDENTITY = 'Sample <sample@example.com>';

export interface WrittenCommit extends Commit {
  id: string;
}

/** Makes `commits` the whole of `main` in a bare repository, which may already exist. */
export async function writeRepository(gitDir: string, commits: Commit[]): Promise<WrittenCommit[]> {
  await git(['init', '--quiet', '--bare', '--template=', '--object-format=sha1', '--initial-branch=main', gitDir]);
  const stream = commits.map((commit, index) => importCommands(commit, index + 1)).join('');
  const ids = (await git(['--git-dir', gitDir, 'fast-import', '--quiet', '--force'], stream)).split('\n');
  return commits.map((commit, index) => {
    const id = ids[index];
    if (!id) throw new Error(`git fast-import gave no id for "${commit.subject}" in ${gitDir}`);
    return { ...commit, id };
  });
}

function importCommands({ at, subject, files }: Commit, mark: number): string {
  const offset = at.slice(-6).replace(':', '');
  return [
    'commit refs/heads/main',
    `mark :${mark}`,
    `committer ${IDENTITY} ${Date.parse(at) / 1000} ${offset}`,
    data(`${subject}\n`),
    ...Object.entries(files).map(([path, text]) => `M 100644 inline ${path}\n${data(text)}`),
    '',
    `get-mark :${mark}\n`,
  ].join('\n');
}

function data(text: string): string {
  return `data ${Buffer.byteLength(text)}\n${text}`;
}

/** Runs git without the caller's config or GIT_* variables, which could redirect the objects or change their ids. */
async function git(args: string[], input = ''): Promise<string> {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_'));
  const env = { ...Object.fromEntries(inherited), GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' };
  const { stdout } = await execa('git', args, { input, env, extendEnv: false });
  return stdout;
}
