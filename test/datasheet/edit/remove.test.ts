import { expect, test } from 'vitest';
import { withListItem } from '../../../src/dataset/config/edit.ts';
import { dataset, Folder, jsonLines, record } from '../../support/folder.ts';
import { hooked } from '../../support/hooked.ts';
import { MIT, Upstream } from '../../support/upstream.ts';

async function published() {
  const upstream = new Upstream();
  const [a, b, c] = ['shy-owner/a', 'SHY-OWNER/b', 'shy-owner-2/c'].flatMap((repo) =>
    upstream.project(repo, { LICENSE: MIT }),
  );
  const folder = new Folder({ 'oracles.jsonl': [a, b, c] });
  await folder.ok(...upstream.flags);
  return { folder: folder.commit(), a, c };
}
const naming = (folder) =>
  folder
    .commit()
    .git('ls-files')
    .split('\n')
    .filter((name) => /shy-owner(?!-2)/i.test(name + folder.read(name)));

test('a takedown clears an owner from every file that goes into git, and says what remains', async () => {
  const { folder, c } = await published();
  const { stdout } = await folder.ok('remove', 'Shy-Owner');
  expect(folder.read('oracles.jsonl')).toBe(jsonLines([c]));
  expect(stdout).toMatch(/What remains:\n.*\.withheld\/.*\n.*history.*\n.*guess/);
  expect(folder.has('licenses/shy-owner')).toBe(false);
  expect(naming(folder)).toEqual([]);
  await folder.ok('check');
});

test('--public writes the name, and a URL may stand for it', async () => {
  const { folder } = await published();
  await folder.ok('remove', 'https://github.com/shy-owner/a', '--public');
  expect(naming(folder)).toContain('datasheet.yaml');
  expect((await folder.json('figures')).projects).toBe(2);
});

test('a record that comes back fails, without being named, and a restore does not bring it', async () => {
  const { folder, a, c } = await published();
  await folder.ok('remove', 'shy-owner');
  await folder.ok('withhold', '--restore');
  expect(folder.read('oracles.jsonl')).toBe(jsonLines([c]));

  folder.append({ ...a, repo: 'Shy-Owner/new' });
  const { findings } = await folder.json('build', '--offline');
  expect(findings).toMatchObject([{ code: 'removed-project', line: 2, message: expect.not.stringMatching(/shy/i) }]);
  expect((await folder.json('check')).codes).toContain('removed-project');
});

test('no other finding blocks it, or its commit', async () => {
  const { folder, c } = await published();
  const commit = await hooked(folder);
  folder.append({ ...c, id: 'r7', license: 'GPL-3.0-only' }, { ...c, commit: 'a'.repeat(40) });
  const { exit, findings } = await folder.json('remove', 'shy-owner', '--strict');
  expect([exit, findings.map(({ code, severity }) => `${severity} ${code}`)]).toEqual([
    0,
    ['warning license-not-allowed', 'warning license-unfetched', 'warning duplicate'],
  ]);

  folder.git('add', 'oracles.jsonl', 'datasheet.yaml');
  expect(commit().exit).toBe(1);
  folder.git('add', '-A');
  expect(commit()).toMatchObject({ exit: 0, all: expect.stringContaining('warning [duplicate]') });
  expect(commit('--allow-empty').exit).toBe(1);
  expect(naming(folder)).toEqual([]);
});

test('nor does a template that needs the project; prose that names it is pointed out', async () => {
  const { folder } = await published();
  await folder.write({ 'answers.md': 'Hello.\n\nIt gave {{byProject.[shy-owner/a].records}}.\n' }).ok('--offline');
  const { exit, mentions } = await folder.json('remove', 'shy-owner');
  expect([exit, mentions]).toEqual([0, [{ file: 'answers.md', line: 3 }]]);
  expect(naming(folder)).toEqual(['answers.md']);
});

test.each(['{{table byProject}} {{windows.older.from}}', '{{table byProject}} {{#if'])(
  'a broken template (%s) or snapshot leaves no name in the datasheet',
  async (broken) => {
    const folder = dataset([record(1), record(2, { repo: 'shy-owner/a' })], '', {
      'answers.md': '{{table byProject}}',
    });
    await folder.ok('build');
    folder.write({ 'answers.md': broken }).replace('datasheet.yaml', /$/, 'dataset: { snapshot: 2000-01-01 }\n');
    expect(await folder.json('remove', 'shy-owner')).toMatchObject({
      exit: 0,
      findings: [{ file: 'answers.md', severity: 'warning' }],
    });
    expect(naming(folder)).toEqual([]);
  },
);

test('barring a name that has no record excuses nothing', async () => {
  const { folder, c } = await published();
  expect((await folder.append({ ...c, id: 'r7', license: 'GPL-3.0-only' }).json('remove', 'nobody')).exit).toBe(1);
  folder.git('add', '-A');
  expect((await folder.json('check', '--staged')).exit).toBe(1);
});

test('it may empty the corpus, and may be run twice', async () => {
  const folder = dataset([record(1)]);
  await folder.ok('remove', 'acme');
  const after = folder.contents();
  await folder.ok('remove', 'acme/widget');
  expect(folder.contents()).toEqual(after);
  expect((await folder.ok('check')).stdout).toContain('0 records');
});

test.each([
  ['', 'removed:\n  - x\n'],
  ['# Ours\nomit: [a,  b]', '# Ours\nomit: [a,  b]\nremoved:\n  - x\n'],
  ['removed: [a] # why\n', 'removed: [a, "x"] # why\n'],
  ['removed:\r\n- a # why\r\nomit: []\r\n', 'removed:\r\n- a # why\r\n- x\r\nomit: []\r\n'],
  ['removed:\n# Ours\nomit: []\n', expect.stringMatching(/removed:\n(.*# Ours\n)? {2}- x\n/)],
  ['{ omit: [] }\n', '{ omit: [], removed: [ x ] }\n'],
])('the config %j keeps its layout', (before, after) => {
  expect(withListItem(before, 'removed', 'x')).toEqual(after);
});
