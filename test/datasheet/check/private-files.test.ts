import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { dataset, Folder, jsonLines, record } from '../../support/folder.ts';

const SECRET = [record(8, { repo: 'secret/place' }), record(9, { repo: 'secret/other' })];

/** A committed dataset in `data/`, whose staged check has passed and is cached. */
async function committed(config, files) {
  const top = new Folder();
  const folder = top.sub('data', dataset([record(1)], config(top)).contents());
  await top.commit().write(files).sub('data').ok('build');
  top.git('add', ...['ATTRIBUTION.md', 'DATASHEET.md', 'datasheet.lock.json'].map((name) => `data/${name}`));
  await folder.ok('check', '--staged', '--strict');
  return { top, folder };
}

async function leaks(folder, ...flags) {
  const { exit, findings } = await folder.json('check', ...flags);
  expect(JSON.stringify(findings)).not.toContain('secret');
  expect(exit).toBe(findings.length > 0 ? 1 : 0);
  return findings.map(({ code, file }) => (code === 'held-out-published' ? file : code));
}

test.each([
  ['held-out.jsonl', 'data/held-out.jsonl', 'held-out.jsonl'],
  ['.\\x\\..\\held-out.jsonl', 'data/held-out.jsonl', 'held-out.jsonl'],
  ['../private/set.jsonl', 'private/set.jsonl', '../private/set.jsonl'],
  ['TOP/private/set.jsonl', 'private/set.jsonl', '../private/set.jsonl'],
])('the held-out file at %s fails the hook and CI once git has it', async (typed, path, reported) => {
  const config = (top) => `promises:\n  heldOut: ${typed.replace('TOP', top.root)}\n`;
  const { top, folder } = await committed(config, { [path]: SECRET });
  top.git('add', '-A');
  expect(await leaks(folder, '--staged')).toEqual([reported]);
  top.commit();
  folder.env = { ...folder.env, CI: 'true' };
  expect(await leaks(folder)).toEqual([reported]);

  const [, advice] = /`git ([^`]+)`/.exec((await folder.run('check')).all);
  folder.git(...advice.split(' '));
  expect(await leaks(folder, '--staged')).toEqual([]);
});

test('a link to the held-out file may be committed, and its target may not', async () => {
  const { top, folder } = await committed(() => 'promises: { heldOut: held.jsonl }', { 'data/held.jsonl': SECRET });
  symlinkSync('../real.jsonl', top.write({ 'real.jsonl': SECRET }).delete('data/held.jsonl').path('data/held.jsonl'));
  top.git('add', 'data');
  expect(await leaks(folder, '--staged')).toEqual([]);
  top.git('add', '-A');
  expect(await leaks(folder, '--staged')).toEqual(['../real.jsonl']);
});

test('so does a copy of a private file, or a part of one, anywhere in the repository', async () => {
  const salt = `{"format":1,"salt":"${'ab'.repeat(32)}"}\n`;
  const { top, folder } = await committed(() => 'promises: { heldOut: held.jsonl }', {
    '.gitignore': 'held.jsonl\n.mining\n',
    'data/held.jsonl': SECRET,
    'data/.mining/salt.json': salt,
  });
  top.write({
    'old/all.bak': SECRET,
    'old/some öf it.json': `[\r\n  ${JSON.stringify(SECRET[1])},\r\n  {}\r\n]`,
    'salt.txt': salt,
    'public.jsonl': jsonLines([record(1)]),
  });
  top.git('add', '-A');
  expect((await leaks(folder, '--staged')).sort()).toEqual(['../old/all.bak', '../old/some öf it.json', '../salt.txt']);
});

test('a forced add of a private folder fails, with no promise on and no file named', async () => {
  const { top, folder } = await committed(() => '', {
    'data/.withheld/.gitignore': '*\n',
    'data/.withheld/secret.jsonl': SECRET,
    'data/.mining/.gitignore': '*\n',
    'data/.mining/tried.jsonl': '{}\n',
  });
  top.git('add', '-f', 'data/.withheld/.gitignore');
  expect(await leaks(folder, '--staged')).toEqual([]);
  top.git('add', '-f', 'data');
  for (const flags of [['--staged'], []]) expect(await leaks(folder, ...flags)).toEqual(['.mining', '.withheld']);
});

test.each([
  ['while the miner holds projects out', 0.2, 'acme/widget', ['p.txt']],
  ['if it has a held-out project', 0, 'https://github.com/Secret/Place.git # why', ['p.txt']],
  ['and is public otherwise', 0, 'acme/widget', []],
])('the list of projects is private %s', async (_, share, line, expected) => {
  const config = `promises: { heldOut: held.jsonl }\nmine: { heldOut: ${share}, projects: ./p.txt }\n`;
  const files = { '.gitignore': 'held.jsonl', 'data/held.jsonl': SECRET, 'data/p.txt': `${line}\n` };
  const { top, folder } = await committed(() => config, files);
  top.git('add', '-A');
  expect(await leaks(folder, '--staged')).toEqual(expected);
});

const SALT = `{"format":1,"salt":"${'ab'.repeat(32)}"}\n`;
const heldOutLine = (more) => ({
  format: 1,
  kind: 'held-out',
  salt: 'x',
  names: [],
  history: [],
  records: [],
  ...more,
});

test.each([
  ['passes if the miner has held nothing out', { '.mining/salt.json': SALT }, {}, 0],
  ['is refused without the salt', {}, {}, 2],
  ['is refused if records were held out', { '.mining/salt.json': SALT }, { records: ['1'] }, 2],
  ['is refused if records were counted as held out', { '.mining/salt.json': SALT }, { count: 1 }, 2],
])('an empty held-out file %s', async (_, salt, line, exit) => {
  const files = { 'held.jsonl': '', 'datasheet.decisions': jsonLines([heldOutLine(line)]), ...salt };
  const folder = dataset([record(1)], 'promises: { heldOut: held.jsonl }', files);
  expect((await folder.run('build', '--strict')).exit).toBe(exit);
  if (exit === 0) await folder.delete('held.jsonl').ok('check', '--strict');
});
