import { symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { keyPart, texText } from '../../../src/datasheet/exports/latex/escape.ts';
import { dataset, record } from '../../support/folder.ts';

// test/end-to-end/compile-paper.test.ts runs TeX on the file.

const PATH = 'paper/figures.tex';
const RECORDS = [record(1), record(2), record(3, { repo: 'gone/my_lib.js', license: 'Apache-2.0' })];
const withLatex = (config = '', files = {}, path = PATH) =>
  dataset(RECORDS, `outputs: { latex: ${path} }\n${config}`, files);
const built = async (folder = withLatex()) => (await folder.ok('build')) && folder;
const driftIn = async (folder, ...args) => (await folder.json('check', ...args)).findings.map(({ file }) => file);

describe('escaping', () => {
  const text = fc.string({ unit: fc.constantFrom(...'ab .[]\\{}%#^~$&_<>0A\n\0\uFFFD'), maxLength: 12 });

  test('a key can be read back as its path, so no two paths share one', () => {
    const readPart = ([, part]) =>
      part.replace(/\\<(\w+)>|\\(.)/g, (_, code, sign) => sign ?? String.fromCodePoint(Number.parseInt(code, 16)));
    const readKey = (key) => Array.from(key.matchAll(/\[((?:\\.|[^\\\]])*)\]/g), readPart);
    fc.assert(
      fc.property(fc.array(text), (path) => void expect(readKey(path.map(keyPart).join(''))).toEqual(path)),
      { seed: 1, numRuns: 500 },
    );
  });

  test('text has no special character outside the commands that print one', () => {
    const commands = /\\[{}#$%&_]|\\(text[a-z]+|DSapart)\{\}|\{[[\]*]\}/g;
    fc.assert(
      fc.property(text, (value) => void expect(texText(value).replace(commands, '')).toMatch(/^[ab .0A?]*$/)),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe('the file', () => {
  test('has rounded figures, years without commas, and tables', async () => {
    const text = (await built()).read(PATH);
    expect(text).toContain(
      '\\DSrow{[byLicense][MIT]}{MIT}{2}{{1}{0.7}{0.67}{0.667}{0.67}}{{67\\%}{66.7\\%}{66.67\\%}{66.667\\%}}',
    );
    expect(text).toContain('\\DSstring{[windows][thisYear][from]}{2024}');
    expect(text).toMatch(/License & Records & Share \\\\\s+\\midrule\s+MIT & 2 &/);
    expect(text).toContain('Before 2022 & 0 &');
  });

  test('leaves out what is too long or too wide for TeX', async () => {
    const records = Array.from({ length: 40 }, (_, index) => record(index, { note: `${index} ${'x '.repeat(40)}` }));
    const custom =
      'custom: { notes: { values: record.note }, wide: { by: role.license, custom: { ids: { by: role.id } } } }';
    const text = (await built(dataset(records, `outputs: { latex: true }\n${custom}`))).read('figures.tex');
    expect(text).toContain('\\DStoolong{[custom][notes]}');
    expect(text).toContain('\\DSrows{[custom][wide]}{}');
  });

  test('is checked, in the work tree and when staged', async () => {
    const folder = (await built()).commit();
    expect(await driftIn(folder, '--staged')).toEqual([]);
    folder.replace(PATH, '{[records]}{3}', '{[records]}{4}');
    expect(await driftIn(folder)).toEqual([PATH]);
    folder.git('add', '-A');
    await folder.ok('build');
    expect([await driftIn(folder), await driftIn(folder, '--staged')]).toEqual([[], [PATH]]);
  });

  test('is deleted when its path changes, and when it is switched off', async () => {
    const folder = await built(withLatex('', { 'paper/main.tex': 'Mine' }));
    await folder.replace('datasheet.yaml', PATH, 'true').ok('build');
    expect([folder.list('paper'), folder.has('figures.tex')]).toEqual([['paper/main.tex'], true]);
    folder.replace('datasheet.yaml', 'latex: true', 'latex: false');
    expect(await driftIn(folder)).toContain('figures.tex');
    expect((await built(folder)).has('figures.tex')).toBe(false);
  });

  test("does not take the author's own file with it when it is switched off", async () => {
    const folder = (await built()).write({ [PATH]: 'Mine' }).replace('datasheet.yaml', PATH, 'false');
    expect((await built(folder)).read(PATH)).toBe('Mine');
  });

  test("does not replace the author's file unless forced", async () => {
    const folder = withLatex('', { [PATH]: 'Mine' });
    expect(await folder.failure('build')).toMatchObject({
      code: 'in-the-way',
      message: expect.stringContaining('outputs.latex'),
    });
    await folder.ok('build', '--force');
    expect(folder.read(`${PATH}.orig`)).toBe('Mine');
  });

  test('is not matched by a glob of the corpus, even at its old path', async () => {
    const folder = withLatex('corpus: data/*', { 'data/a.jsonl': RECORDS }, 'data/old.tex');
    await (await built(folder)).ok('check');
    await folder.replace('datasheet.yaml', 'old.tex', 'new.tex').ok('build');
    expect(folder.list('data')).toEqual(['data/a.jsonl', 'data/new.tex']);
  });
});

describe('a takedown', () => {
  test('clears the name from the file, releases included', async () => {
    const folder = await built();
    await folder.ok('release', 'v1');
    expect((await built(folder)).read(PATH)).toContain('[releases][v1][byProject][gone/my_lib.js]');
    await folder.ok('remove', 'gone/my_lib.js');
    expect(folder.read(PATH)).not.toMatch(/gone\/|lib\.js/);
  });

  test('cannot be committed while the staged file has the name', async () => {
    const folder = (await built()).commit();
    await folder.ok('remove', 'gone/my_lib.js');
    folder.git('checkout', PATH);
    folder.git('add', '-A');
    expect((await folder.run('check', '--staged')).exit).toBe(1);
  });

  test("does not make the author's file the tool's", async () => {
    const folder = (await built()).write({ 'main.tex': 'Mine' }).replace('datasheet.yaml', PATH, 'main.tex');
    await folder.ok('remove', 'gone/my_lib.js');
    expect((await folder.failure('build')).code).toBe('in-the-way');
    expect([folder.read('main.tex'), folder.has(PATH)]).toEqual(['Mine', false]);
  });
});

test.each([
  ['../figures.tex', "inside the dataset's folder"],
  ['/tmp/figures.tex', "inside the dataset's folder"],
  ['.git/figures.tex', "inside the dataset's folder"],
  ['DATASHEET.md', 'a .tex file'],
  ['3', 'a .tex file'],
  ['terms.tex', 'is also an input'],
  ['licenses/figures.tex', 'is in the licence folder'],
  ['oracles.jsonl/figures.tex', 'needs a folder'],
  ['overleaf/figures.tex', 'another git repository'],
  ['link/figures.tex', 'symbolic link'],
])('the path %s is refused', async (path, words) => {
  const files = { 'terms.tex': 'Terms', 'overleaf/.git': 'gitdir: elsewhere', 'real/a': '' };
  const config = `  local: { LicenseRef-Own: terms.tex }\noutputs: { latex: ${path} }`;
  const folder = dataset(RECORDS, config, files);
  symlinkSync('real', folder.path('link'));
  expect(await folder.failure('build')).toMatchObject({
    code: 'bad-config',
    line: 4,
    message: expect.stringContaining(words),
  });
});
