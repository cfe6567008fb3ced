import { appendFileSync, existsSync, realpathSync } from 'node:fs';
import { join, posix, relative, resolve } from 'node:path';
import { tryGit } from '../../../dataset/git/git.ts';
import { workTree } from '../../../dataset/git/work-tree.ts';
import { DatasheetError } from '../../../dataset/text/failure.ts';
import { escapesFolder } from '../../../dataset/text/paths.ts';
import { shellWord } from '../../../dataset/text/phrases.ts';

/** A file that must not be committed. */
export interface PrivateFile {
  /** The path from the dataset's folder. */
  file: string;
  /** What messages call the file, such as "the list of projects". */
  label: string;
}

/** Throws if the dataset's git repository tracks the file. */
export async function requireUntracked(root: string, { file, label }: PrivateFile): Promise<void> {
  const path = pathFrom(realpathSync(root), locate(root, file));
  const { ok } = await tryGit(['ls-files', '--error-unmatch', '--', path], { cwd: root });
  if (!ok) return;
  const message = `git tracks ${label}, which gives away the projects that \`mine.heldOut\` holds out. Run \`git rm --cached ${shellWord(path)}\`. Earlier commits will still have the file.`;
  throw new DatasheetError('bad-config', message, { file });
}

/** Adds the file to a `.gitignore` if it could be committed otherwise. Returns a note for the user if it had to. */
export async function ignoreInGit(
  root: string,
  { file, label }: PrivateFile,
  dryRun: boolean,
): Promise<string | undefined> {
  const [realRoot, target] = [realpathSync(root), locate(root, file)];
  const top = await tryGit(['rev-parse', '--show-toplevel'], { cwd: root });
  const folders = top.ok ? [realRoot, top.stdout.toString().replace(/\n$/, '')] : [realRoot];
  const folder = folders.find((each) => !escapesFolder(pathFrom(each, target)));
  if (folder === undefined) return undefined;

  const path = pathFrom(folder, target);
  const rule = `/${path.replace(/[\\*?[]/g, '\\$&')}`;
  const rules = Buffer.from((await workTree(folder).read('.gitignore')) ?? []).toString();
  const hasRule = rules.split(/\r?\n/).some((line) => line === rule || `/${line}` === rule);
  if (top.ok ? await isIgnored(folder, path) : hasRule) return undefined;

  const ignoreFile = posix.join(pathFrom(realRoot, folder), '.gitignore');
  if (dryRun) return `A real run adds ${file} to ${ignoreFile}, since ${label} must stay private.`;
  const lineEnd = rules.includes('\r\n') ? '\r\n' : '\n';
  const addition = `${/[^\n]$/.test(rules) ? lineEnd : ''}${rule}${lineEnd}`;
  if (!hasRule) appendFileSync(join(folder, '.gitignore'), addition);
  if (top.ok && !(await isIgnored(folder, path))) {
    const message = `A rule that starts with "!" stops git from ignoring ${label}. Find it with \`git check-ignore -v ${shellWord(file)}\`, and change it.`;
    throw new DatasheetError('bad-config', message, { file });
  }
  return `Added ${file} to ${ignoreFile}, since ${label} must stay private.`;
}

async function isIgnored(folder: string, path: string): Promise<boolean> {
  // `check-ignore` takes plain paths, and fails if it is told to read them as literal pathspecs.
  const env = { GIT_LITERAL_PATHSPECS: undefined };
  return (await tryGit(['check-ignore', '--quiet', '--no-index', `./${path}`], { cwd: folder, env })).ok;
}

/** Finds where a file is, or will be once it is written, behind any symbolic links. */
function locate(root: string, file: string): string {
  const path = resolve(root, file);
  if (existsSync(path)) return realpathSync(path);
  const parent = resolve(path, '..');
  return join(locate(root, parent), relative(parent, path));
}

function pathFrom(folder: string, path: string): string {
  return relative(folder, path).replaceAll('\\', '/');
}
