import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { hasUserText, toolText, withKey } from '../../../src/datasheet/exports/huggingface/front-matter.ts';
import { withLicense } from '../../../src/datasheet/exports/huggingface/license.ts';
import { splitInPath } from '../../../src/datasheet/exports/huggingface/splits.ts';
import { exported } from '../../support/exported.ts';

describe('the licence keys', () => {
  const LINK = 'https://example.org/terms';
  const spdx = (id) => `https://spdx.org/licenses/${id}.html`;
  const other = (license_name, license_link?) => ({ license: 'other', license_name, license_link });

  test.each([
    ["the user's link", `license_link: ${LINK}\n`, ['MIT-0'], other('mit-0', LINK)],
    ["the user's name and link", 'license_name: ours\nlicense_link: LICENSE\n', ['MIT-0'], other('ours', 'LICENSE')],
    [
      "the user's link to a listed licence",
      `license_link: ${spdx('MIT')}\n`,
      ['MIT'],
      { license: 'mit', license_link: spdx('MIT') },
    ],
    ["the user's link through a change", `license_link: ${LINK}\n`, ['Terms 1', 'Terms 2'], other('terms-2', LINK)],
    ['an SPDX id', '', ['MIT-0', '0BSD'], other('0bsd', spdx('0BSD'))],
    ['an expression', '', ['MIT-0', '(MIT OR ISC)'], other('mit-or-isc')],
    ['a change to a listed licence', '', ['MIT-0', 'MIT'], { license: 'mit' }],
    ['an earlier link', 'license: other\nlicense_name: mine\nlicense_link: DATASHEET.md\n', ['Ours'], other('ours')],
    ['a name of another licence', 'license: other\nlicense_name: 0bsd\n', ['MIT-0'], other('mit-0', spdx('MIT-0'))],
  ])('are right for %s', (_, card, licenses, expected) => {
    const written = licenses.reduce((text, license) => withLicense(text, license), card);
    expect(parse(written)).toEqual(expected);
    expect(withLicense(written, licenses.at(-1))).toBe(written);
  });

  test('that the user has edited stay', () => {
    const edited = withLicense('', 'MIT-0').replace('mit-0', 'ours').replace(spdx('MIT-0'), LINK);
    expect(withLicense(edited, 'MIT-0')).toBe(edited);
  });
});

test.each([
  ['', 'Second'],
  ['pretty_name: First\n', 'Second'],
  ['pretty_name: My own # mine\n', 'My own'],
])('a card with %j has the title %j after the dataset is renamed', async (key, title) => {
  const files = { 'oracles.jsonl': [{ id: 1 }], 'README.md': `---\n${key}---\n` };
  const folder = exported(files, 'dataset: { name: First }', 'huggingface: true');
  await folder.ok('build');
  await folder.replace('datasheet.yaml', 'First', 'Second').ok('build');
  expect(parse(folder.read('README.md').split('---')[1]).pretty_name).toBe(title);
});

test.each(['No', 'a: b # c', 'two\nlines', `${'long '.repeat(40)}name`])('the tool knows its own text %j', (text) => {
  const written = withKey('', 'key', toolText(text));
  expect(parse(written, { version: '1.1' })).toEqual({ key: text });
  expect(hasUserText(written, 'key')).toBe(false);
  expect(withKey(written, 'key', toolText(text))).toBe(written);
});

describe('the splits', () => {
  test.each([
    ['test.jsonl', 'test'],
    ['data/my_dev2.csv', 'validation'],
    ['eval-set/train.jsonl', 'test'],
    ['data/extra-00000-of-00002.parquet', 'extra'],
    ['latest.jsonl', undefined],
    ['tests/testfile.jsonl', undefined],
    ['Test.jsonl', undefined],
  ])('read %s as %s', (path, split) => {
    expect(splitInPath(path)).toBe(split);
  });

  async function dataFiles(files, corpus) {
    const folder = exported(files, `corpus: ${corpus}`, 'huggingface: true');
    await folder.ok('build');
    await folder.ok('check');
    return parse(folder.read('README.md').split('---')[1]).configs[0].data_files;
  }
  const card = (split, path) =>
    `---\nconfigs:\n- config_name: default\n  data_files: [{ split: ${split}, path: ${path} }]\n---\n`;

  test("follow the file's name, also in a card that said `train`", async () => {
    const files = { 'test.jsonl': [{ id: 1 }], 'README.md': card('train', 'test.jsonl') };
    expect(await dataFiles(files, 'test.jsonl')).toEqual([{ split: 'test', path: 'test.jsonl' }]);
  });

  test('divide a glob, and lose no file', async () => {
    const files = Object.fromEntries(['more', 'test', 'train'].map((id) => [`d/${id}.jsonl`, [{ id }]]));
    expect(await dataFiles(files, 'd/*.jsonl')).toEqual([
      { split: 'train', path: ['d/more.jsonl', 'd/train.jsonl'] },
      { split: 'test', path: 'd/test.jsonl' },
    ]);
  });

  test('keep a name that the user gave', async () => {
    const files = { 'a.jsonl': [{ id: 1 }], 'README.md': card('test', 'a.jsonl') };
    expect(await dataFiles(files, 'a.jsonl')).toEqual([{ split: 'test', path: 'a.jsonl' }]);
  });
});
