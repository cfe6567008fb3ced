// Trees are read, edited and checked out without git, so each result is compared with git's own.
import { lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { execaSync } from 'execa';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { History } from '../../../src/dataset/upstream/history.ts';
import { Folder } from '../../support/folder.ts';

function repository(format = 'sha1') {
  const folder = new Folder();
  const env = { GIT_DIR: folder.path('x.git'), GIT_INDEX_FILE: folder.path('index'), GIT_CONFIG_GLOBAL: '/dev/null' };
  const git = (args, input = '') => execaSync('git', args, { env, input, cwd: folder.path('.') }).stdout;
  git(['init', '--quiet', '--bare', `--object-format=${format}`]);
  const history = new History(env.GIT_DIR).withScratch(folder.path('scratch'));
  const ids = new Map();
  const blob = (text) => ids.get(text) ?? ids.set(text, git(['hash-object', '-w', '--stdin'], text)).get(text);
  /** Each file is a path, a mode and a text. A later one replaces an earlier one, and mode 0 deletes it. */
  const tree = (files, base = '--empty') => {
    git(['read-tree', base]);
    const lines = files.map(([path, mode, text]) => [
      Buffer.from(`${mode} ${blob(text)}\t`),
      Buffer.from(path),
      Buffer.of(0),
    ]);
    git(['update-index', '-z', '--index-info'], Buffer.concat(lines.flat()));
    return git(['write-tree']);
  };
  let checkouts = 0;
  async function checkOutBothWays(id) {
    const [own, byGit] = [folder.path(`own-${checkouts}`), folder.path(`git-${checkouts++}`)];
    mkdirSync(byGit);
    git(['read-tree', '--empty']);
    git(['--work-tree', byGit, 'read-tree', '--reset', '-u', id]);
    await history.checkOut(id, own);
    expect(contentsOf(own)).toEqual(contentsOf(byGit));
    return contentsOf(own);
  }
  return { folder, git, history, tree, checkOutBothWays };
}

function contentsOf(path) {
  const stats = lstatSync(path);
  if (stats.isSymbolicLink()) return { link: readlinkSync(path) };
  if (stats.isFile()) return { mode: stats.mode, text: readFileSync(path, 'latin1') };
  const inside = (name) => contentsOf(Buffer.concat([Buffer.from(path), Buffer.from('/'), name]));
  return Object.fromEntries(readdirSync(path, 'buffer').map((name) => [name.toString('latin1'), inside(name)]));
}

// `a.b`, `a` and `a0` sort differently once `a` is a folder.
const path = fc
  .array(fc.constantFrom('a', 'a.b', 'a0', 'ß', '€ x'), { minLength: 1, maxLength: 3 })
  .map((parts) => parts.join('/'));
const file = fc.tuple(path, fc.constantFrom(100644, 100644, 100755, 120000, 160000), fc.constantFrom('1', '2\n', '..'));
const files = fc.array(file, { maxLength: 12, size: 'max' });

test.each(['sha1', 'sha256'])(
  'trees are listed, compared, edited and checked out as by git, with %s',
  async (format) => {
    const { git, history, tree, checkOutBothWays } = repository(format);
    const fields = (...args) => git(args).split('\0').filter(Boolean);
    const property = fc.asyncProperty(files, files, path, async (first, added, written) => {
      const [before, after] = [tree(first), tree([...first.slice(3), ...added])];
      expect(await history.files(after)).toEqual(fields('ls-tree', '-r', '-z', '--name-only', after));
      const changed = await history.changedPaths(before, after);
      expect(changed).toEqual(fields('diff-tree', '-r', '-z', '--name-only', before, after));
      expect(await history.overlay(before, after, changed)).toBe(after);

      const taken = changed.filter((_, index) => index % 2 === 0);
      const present = await history.files(after);
      const inAfter = (each) => [...first.slice(3), ...added].findLast(([other]) => other === each);
      const edits = taken.map((each) => (present.includes(each) ? inAfter(each) : [each, 0, '']));
      expect(await history.overlay(before, after, [...taken, 'nowhere'])).toBe(tree(edits, before));

      const mode = present.includes(written) ? inAfter(written)[1] : 100644;
      expect(await history.withFile(after, written, 'ü')).toBe(tree([[written, mode, 'ü']], after));
      await checkOutBothWays(after);
    });
    await fc.assert(property, { seed: 1, numRuns: 15 });
  },
);

test('attributes that change a file apply to a checkout', async () => {
  const { tree, checkOutBothWays } = repository();
  const checkOut = async (rule) =>
    (
      await checkOutBothWays(
        tree([
          ['d/.gitattributes', 100644, `f ${rule}\n`],
          ['d/f', 100644, '$Id$é\n'],
        ]),
      )
    ).d.f.text;
  const stored = await checkOut('text=auto');
  for (const rule of ['text eol=crlf', 'ident', 'working-tree-encoding=UTF-16LE'])
    expect(await checkOut(rule)).not.toBe(stored);
});

test.skipIf(process.platform === 'darwin')('a name that is not UTF-8 keeps its bytes', async () => {
  const { history, tree, checkOutBothWays } = repository();
  const name = Buffer.from('d/caf\xe9', 'latin1');
  const [before, after] = ['1', '2'].map((text) => tree([[name, 100644, text]]));
  expect(await history.overlay(before, after, await history.changedPaths(before, after))).toBe(after);
  expect(Object.keys((await checkOutBothWays(after)).d)).toEqual(['caf\xe9']);
});

test('a tree with a link and a folder of one name writes nothing through the link', async () => {
  const { folder, git, history, tree } = repository();
  mkdirSync(folder.path('outside'));
  const link = git(['hash-object', '-w', '--stdin'], folder.path('outside'));
  const both = git(['mktree'], `120000 blob ${link}\td\n040000 tree ${tree([['f', 100644, '1']])}\td\n`);
  await history.checkOut(both, folder.path('out')).catch(() => {});
  expect([readdirSync(folder.path('out')), readdirSync(folder.path('outside'))]).toEqual([['d'], []]);
});

test('what is done to one checkout is not in the next', async () => {
  const { folder, history, tree } = repository();
  const id = tree([['f', 100644, 'stored']]);
  await history.checkOut(id, folder.path('first'));
  folder.write({ 'first/f': 'changed' });
  await history.checkOut(id, folder.path('second'));
  expect(folder.read('second/f')).toBe('stored');
});
