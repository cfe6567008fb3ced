import { symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { sha256 } from '../../../src/dataset/text/digest.ts';
import { projectFolder } from '../../../src/datasheet/licenses/copy-names.ts';
import { Folder } from '../../support/folder.ts';
import { citing, licenseText, MIT, Upstream } from '../../support/upstream.ts';

const names = (folder) => folder.texts().map((path) => path.replace(/^.*\/|-\w{8}\.txt$/g, ''));

describe('what is shipped', () => {
  test('the text at the cited commit, though the project was relicensed since', async () => {
    const upstream = new Upstream();
    const [early] = upstream.project('Acme/Widget', { LICENSE: MIT }, { LICENSE: licenseText('GPL-3.0-only') });
    const folder = new Folder({ 'oracles.jsonl': [{ ...early, repo: 'ACME/widget' }] });
    await folder.ok(...upstream.flags);
    const [text] = folder.texts();
    expect(text).toMatch(/^licenses\/acme\/widget\/LICENSE-\w{8}\.txt$/);
    expect(folder.read(text)).toBe(MIT);
    expect(folder.read('ATTRIBUTION.md')).toContain(
      `| [ACME/widget](https://github.com/ACME/widget) | MIT | 1 | Copyright (c) 2020 The Widget project | [LICENSE](${text}) |`,
    );
  });

  test('byte for byte, through git with autocrlf and an ignore rule', async () => {
    const bytes = Buffer.from(licenseText('MIT', '2020 Caf\xe9').replaceAll('\n', '\r\n'), 'latin1');
    const { folder, build } = citing({ LICENCE: bytes }, { license_file: 'LICENCE' });
    await build();
    folder.write({ '.gitignore': 'widget/\n*.txt\n' }).git('init', '-q');
    folder.git('config', 'core.autocrlf', 'true');
    const clone = new Folder();
    clone.git('clone', '-q', folder.commit().root, '.');
    expect(clone.bytes(clone.texts()[0])).toEqual(bytes);
    expect(clone.read('ATTRIBUTION.md')).not.toContain('\uFFFD');
    await clone.ok('check');
  });

  test.each([
    ['a NOTICE', { LICENSE: MIT, 'NOTICE.md': 'By the project.', README: 'x' }, {}, ['LICENSE', 'NOTICE']],
    ['a PATENTS file', { LICENSE: MIT, PATENTS: 'A grant.' }, {}, ['LICENSE', 'PATENTS']],
    [
      'the target of a link',
      { LICENSE: { target: 'legal/terms' }, legal: { target: 'docs' }, 'docs/terms': MIT },
      {},
      ['terms'],
    ],
    [
      'what a pointer names',
      {
        LICENSE: 'See LICENSE.MIT, legal/b.txt or README.md.',
        'LICENSE.MIT': MIT,
        'legal/b.txt': licenseText('ISC'),
        'README.md': 'Hi',
      },
      {},
      ['LICENSE', 'LICENSE.MIT', 'b'],
    ],
    [
      'the files at the top, if none is named',
      { 'LICENSE-MIT': MIT, COPYING: 'See LICENSE-MIT.', 'license.py': 'x' },
      { license_file: null },
      ['COPYING', 'LICENSE-MIT'],
    ],
    ['a folder of licences', { 'LICENSES/MIT.txt': MIT }, { license_file: '' }, ['MIT']],
    ["the documentation's copy", { 'docs/license.rst': MIT }, { license_file: undefined }, ['license']],
    ['a text for a corpus that names no licence', { LICENSE: MIT }, { license: undefined }, ['LICENSE']],
  ])('%s', async (_, tree, fields, expected) => {
    const { folder, build } = citing(tree, fields);
    expect(await build()).toMatchObject({ exit: 0, codes: [] });
    expect(names(folder)).toEqual(expected);
  });

  test('one file for each distinct text, which a later record never renames', async () => {
    const upstream = new Upstream();
    const [a, b, c] = upstream.project(
      'a/x',
      { LICENSE: MIT },
      { COPYING: MIT },
      { LICENSE: licenseText('MIT', '2024 X') },
    );
    const folder = new Folder({ 'oracles.jsonl': [a] });
    await folder.ok(...upstream.flags);
    const first = folder.texts();
    await folder.append({ ...b, license_file: 'COPYING' }).ok(...upstream.flags);
    expect(folder.texts()).toEqual(first);
    expect((await folder.append(c).ok(...upstream.flags)).stdout).toContain('at 1 commit.');
    expect(folder.texts()).toHaveLength(2);
  });

  test('a working clone serves as a mirror, and a shortened commit id as a citation', async () => {
    const { folder, upstream } = citing({ LICENSE: MIT });
    const mirror = new Folder();
    mirror.git('clone', '-q', upstream.path('acme/widget.git'), 'acme/widget');
    await folder.replace('oracles.jsonl', /(\w{8})\w{32}/, '$1').ok('--mirror', mirror.root);
    expect(names(folder)).toEqual(['LICENSE']);
  });

  test('every project has a folder of its own, that any file system takes', () => {
    const folders = ['a/b-c', 'a-b/c', 'a/b c', 'a/b:c', 'a/.git', 'con/x.', 'index.json', 'é/ü'].map(projectFolder);
    expect(new Set(folders).size).toBe(folders.length);
    expect(folders.slice(0, 2)).toEqual(['a/b-c', 'a-b/c']);
    expect(folders.filter((name) => /[^\w/-]|^con\//.test(name))).toEqual([]);
  });
});

describe('what cannot be shipped', () => {
  test.each([
    ['no such file', { COPYING: MIT }, {}, 'license-missing', /no file "LICENSE", though it has COPYING/],
    ['no file at all', {}, { license_file: null }, 'license-missing', /no licence file/],
    ['an empty file', { LICENSE: ' \n' }, {}, 'license-missing', /empty/],
    ['a link that leaves the tree', { LICENSE: { target: '../../etc/passwd' } }, {}, 'license-missing', /no file/],
    ['a link to itself', { LICENSE: { target: 'LICENSE' } }, {}, 'license-missing', /no file/],
    ['a pointer to nothing', { LICENSE: 'See LICENSE.MIT.' }, {}, 'license-missing', /licenses\.approved/],
    ['a project that the mirror lacks', {}, { repo: 'no/such' }, 'license-unreachable', /withhold --project no\/such/],
    ['a commit that the mirror lacks', {}, { commit: 'a'.repeat(40) }, 'license-unreachable', /lacks the cited commit/],
    ['a commit that is an option', {}, { commit: '--upload-pack=x' }, 'bad-input', /not a commit id/],
    ['a file past the limit', { LICENSE: 'x'.repeat(4 * 2 ** 20 + 1) }, {}, 'bad-input', /4 MiB/],
  ])('%s', async (_, tree, fields, code, cause) => {
    const { folder, build } = citing(tree, fields);
    expect((await build()).findings).toMatchObject([{ code, message: expect.stringMatching(cause) }]);
    expect(folder.list()).toEqual(['datasheet.yaml', 'oracles.jsonl']);
  });

  test('offline, a new citation is unfetched', async () => {
    expect(await citing({ LICENSE: MIT }).folder.json('--offline')).toMatchObject({
      exit: 1,
      codes: ['license-unfetched'],
    });
  });
});

describe('the tree stays true', () => {
  const STRAY = `licenses/x/y/LICENSE-${sha256('x').slice(0, 8)}.txt`;

  async function shipped() {
    const made = citing({ LICENSE: MIT });
    await made.build();
    return { ...made, text: made.folder.texts()[0], good: made.folder.contents() };
  }

  test.each([
    ['a changed text', (folder, text) => folder.replace(text, /\n/g, '\r\n') && text],
    ['a missing text', (folder, text) => folder.delete(text) && text],
    ['a copy that a merge dropped from the index', (folder) => folder.write({ [STRAY]: 'x' }) && STRAY],
    ['a missing .gitattributes', (folder) => folder.delete('licenses/.gitattributes') && 'licenses/.gitattributes'],
  ])('check catches %s, and build mends it', async (_, damage) => {
    const { folder, build, text, good } = await shipped();
    const file = damage(folder, text);
    expect(await folder.json('check')).toMatchObject({ exit: 1, findings: [{ code: 'drift', file }] });
    await build();
    expect(folder.contents()).toEqual(good);
  });

  test('a committed text is restored without the network', async () => {
    const { folder, text } = await shipped();
    await folder
      .commit()
      .write({ [text]: 'Edited.' })
      .ok('--offline');
    expect(folder.read(text)).toBe(MIT);
  });

  test('nothing is written through a link in the tree', async () => {
    const { folder, build, good } = await shipped();
    const outside = new Folder({ precious: 'x' });
    symlinkSync(outside.root, folder.delete('licenses/acme').path('licenses/acme'));
    await build();
    expect([folder.contents(), outside.list()]).toEqual([good, ['precious']]);
  });

  test("when a project's last record leaves, so do its texts", async () => {
    const { folder, upstream, text } = await shipped();
    const staying = upstream.project('b/y', { LICENSE: MIT });
    await folder.append(...staying).ok(...upstream.flags);
    expect((await folder.write({ 'oracles.jsonl': staying }).json('check')).findings).toContainEqual(
      expect.objectContaining({ file: text }),
    );
    await folder.ok('--offline');
    expect(folder.has('licenses/acme')).toBe(false);
  });

  test("the user's files in the tree stay, whatever else goes", async () => {
    const { folder, upstream, text } = await shipped();
    const mine = ['acme/widget/permission.pdf', 'acme/widget/mail-20240101.txt', 'README.md', 'x/.gitignore'];
    folder.write(Object.fromEntries(mine.map((path) => [`licenses/${path}`, 'Mine.'])));
    symlinkSync('README.md', folder.path('licenses/link'));
    await folder.ok('check');
    folder.write({ 'oracles.jsonl': upstream.project('b/y', { LICENSE: MIT }) });
    await folder
      .replace('licenses/index.json', /^.*"project".*$/m, '<<<<<<< ours\n=======\n>>>>>>> theirs')
      .ok(...upstream.flags);
    expect(folder.has(text)).toBe(false);
    await folder.write({ 'datasheet.yaml': 'licenses: { texts: false }' }).ok('--offline');
    expect([...mine, 'link'].map((path) => folder.read(`licenses/${path}`))).toEqual(Array(5).fill('Mine.'));
    expect(['index.json', '.gitignore', 'b'].filter((path) => folder.has(`licenses/${path}`))).toEqual([]);
  });

  test('it follows `directory` without a fetch, and goes with `texts: false`', async () => {
    const { folder, text } = await shipped();
    await folder.write({ 'datasheet.yaml': 'licenses: { directory: third party/texts }' }).ok('--offline');
    expect(folder.read('ATTRIBUTION.md')).toContain(text.replace('licenses', '(third%20party/texts'));
    expect(folder.has('licenses')).toBe(false);
    await folder.write({ 'datasheet.yaml': 'licenses: { texts: false }' }).ok('--offline');
    expect(folder.has('third party')).toBe(false);
  });

  test('an entry that older rules resolved is fetched again', async () => {
    const { folder, build, good } = await shipped();
    expect((await folder.replace('licenses/index.json', /"rules":\d+/, '"rules":0').json('--offline')).codes).toEqual([
      'license-unfetched',
    ]);
    await build();
    expect(folder.contents()).toEqual(good);
  });
});
