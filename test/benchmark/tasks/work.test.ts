import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readTaskList, treeOfWork } from '../../../src/benchmark/tasks/work.ts';
import { History } from '../../../src/dataset/upstream/history.ts';
import { Folder } from '../../support/folder.ts';

const shell = (cwd: string, script: string) => execFileSync('sh', ['-ec', script], { cwd, stdio: 'pipe' });

test('the work is what differs from a checkout, whatever is in .git, ignored or behind a link', async () => {
  const root = new Folder().root;
  shell(
    root,
    `git init -q up; cd up; mkdir lib; echo a > a.txt; echo b > b.bat; echo c > lib/c; echo d > kept.log; echo e > e
    echo '*.log' > .gitignore; echo '*.bat text eol=crlf' > .gitattributes; git add -f .
    git update-index --add --cacheinfo 160000,${'1'.repeat(40)},sub
    git -c user.name=a -c user.email=a@example.com commit -qm base`,
  );
  const history = new History(join(root, 'up/.git')).withScratch(join(root, 'scratch'));
  const base = (await history.head())?.id ?? '';
  const repo = join(root, 'task/repo');
  await history.checkOut(base, repo);
  shell(
    repo,
    `git init -q; mkdir -p .git/info; echo a.txt > .git/info/exclude; echo /made.so > ../.not-work
    mkdir cache pipes; echo '*' > cache/.gitignore; touch cache/x new.log made.so; mkfifo pipes/.gitignore`,
  );
  expect(await treeOfWork(history, base, repo)).toBe(await history.treeId(base));

  shell(
    repo,
    `echo A > a.txt; printf 'B\\r\\n' > b.bat; echo D > kept.log; chmod +x e; rm -r lib; ln -s ../../up/lib lib
    git init -q nested; echo n > nested/n; echo p > pipes/p; echo o > ':(odd) *'; echo s > sub/s`,
  );
  const tree = await treeOfWork(history, base, repo);
  expect(await history.changedPaths(base, tree)).toEqual([
    ':(odd) *',
    'a.txt',
    'b.bat',
    'e',
    'kept.log',
    'lib',
    'lib/c',
    'nested/n',
    'pipes/p',
    'sub',
    'sub/s',
  ]);
  expect(String(await history.file(tree, 'b.bat'))).toBe('B\n');
  expect(String(await history.file(tree, 'lib'))).toBe('../../up/lib');
});

test('a list that is missing, malformed or points outside its folder is refused at its line', async () => {
  const dir = join(new Folder().root, 'tasks');
  mkdirSync(dir);
  const file = join(dir, 'tasks.jsonl');
  await expect(readTaskList(dir)).rejects.toMatchObject({ file, code: 'bad-usage' });
  const good = '\uFEFF{"instance_id":"a","folder":"x"}\r\n\r\n';
  writeFileSync(file, good);
  expect(await readTaskList(dir)).toEqual([{ id: 'a', repo: join(dir, 'x/repo'), position: { file, line: 1 } }]);
  for (const bad of ['{"instance_id":', '{"instance_id":"b","folder":"../x"}', '{"instance_id":"b","folder":"/x"}']) {
    writeFileSync(file, good + bad);
    await expect(readTaskList(dir)).rejects.toMatchObject({ file, line: 3, code: 'bad-input' });
  }
});
