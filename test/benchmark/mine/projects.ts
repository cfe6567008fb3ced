import { execaSync } from 'execa';
import { Folder, jsonLines } from '../../support/folder.ts';
import { MIT } from '../../support/upstream.ts';

/**
 * Adds commits to the repository OWNER/NAME.git, which is made if need be. They are a day apart from 2024-01-01, so the
 * same list gives the same commits, as in a fork. A file whose content is null is deleted.
 */
export function addCommits(upstream, repo, commits) {
  const cwd = upstream.path(`${repo}.git`);
  const isNew = !upstream.has(`${repo}.git`);
  if (isNew) upstream.git('init', '-q', '--bare', '--template=', cwd);
  const data = (content) => `data ${Buffer.byteLength(content)}\n${content}\n`;
  const stream = commits.flatMap(({ message, files, day, authorDay }, index) => [
    'commit refs/heads/main\n',
    authorDay === undefined ? '' : `author Ann Author <ann@mail.org> ${1704067200 + authorDay * 86400} +0200\n`,
    `committer Ann Author <ann@mail.org> ${1704067200 + (day ?? index) * 86400} +0000\n`,
    data(message),
    index === 0 && !isNew ? 'from refs/heads/main^0\n' : '',
    ...Object.entries(files).map(([path, content]) =>
      content === null ? `D ${path}\n` : `M 100644 inline ${path}\n${data(content)}`,
    ),
  ]);
  execaSync('git', ['fast-import', '--quiet'], { cwd, input: stream.join('') });
}

/** A history with one commit for each of the tickets T-1 to T-3. Projects share it only if they share the `seed`. */
export const ticketHistory = (seed, license = MIT) => [
  { message: 'Start', files: { LICENSE: license, 'seed.txt': seed } },
  ...[1, 2, 3].map((n) => ({ message: `T-${n}: mend it`, files: { [`src/File${n}.java`]: `${n}` } })),
];

/** A folder that has only a tracker's export, with the tickets T-1 to T-4, and these files. */
export function withTickets(files = {}) {
  const tickets = [1, 2, 3, 4].map((n) => ({ id: `T-${n}`, title: `Problem number ${n}` }));
  return new Folder({ 'tickets.jsonl': jsonLines(tickets), ...files });
}

export const MINE_TICKETS = ['mine', '--tickets', 'tickets.jsonl'];

export const recordsIn = (folder, file = 'oracles.jsonl') =>
  folder
    .read(file)
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

export const idsIn = (folder, file) => recordsIn(folder, file).map(({ id }) => id);
