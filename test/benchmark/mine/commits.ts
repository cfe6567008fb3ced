import { execaSync } from 'execa';
import { findCandidates } from '../../../src/benchmark/mine/fixes/candidates.ts';
import { History } from '../../../src/dataset/upstream/history.ts';
import { Folder } from '../../support/folder.ts';

/** Makes a real repository, with one commit a day from 2024-01-01. A file whose content is null is deleted. */
export function historyOf(...commits) {
  const data = (content) => [`data ${Buffer.byteLength(content)}\n`, content, '\n'];
  const stream = commits.flatMap(({ message = 'Fix it', files, day }, index) => [
    `commit refs/heads/main\ncommitter Test <test@example.com> ${1704067200 + (day ?? index) * 86400} -0330\n`,
    ...data(message),
    ...Object.entries(files).flatMap(([path, content]) =>
      content === null ? `D ${path}\n` : [`M 100644 inline ${path}\n`, ...data(content)],
    ),
  ]);
  const cwd = new Folder().root;
  execaSync('git', ['init', '-q', '--bare', '--template=', '-b', 'main'], { cwd });
  execaSync('git', ['fast-import', '--quiet'], { cwd, input: Buffer.concat(stream.map((part) => Buffer.from(part))) });
  return new History(cwd);
}

/** Lists a history's candidates, oldest first. */
export async function candidatesOf(history) {
  const { screened } = await findCandidates(history, { maxFiles: 3 });
  return screened.flatMap(({ candidate }) => candidate ?? []).reverse();
}
