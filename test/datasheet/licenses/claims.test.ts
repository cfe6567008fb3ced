import { describe, expect, test } from 'vitest';
import { sha256 } from '../../../src/dataset/text/digest.ts';
import { dataset, Folder, record } from '../../support/folder.ts';
import { citing, licenseText, MIT, Upstream } from '../../support/upstream.ts';

const ANY = 'licenses: { allow: any }';
const APACHE_HEADER =
  'Copyright 2020 The Lab\n\nLicensed under the Apache License, Version 2.0 (the "License");\nyou may not use this file except in compliance.\n';
const GPL_HEADER =
  '# You can redistribute it under the terms of the GNU General Public License as\n# published by the Free Software Foundation, either version 3 of the License.\n';

describe('the allow-list', () => {
  test.each([
    ['mit', '', true],
    ['MIT or gpl-3.0-only', '', true],
    ['MIT AND GPL-3.0-only', '', false],
    ['(MIT OR GPL-3.0-only) AND ISC', '', true],
    ['Apache-2.0 with llvm-exception', '', true],
    [['MIT', 'GPL-3.0-only'], '', false],
    ['GPL-2.0', '[GPL-2.0-only]', true],
    ['GPL-2.0-only', '[gpl-2.0]', true],
    ['GPL-2.0+', '[GPL-3.0-only]', true],
    ['GPL-2.0-only', '[GPL-3.0-only]', false],
    ['GPL-2.0-only', '[GPL-2.0-only WITH Classpath-exception-2.0]', false],
    ['LicenseRef-Lab', '[LicenseRef-Lab]', true],
    ['AGPL-3.0-only', 'any', true],
    ['', '', false],
  ])('%j against %j', async (license, allow, isAllowed) => {
    const folder = dataset([record(1, { license }), record(2, { license: license || 'MIT' })], `  allow: ${allow}`);
    expect((await folder.json('build')).codes).toEqual(isAllowed ? [] : ['license-not-allowed']);
  });

  test('a near miss is refused with a suggestion, and no record is dropped', async () => {
    const folder = dataset([record(1), record(2, { license: 'Apache 2' })], '  allow: any');
    const before = folder.contents();
    expect((await folder.json('build')).findings).toMatchObject([
      { code: 'license-not-allowed', line: 2, message: expect.stringMatching(/"Apache-2\.0".*datasheet withhold/) },
    ]);
    expect(folder.contents()).toEqual(before);
  });
});

test('a choice that is written with a slash gets its SPDX form as the suggestion', async () => {
  const { findings } = await dataset([record(1, { license: 'MIT/Apache-2.0' })]).json('build');
  expect(findings[0].message).toContain('"MIT OR Apache-2.0"');
});

describe('a text against its claim', () => {
  test('each licence is confirmed, and none passes for a neighbour', async () => {
    const ids =
      'MIT MIT-0 ISC 0BSD BSD-2-Clause BSD-3-Clause BSD-4-Clause Apache-2.0 PSF-2.0 MPL-2.0 GPL-2.0-only GPL-3.0-or-later LGPL-2.1-only LGPL-2.0-only AGPL-3.0-only SSPL-1.0 Unlicense Zlib CC-BY-4.0 CC-BY-NC-4.0'.split(
        ' ',
      );
    const upstream = new Upstream();
    const cited = upstream.project(
      'a/x',
      ...ids.map((id) => ({ LICENSE: licenseText(id).replace(/ (\w+) /g, ' $1\n# ') })),
    );
    const pairs = cited.flatMap((each, index) =>
      ids.map((license) => ({ ...each, id: `${ids[index]} as ${license}`, license })),
    );
    const { findings } = await new Folder({ 'oracles.jsonl': pairs, 'datasheet.yaml': ANY }).json(...upstream.flags);
    expect(findings.map(({ code, line }) => [code, pairs[line - 1].id])).toEqual(
      pairs.filter(({ id, license }) => !id.startsWith(`${license} `)).map(({ id }) => ['license-mismatch', id]),
    );
  });

  test('a changed claim is caught without a fetch', async () => {
    const { folder, build } = citing({ LICENSE: MIT });
    await build();
    const { findings } = await folder.replace('oracles.jsonl', '"MIT"', '"ISC"').json('check');
    expect(findings).toContainEqual(
      expect.objectContaining({
        code: 'license-mismatch',
        message: expect.stringMatching(/claim is ISC, but LICENSE at \w+ is MIT/),
      }),
    );
  });

  test.each([
    ['one of two choices', 'Apache-2.0 OR MIT', MIT, []],
    ['only the choice that is not allowed', 'MIT OR GPL-3.0-only', licenseText('GPL-3.0-only'), ['license-mismatch']],
    ['one of two that both apply', 'MIT AND ISC', MIT, ['license-mismatch']],
    ['two of one family in a file', 'BSD-2-Clause', licenseText('BSD-2-Clause') + licenseText('BSD-3-Clause'), []],
    ["another licence's header", 'MIT', GPL_HEADER, ['license-mismatch']],
    ["a header beside another licence's text", 'Apache-2.0', MIT + APACHE_HEADER, ['license-mismatch']],
    ['an added restriction', 'MIT', `${MIT}\nThe Software may not be used for training.`, ['license-modified']],
    ['a restricted variant', 'BSD-3-Clause', licenseText('BSD-3-Clause-No-Military-License'), ['license-mismatch']],
    ["Python's whole licence", 'PSF-2.0', licenseText('PSF-2.0') + licenseText('CNRI-Python-GPL-Compatible'), []],
    ['a second, stricter licence', 'MIT', `${MIT}\nThe icons are under the GNU GPL.`, ['license-modified']],
    ['stricter bundled code', 'MIT', `${MIT}\nIt bundles icons under the GNU GPL.`, ['license-mixed']],
  ])('%s', async (_, license, text, codes) => {
    expect((await citing({ LICENSE: text }, { license }).build()).codes).toEqual(codes);
  });

  test("a header ships with SPDX's text, marked as such", async () => {
    const { folder, build } = citing({ LICENSE: APACHE_HEADER }, { license: 'Apache-2.0' });
    await build();
    expect(folder.texts().map((path) => folder.read(path))).toEqual([licenseText('Apache-2.0'), APACHE_HEADER]);
    expect(folder.read('ATTRIBUTION.md')).toContain(
      "[Apache-2.0 (SPDX's standard text)](licenses/acme/widget/Apache-2.0.spdx-standard-text.txt)",
    );
    await folder.ok('check');
  });
});

test.each([
  ['a claim', {}, ''],
  ['no claim', { license: undefined }, ''],
  ['`allow: any`', { license: undefined }, 'licenses:\n  allow: any\n'],
])('added words stop a build with %s, until they are approved or withheld', async (_, fields, config) => {
  const text = `${MIT}\nNo AI training.\n`;
  const { folder, build, upstream } = citing({ LICENSE: text }, fields, config);
  const message = expect.stringMatching(`"No AI training\\.".*"${sha256(text)}: MIT"`);
  expect(await build()).toMatchObject({ exit: 1, findings: [{ code: 'license-modified', message }] });
  expect(folder.has('DATASHEET.md')).toBe(false);
  expect((await folder.json('withhold', '--dry-run', ...upstream.flags)).withheld).toMatchObject([{ id: 'r1' }]);
  folder.write({ 'datasheet.yaml': `${config || 'licenses:\n'}  approved: { ${sha256(text)}: MIT }` });
  expect(await build()).toMatchObject({ exit: 0, codes: [] });
});

test('terms in a file beside the cited one count too', async () => {
  const { findings } = await citing({ LICENSE: MIT, 'LICENSE-ADDENDUM.md': 'No AI training.' }).build();
  expect(findings).toMatchObject([{ code: 'license-modified', message: expect.stringContaining('ADDENDUM') }]);
});

test('NOASSERTION and its like are counted as not stated', async () => {
  const claims = ['MIT', 'NOASSERTION', 'NONE', 'unknown', 'Other'];
  const records = claims.map((license, index) => record(index, { license }));
  const folder = dataset(records, '  allow: any');
  expect(await folder.json('build')).toMatchObject({ exit: 0, codes: [] });
  expect(folder.read('DATASHEET.md')).toMatch(/Not stated +\| +4 /);
  expect((await dataset(records).json('build')).findings[0].message).toContain('no licence is named');
});

describe('an approval', () => {
  const text = 'Do as the MIT licence says.\n';
  const approving = (digest, id = 'MIT') => `licenses:\n  approved:\n    ${digest}: ${id}\n`;

  test('is offered for an unusual text, and lets it through', async () => {
    const { folder, build } = citing({ LICENSE: text });
    expect((await build()).findings).toMatchObject([
      { code: 'license-missing', message: expect.stringContaining(`${sha256(text)}: MIT`) },
    ]);
    folder.write({ 'datasheet.yaml': approving(sha256(text)) });
    expect(await build()).toMatchObject({ exit: 0, codes: [] });
    expect(folder.read(folder.texts()[0])).toBe(text);
  });

  test.each(['ISC', 'MIT AND GPL-3.0-only'])('as %s does not bear out MIT', async (id) => {
    expect((await citing({ LICENSE: text }, {}, approving(sha256(text), id)).build()).codes).toEqual([
      'license-mismatch',
    ]);
  });

  test('is reported once it no longer applies', async () => {
    const { findings } = await citing({ LICENSE: MIT }, {}, approving(sha256(text))).build();
    expect(findings).toMatchObject([{ code: 'unused-setting', severity: 'warning', file: 'datasheet.yaml', line: 3 }]);
  });
});

test.each([
  [GPL_HEADER, 'GPL-3.0'],
  ['/* SPDX-License-Identifier: MPL-2.0 */\nint x;', 'MPL-2.0'],
  [APACHE_HEADER, 'Apache-2.0'],
  [licenseText('BSD-3-Clause'), 'BSD'],
  ['# SPDX-License-Identifier: MIT OR GPL-2.0-only\n', undefined],
  [MIT, undefined],
  ['"""Reads the GNU General Public License from disk."""', undefined],
])("a record's own source, case %#", async (source_before, found) => {
  const report = await dataset([record(1, { source_before })]).json('build');
  const warning = {
    code: 'license-header',
    severity: 'warning',
    line: 1,
    message: expect.stringMatching(`"r1" claims MIT.* ${found}\\.`),
  };
  expect(report).toMatchObject({ exit: 0, findings: found ? [warning] : [] });
});
