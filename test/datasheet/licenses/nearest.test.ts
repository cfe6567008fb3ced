import { describe, expect, test } from 'vitest';
import { openProject } from '../../../src/benchmark/mine/open-project.ts';
import { parseConfig } from '../../../src/dataset/config/config.ts';
import { locationsOf } from '../../../src/dataset/records/locations.ts';
import { Folder } from '../../support/folder.ts';
import { licenseText, MIT, Upstream } from '../../support/upstream.ts';

const upstream = new Upstream();
const [cited] = upstream.project('acme/widget', {
  LICENSE: MIT,
  'core/m.py': '',
  'core/license.tsx': 'export {};',
  'core/THIRD_PARTY_LICENSES': licenseText('GPL-3.0-only'),
  'ee/LICENSE': licenseText('GPL-3.0-only'),
  'ee/m.py': '',
  'ee/paid.go': '',
  'ee/index.js': '',
  'index.js': '',
  'ee/deep/er/m.py': '',
  'ee/open/LICENSE.md': licenseText('MIT', '2021 Open Example'),
  'ee/open/m.py': '',
  'packages/paid/LICENSE.txt': 'Copyright 2020 Acme. All rights reserved.',
  'packages/paid/src/billing/__init__.py': '',
  'packages/paid/src/billing/invoice.py': '',
  'vendor/gadget/COPYING': licenseText('ISC', '2011 Gadget Example'),
  'vendor/gadget/m.py': '',
  'docs/license.rst': 'License\n=======\n\n.. literalinclude:: ../LICENSE\n   :language: text\n',
  'pro/LICENSES/GPL-3.0-only.txt': licenseText('GPL-3.0-only'),
  'closed/LICENSES/Proprietary.txt': 'Copyright Acme. You may not copy this.',
  'app/licenses/__init__.py': '',
  'app/licenses/README.md': 'Checks keys.',
  'tools/license_header.txt': 'Copyright {year} Acme\n',
  'gnu/license_header.txt': 'Copyright {year} Acme\nLicensed under the GPL-3.0.\n',
  'limited/NOTICE': 'You may not redistribute this software.',
  'relicensed/NOTICE': 'The files in this folder are licensed under the GNU General Public License, version 3.',
  'noted/NOTICE':
    'The files in this folder are licensed under the MIT license. They call a tool that is under the GPL.',
  'named/COPYRIGHT': 'Copyright 2019 Bo Sample',
});
const CONFIG = 'roles: { paths: files, patch: diff }\n';
const citing = (...records) =>
  new Folder({
    'oracles.jsonl': records.map((fields, index) => ({ ...cited, id: `r${index}`, files: [], diff: '', ...fields })),
    'datasheet.yaml': CONFIG,
  });
const patchOf = (path) => `diff --git a/${path} b/${path}\n--- a/${path}\n+++ b/${path}\n@@ -0,0 +1 @@\n+x\n`;

test.each([
  [{ module: 'a.b' }, ['a.b']],
  [{ module: 'a/b.py', testFile: 'tests/t.py' }, ['a/']],
  [{ testFile: 'tests/t.py' }, ['tests/']],
  [{ paths: 'x.py\n./a/b/c.py\na\\d.py' }, ['./', 'a/', 'a/b/']],
  [{ paths: `['a/b.py', "c d/e.py"]` }, ['a/', 'c d/']],
  [
    { patch: 'diff --git a/a/x b/b/x\nrename from a/x\nrename to b/x\n', testPatch: patchOf('t/x') },
    ['a/', 'b/', 't/'],
  ],
  [{ patch: '--- /dev/null\r\n+++ ee/x.py\t2020-01-01\r\n' }, ['ee/']],
  [{ patch: 'diff --git "a/\\303\\251/x" "b/\\303\\251/x"\n' }, ['é/']],
])('the locations of %j', (role, locations) => {
  expect(locationsOf(role)).toEqual(locations);
});

describe('in a build, the nearest licence file', () => {
  test('decides, however the record names its file, and `withhold` takes only what it refuses', async () => {
    const refused = [
      { module: 'ee.m' },
      { module: 'ee/m.py' },
      { module: 'paid.go' },
      { module: 'ee.deep.er.m' },
      { files: ['core/m.py', 'ee/m.py'] },
      { diff: patchOf('ee/new/file.py') },
      { module: 'billing.invoice' },
      ...['pro', 'closed', 'gnu', 'limited/deep', 'relicensed'].map((name) => ({ files: [`${name}/m.py`] })),
      { module: 'vendor.gadget.m' },
      { module: 'core.m', license: 'ISC', license_file: 'vendor/gadget/COPYING' },
    ];
    const passing = [
      { module: 'core.m' },
      { module: 'ee.open.m' },
      { module: 'no.such' },
      { module: 'index.js' },
      { files: ['app/m.py', 'tools/m.py', 'noted/m.py'] },
      { files: ['docs/index.rst', 'named/m.py'] },
      { files: ['core/m.py', 'vendor/gadget/m.py'], license: 'MIT AND ISC' },
    ];
    const folder = citing(...refused, ...passing);
    const { findings } = await folder.json(...upstream.flags);
    expect(findings[0].message).toMatch(/claim is MIT, but ee\/LICENSE at \w+ is GPL-3\.0/);
    const { exit, withheld } = await folder.json('withhold', ...upstream.flags);
    expect([exit, withheld.map(({ id }) => id)]).toEqual([0, refused.map((_, index) => `r${index}`)]);
    expect(folder.read('ATTRIBUTION.md')).toMatch(/The Widget project.*Gadget Example.*Bo Sample.*Open Example/);
    await folder.ok('check', '--strict');
  });

  test('is the one that is identified, credited and shipped', async () => {
    const none = { license: undefined, license_file: undefined };
    const folder = citing({ module: 'vendor.gadget.m', ...none });
    await folder.ok(...upstream.flags);
    expect(folder.texts().map((path) => folder.read(path))).toEqual([licenseText('ISC', '2011 Gadget Example')]);
    expect(folder.read('ATTRIBUTION.md')).toContain('| ISC | 1 | Copyright (c) 2011 Gadget Example |');
    await folder.append({ ...cited, ...none, module: 'core.m', files: [], diff: '' }).ok(...upstream.flags);
    expect((await folder.json('figures')).byLicense.map(({ value }) => value)).toEqual(['ISC', 'MIT']);
  });

  test('is fetched for an index that older rules wrote, which still serves offline', async () => {
    const folder = citing({});
    await folder.ok(...upstream.flags);
    folder
      .replace('licenses/index.json', /"rules":\d+/, '"rules":2')
      .replace('oracles.jsonl', '{', '{"module":"ee.m",');
    const index = folder.read('licenses/index.json');
    await folder.ok('--offline');
    await folder.ok('check');
    expect(folder.read('licenses/index.json')).toBe(index);
    expect((await folder.json(...upstream.flags)).codes).toEqual(['license-mismatch']);
  });

  test("is not taken from another record's entry", async () => {
    const folder = citing({});
    await folder.ok(...upstream.flags);
    folder.replace('oracles.jsonl', '{', '{"module":"ee.m",');
    expect((await folder.json('check')).codes).toContain('license-unfetched');
  });
});

test('the miner takes the nearest licence file', async () => {
  const project = { name: 'acme/widget', url: 'https://github.com/acme/widget' };
  const { licenseAt } = await openProject(project, parseConfig(''), { mirror: upstream.root });
  const paths = ['core/m.py', 'vendor/gadget/m.py', 'ee/open/m.py', 'ee/m.py', 'packages/paid/src/billing/invoice.py'];
  expect(await Promise.all(paths.map((path) => licenseAt(cited.commit, [path])))).toEqual([
    { license: 'MIT', licenseFile: 'LICENSE' },
    { license: 'ISC', licenseFile: 'vendor/gadget/COPYING' },
    { license: 'MIT', licenseFile: 'ee/open/LICENSE.md' },
    { refused: 'GPL-3.0 is not on the allow-list' },
    { refused: 'unclear licence: the text is not a known licence' },
  ]);
});
