import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { sha256 } from '../../../src/dataset/text/digest.ts';
import { Folder } from '../../support/folder.ts';
import { citing, licenseText, MIT, Upstream } from '../../support/upstream.ts';

const ANY = 'licenses: { allow: any }';
const NO_CLAIM = { license: undefined, license_file: undefined };
const ISC = licenseText('ISC');
const pomWith = (body) => `<?xml version="1.0"?>\n<project xmlns="http://maven.apache.org/POM/4.0.0">${body}</project>`;
const pom = (...licenses) => ({
  'pom.xml': pomWith(`<licenses>${licenses.map((each) => `<license>${each}</license>`).join('')}</licenses>`),
});
const MIT_POM = pom('<name>MIT License</name>');
const npm = (license, folder = '') => ({ [`${folder}package.json`]: JSON.stringify({ license }) });
const pyproject = (text) => ({ 'pyproject.toml': text });
const MODULES = { 'pom.xml': pomWith('<modules><module>a</module><module>./b/</module></modules>') };

/** Each row has a name, a tree, its licence, and the files of the record if it names any. */
const CASES = [
  ['meta-inf', { 'src/main/resources/META-INF/LICENSE': MIT }, 'MIT'],
  ['meta-inf-at-top', { 'META-INF/LICENSE.txt': ISC, ...pom('<name>ISC</name>') }, 'ISC'],
  ['dependency-by-name', { 'META-INF/LICENSE.asm.txt': MIT, 'META-INF/licenses/LICENSE': MIT }, 'NONE'],
  ['dependency-by-manifest', { 'META-INF/LICENSE': ISC, ...MIT_POM }, 'MIT'],
  ['vendored', { 'lib/x/COPYING': MIT, 'vendor/META-INF/LICENSE': MIT, ...npm('MIT', 'node_modules/x/') }, 'NONE'],
  ['others-only', { 'licenses/jquery.txt': ISC, 'THIRD_PARTY_LICENSES.txt': ISC, ...MIT_POM }, 'MIT'],
  ['spdx-folder', { 'LICENSES/PostgreSQL.txt': licenseText('PostgreSQL') }, 'PostgreSQL'],
  ['file-first', { LICENSE: ISC, ...MIT_POM }, 'ISC'],
  ['pom-title', pom('<name>The Apache Software\n License, Version 2.0</name>'), 'Apache-2.0'],
  ['pom-entity', pom('<name>MIT</name><distribution>&oslash;</distribution>'), 'MIT'],
  ['pom-comment', { 'pom.xml': pomWith('<!-- <licenses><license><name>MIT</name></license></licenses> -->') }, 'NONE'],
  ['pom-vague', pom('<name>BSD License</name>'), 'NOASSERTION'],
  ['pom-rider', pom('<name>MIT with Commons Clause</name>'), 'NOASSERTION'],
  ['pom-script', pom('<name>MIT 禁止商用</name>'), 'NOASSERTION'],
  ['pom-limit', pom('<name>MIT</name><comments>For non-commercial use only.</comments>'), 'NOASSERTION'],
  ['pom-url', pom('<name>MIT</name><url>https://www.gnu.org/licenses/gpl-3.0.txt</url>'), 'NOASSERTION'],
  ['pom-several', pom('<name>MIT</name>', '<name>GPL-3.0</name>'), 'NOASSERTION'],
  ['pom-broken', { 'pom.xml': '<project><licenses>' }, 'NOASSERTION'],
  ['modules', { ...MODULES, 'a/META-INF/LICENSE': MIT, 'b/pom.xml': MIT_POM['pom.xml'] }, 'MIT'],
  ['one-module', { ...MODULES, 'a/META-INF/LICENSE': MIT }, 'NONE'],
  ['npm', npm('(MIT OR ISC)'), 'MIT OR ISC'],
  ['npm-bom', { 'package.json': '\uFEFF{"licenses": [{"type": "MIT"}]}\r\n' }, 'MIT'],
  ['npm-unlicensed', npm('UNLICENSED'), 'NOASSERTION'],
  ['npm-file', { ...npm('SEE LICENSE IN terms.txt'), 'terms.txt': ISC }, 'ISC'],
  ['npm-silent', npm(undefined), 'NONE'],
  ['disagreeing', { ...npm('ISC'), ...MIT_POM }, 'NOASSERTION'],
  ['pep-639', pyproject('[project]\nlicense = "BSD-3-Clause"'), 'BSD-3-Clause'],
  ['pep-621', pyproject('[project]\nlicense = { text = "MIT" }'), 'MIT'],
  ['poetry', pyproject('[tool.poetry]\nlicense = "ISC"'), 'ISC'],
  ['classifier', pyproject('[project]\nclassifiers = ["License :: OSI Approved :: MIT License"]'), 'MIT'],
  ['nearest', { ...npm('MIT'), ...npm('GPL-3.0-only', 'p/') }, 'GPL-3.0-only', ['p/src/a.js']],
  ['partly', { 'p/LICENSE': MIT }, 'NONE', ['p/a.js', 'q/b.js']],
];

function corpus(cases, config = ANY) {
  const upstream = new Upstream();
  const records = cases.map(([name, tree, , paths]) => ({
    ...upstream.project(`o/${name}`, tree)[0],
    ...NO_CLAIM,
    paths,
  }));
  return { folder: new Folder({ 'oracles.jsonl': records, 'datasheet.yaml': config }), records, flags: upstream.flags };
}

test('a licence is found in the other usual places, and never guessed', async () => {
  const { folder, flags } = corpus(CASES, `${ANY}\nroles: { paths: paths }`);
  await folder.ok(...flags);
  const rows = folder.read('ATTRIBUTION.md').matchAll(/^\| \[o\/([\w-]+)\].*? \| (.*?) \|/gm);
  expect(Object.fromEntries(Array.from(rows, ([, name, license]) => [name, license]))).toEqual(
    Object.fromEntries(CASES.map(([name, , license]) => [name, license])),
  );
  await folder.ok('check');
});

describe('under `allow: any`', () => {
  const FOUR = [
    ['plain', { LICENSE: MIT }],
    ['jar', { 'META-INF/LICENSE': MIT }],
    ['pom', MIT_POM],
    ['bare', { NOTICE: 'Copyright 2020 The Lab' }],
  ];

  test('both pages say where each licence was found, and name the projects with none', async () => {
    const { folder, flags } = corpus(FOUR);
    expect(await folder.json(...flags)).toMatchObject({ exit: 0, findings: [] });
    for (const page of ['DATASHEET.md', 'ATTRIBUTION.md'].map((name) => folder.read(name))) {
      expect(page).toContain('not at the top of the repository: o/jar (META-INF/LICENSE).');
      expect(page).toContain('what the manifest declares: o/pom (pom.xml).');
      expect(page).toContain('**No licence was found** for 1 record from 1 project: o/bare.');
    }
    expect(folder.read('ATTRIBUTION.md')).toContain('| NONE | 1 | Copyright 2020 The Lab |');
    expect(folder.list('licenses/o/pom')).toContain('licenses/o/pom/MIT.spdx-standard-text.txt');
    expect(await folder.json('figures')).toMatchObject({
      identified: { records: 3 },
      byLicense: [
        { value: 'MIT', records: 3 },
        { value: 'NONE', records: 1 },
      ],
    });
    await folder.ok('check');
    await folder.ok('--offline');
  });

  test('a withheld project is named nowhere', async () => {
    const { folder, flags } = corpus(FOUR);
    await folder.ok(...flags);
    await folder.ok('withhold', '--project', 'o/bare', '--offline');
    for (const name of ['DATASHEET.md', 'ATTRIBUTION.md', 'licenses/index.json'])
      expect(folder.read(name)).not.toMatch(/o\/bare|NONE|noneFound/);
  });

  test('an entry of the index that has only lost its texts does not mean that none was found', async () => {
    const { folder, flags } = corpus(FOUR.slice(0, 1));
    await folder.ok(...flags);
    folder.write({
      'licenses/index.json': folder.read('licenses/index.json').replace(/"texts": ?\[.*\]/, '"texts": []'),
    });
    expect((await folder.json('--offline')).findings).toMatchObject([{ code: 'license-unfetched' }]);
  });
});

test.each([
  ['none under the default list', {}, {}, '', 'license-not-allowed', /allow: any/],
  ['none under a list', {}, {}, 'licenses: { allow: [MIT] }', 'license-not-allowed', /no licence was found/],
  ['a claim with nothing behind it', {}, { license: 'MIT' }, ANY, 'license-missing', /no licence file/],
  ['a cited file that is absent', MIT_POM, { license_file: 'LICENSE' }, ANY, 'license-missing', /no file/],
  ['a broken link', { LICENSE: { target: 'sub/LICENSE' } }, {}, ANY, 'license-missing', /leads to no/],
  ['a commit that cannot be read', {}, { commit: 'a'.repeat(40) }, ANY, 'license-unreachable', /lacks/],
  ['a claim that the manifest denies', MIT_POM, { license: 'ISC' }, ANY, 'license-mismatch', /pom.xml.* is MIT/],
  ['a part of what is declared', npm('MIT AND ISC'), { license: 'MIT' }, ANY, 'license-mismatch', /MIT AND ISC/],
  ['more than is declared', npm('MIT'), { license: 'MIT AND ISC' }, ANY, 'license-mismatch', /is MIT\./],
  ['an unclear declaration under a list', npm('BSD'), {}, '', 'license-not-allowed', /not declare one licence/],
])('refuses %s', async (_, tree, fields, config, code, cause) => {
  const { build } = citing(tree, { ...NO_CLAIM, ...fields }, config);
  expect(await build()).toMatchObject({ exit: 1, findings: [{ code, message: expect.stringMatching(cause) }] });
});

test('a declaration confirms a claim', async () => {
  const { folder, build } = citing(npm('MIT OR GPL-3.0-only'), { license_file: undefined });
  expect(await build()).toMatchObject({ exit: 0, findings: [] });
  expect(folder.read('DATASHEET.md')).toContain("or else its project's manifest, bears that out");
});

test("an approval settles one project's declaration, and not another's of the same words", async () => {
  const { folder, flags } = corpus([
    ['a', npm('BSD')],
    ['b', npm('BSD')],
  ]);
  await folder.ok(...flags);
  const digest = sha256(folder.bytes(folder.list('licenses/o/a')[0]));
  folder.write({ 'datasheet.yaml': `licenses: { allow: any, approved: { "${digest}": BSD-3-Clause } }` });
  await folder.ok('--offline');
  expect(folder.read('ATTRIBUTION.md')).toMatch(/o\/a\) \| BSD-3-Clause \|.*\n.*o\/b\) \| NOASSERTION \|/);
});

test('an external corpus that is absent keeps the disclosure', async () => {
  const { folder, flags } = corpus(
    [
      ['bare', {}],
      ['pom', MIT_POM],
    ],
    `${ANY}\ncorpus: oracles.jsonl\nexternal: true`,
  );
  await folder.ok(...flags);
  const page = folder.read('DATASHEET.md');
  expect(page).toContain('1 project: o/bare.');
  rmSync(folder.path('oracles.jsonl'));
  await folder.ok('--offline');
  expect(folder.read('DATASHEET.md')).toBe(page);
});
