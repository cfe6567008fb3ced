import { execaSync } from 'execa';
import { Upstream } from './upstream.ts';

const DAY = 86400;

/**
 * Makes the repository `a/x` from named commits, a day apart from 2024-01-01. A commit follows the one before it unless
 * it names its `parents`. In `files`, null deletes a file. The default branch ends at the commit `head`.
 */
export function commitGraph(commits, head = Object.keys(commits).at(-1)) {
  const names = Object.keys(commits);
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const stream = names.map((name, index) => {
    const { message = name, files = {}, parents = names.slice(0, index).slice(-1), day = index } = commits[name];
    return [
      `commit refs/heads/${name === head ? 'main' : `at-${name}`}\nmark :${index + 1}\n`,
      `committer Test <test@example.com> ${Date.UTC(2024, 0, 1) / 1000 + day * DAY} +0000\n${data(message)}`,
      ...parents.map((parent, nth) => `${nth === 0 ? 'from' : 'merge'} :${names.indexOf(parent) + 1}\n`),
      ...Object.entries(files).map(([path, text]) =>
        text === null ? `D ${path}\n` : `M 100644 inline ${path}\n${data(text)}`,
      ),
      `\nget-mark :${index + 1}\n`,
    ].join('');
  });
  const upstream = new Upstream();
  const gitDir = upstream.path('a/x.git');
  upstream.git('init', '-q', '--bare', '--template=', gitDir);
  const { stdout } = execaSync('git', ['fast-import', '--quiet'], { cwd: gitDir, input: stream.join('') });
  const ids = Object.fromEntries(stdout.split('\n').map((id, index) => [names[index], id]));
  return { upstream, gitDir, ids };
}
