import { symlinkSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { saltedDigest } from '../../../src/dataset/storage/formats/decisions.ts';
import { secretSalt } from '../../../src/dataset/storage/formats/salt.ts';
import { mutantsLine } from '../../support/evidence.ts';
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

const FIX = record(7, { repo: 'secret/place', fingerprint: '05b357c82ea2df7c', commit: 'c0de'.repeat(10) });
const HELD_OUT = 'promises: { heldOut: held.jsonl }';

test('a staged file may not mention what is held out, in any form', async () => {
  const files = { '.gitignore': 'held.jsonl', 'data/held.jsonl': [FIX] };
  const { top, folder } = await committed(() => HELD_OUT, files);
  top.write({
    'data/held.jsonl.gz': gzipSync(jsonLines([FIX])),
    'data/pretty.json': JSON.stringify(FIX, null, 2),
    'data/projects.txt~': 'acme/widget\nhttps://github.com/Secret/Place.git\n',
    'data/ids.txt': 'secret__place-7',
    'data/secret__place-7.diff': 'a patch',
    'data/damaged.gz': 'not gzip',
    'notes.md': `One\n\nSee ${FIX.commit}.`,
    'print.csv': `id\n${FIX.fingerprint}`,
    'harmless.md': 'A place, secret/places, and 05b357c82ea2df7d.',
    'data/licenses/NOTICE': 'Has code from secret/place.',
  });
  top.git('add', '-A');
  const { exit, findings } = await folder.json('check', '--staged');
  expect(JSON.stringify(findings)).not.toMatch(/secret/i);
  expect([exit, ...new Set(findings.map(({ code }) => code))]).toEqual([1, 'held-out-published']);
  expect(Object.fromEntries(findings.map(({ file, line }) => [file, line ?? 0]))).toEqual({
    'held.jsonl.gz': 1,
    'pretty.json': 3,
    'projects.txt~': 2,
    'ids.txt': 1,
    '…-7.diff': 0,
    'damaged.gz': 0,
    '../notes.md': 3,
    '../print.csv': 2,
  });
});

test('the salt and the decisions recognise a held-out file that has been renamed', async () => {
  const { label, salt } = secretSalt(Buffer.from(JSON.parse(SALT).salt, 'hex'));
  const line = heldOutLine({ salt: label, records: [saltedDigest(salt, `commit ${FIX.commit}`)] });
  const { top, folder } = await committed(() => HELD_OUT, {
    '.gitignore': 'held.jsonl\n.mining',
    'data/held.jsonl': [FIX],
    'data/.mining/salt.json': SALT,
    'data/datasheet.decisions': jsonLines([line]),
  });
  top
    .delete('data/held.jsonl')
    .write({ 'data/private.jsonl': [FIX] })
    .git('add', '-A');
  expect(await leaks(folder, '--staged')).toEqual(['private.jsonl']);
});

test.each([
  ['does not block a takedown that adds none', 'Still', []],
  ['blocks a takedown that adds one', 'Like secret/other, still', ['notes.md']],
])('a mention of a held-out project %s', async (_, edit, blocked) => {
  const files = { '.gitignore': 'held.jsonl', 'held.jsonl': SECRET, 'notes.md': 'Not from secret/place.' };
  const folder = dataset([record(1), record(2, { repo: 'shy/a' })], HELD_OUT, files);
  await folder.ok('build');
  await folder.commit().ok('remove', 'shy');
  folder.replace('notes.md', 'Not', `${edit} not`).git('add', '-A');
  const { findings } = await folder.json('check', '--staged');
  expect(findings.filter(({ severity }) => severity === 'error').map(({ file }) => file)).toEqual(blocked);
});

test("so do the mutants of a held-out project's record", async () => {
  const { top, folder } = await committed(() => 'promises: { heldOut: held.jsonl }', {
    '.gitignore': 'held.jsonl\n',
    'data/held.jsonl': SECRET,
  });
  top.write({ 'data/mutants.jsonl': [mutantsLine(SECRET[0], ['undone', null])] }).git('add', '-A');
  expect((await leaks(folder, '--staged')).sort()).toEqual(['held-out-overlap', 'mutants.jsonl']);
});
