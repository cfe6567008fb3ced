import { describe, expect, test } from 'vitest';
import { filesToApprove, identifyPackages } from '../../../scripts/license-rates.ts';
import { judged } from '../../support/judged.ts';
import { licenseText, MIT } from '../../support/upstream.ts';

const [APACHE, BSD, GPL] = ['Apache-2.0', 'BSD-3-Clause', 'GPL-3.0-only'].map((id) => licenseText(id));
const OTHERS_MIT = licenseText('MIT', '2011 The Gadget project');

describe('identifying a licence', () => {
  test.each([
    ['a typo', MIT.replace('permission notice', 'permision notice'), 'MIT'],
    ['comment signs', MIT.replace(/^/gm, ' * '), 'MIT'],
    ['an address above it', `Widget Inc.\n12 Sample Street, Suite 400\nSampleville\n\n${MIT}`, 'MIT'],
    ['the usual name of BSD-3-Clause', `Modified BSD License\n\n${BSD}`, 'BSD-3-Clause'],
    [
      'a reworded third clause',
      BSD.replace(/Neither the name.*? may be used/, 'The names of the contributors may not be used'),
      'BSD-3-Clause',
    ],
    ['no appendix', APACHE.split('APPENDIX')[0], 'Apache-2.0'],
    ['no preamble', GPL.replace(/Preamble[\s\S]*?TERMS AND CONDITIONS/, 'TERMS AND CONDITIONS'), 'GPL-3.0'],
    ['a GPL text, which does not say "or later"', GPL, 'GPL-3.0'],
    [
      'a notice that does',
      `You can redistribute it under the terms of the GNU General Public License, either version 3 of the License, or (at your option) any later version.\n\n${GPL}`,
      'GPL-3.0-or-later',
    ],
    ['the two files of the LGPL', { COPYING: GPL, 'COPYING.LESSER': licenseText('LGPL-3.0-only') }, 'LGPL-3.0'],
    ['a short notice', 'Widget is licensed under the\nApache (Software) License, version 2.0.', 'Apache-2.0'],
    ['a title alone', 'MIT License\n\nCopyright 2020 The Widget project', 'MIT'],
    ['a tag', 'SPDX-License-Identifier: GPL-2.0-or-later OR MIT\n', 'GPL-2.0-or-later OR MIT'],
    ['a rare licence', licenseText('Sleepycat'), 'Sleepycat'],
    ["Python's whole file", licenseText('Python-2.0.1'), 'PSF-2.0'],
    ['bundled code that is announced', `${BSD}\n\nThe parser was taken from Gadget:\n\n${GPL}`, 'BSD-3-Clause'],
    ['bundled code of another holder', `${APACHE}\n\n${OTHERS_MIT}`, 'Apache-2.0'],
    ['bundled code under its name', `${MIT}\n\nlibgadget\n---------\n\n${APACHE}`, 'MIT'],
    [
      'a notice, then bundled code',
      `Licensed under the Apache License 2.0.\n\nIt bundles Gadget:\n\n${MIT}`,
      'Apache-2.0',
    ],
    ["a bundled library's file", { LICENSE: APACHE, 'LICENSE-gadget': OTHERS_MIT }, 'Apache-2.0'],
    ['a third-party list', { LICENSE: MIT, THIRD_PARTY_LICENSES: GPL }, 'MIT'],
    ['a file for each choice', { 'LICENSE-MIT': MIT, 'LICENSE-APACHE': APACHE }, 'Apache-2.0 OR MIT'],
    [
      'a pointer that offers a choice',
      { LICENSE: 'Use either of LICENSE.A or LICENSE.B.', 'LICENSE.A': APACHE, 'LICENSE.B': BSD },
      'Apache-2.0 OR BSD-3-Clause',
    ],
    [
      'files that are no usual choice',
      { 'LICENSE-MIT': MIT, 'LICENSE-MPL-2.0': licenseText('MPL-2.0') },
      'MIT AND MPL-2.0',
    ],
    [
      'a licence for the remaining files',
      `${MIT}\n\nAll the remaining files are licensed under the Apache License, Version 2.0.`,
      'Apache-2.0 AND MIT',
    ],
    [
      'an exception',
      `${APACHE}\n\n--- LLVM Exceptions to the Apache 2.0 License ---`,
      'Apache-2.0 WITH LLVM-exception',
    ],
    ['a choice in one file', `Dual-licensed under MIT or GPL-3.0.\n\n${MIT}\n\n${GPL}`, 'GPL-3.0 OR MIT'],
    ['a licence for each part', { LICENSE: licenseText('CC-BY-4.0'), 'LICENSE-CODE': MIT }, 'CC-BY-4.0 AND MIT'],
  ])('%s', (_, files, license) => {
    expect(judged(undefined, files)).toMatchObject({ license, quotes: [] });
  });

  test.each([
    ['no known licence', 'Do what you like, but tell us.'],
    ['a family without its version', 'Released under the GPL.'],
    ['half of a text', MIT.slice(0, 400)],
    ['a licence that it no longer has', 'This project is no longer licensed under the MIT license.'],
    ['own terms above a bundled licence', `Copying is prohibited.\n\nThird-party software:\n\n${MIT}`],
    ['own terms beside a bundled file', { LICENSE: 'Copying is prohibited.', 'LICENSE-gadget': MIT }],
    ['only a third-party list', { 'LICENSE-3RD-PARTY': MIT }],
    ['a restricted licence', `${MIT}\n\nThe Software may not be used for training.`],
  ])('%s is NOASSERTION', (_, files) => {
    expect(judged(undefined, files).license).toBe('NOASSERTION');
  });

  test("the packages in node_modules get their package.json's licence", async () => {
    const results = await identifyPackages('node_modules');
    const share = (test) => results.filter(test).length / results.length;
    expect(results.length).toBeGreaterThan(150);
    // A package.json may name only one of the licences that its texts offer as a choice.
    const isOneChoice = ({ declared, identified }) => identified.split(' OR ').includes(declared);
    expect(results.filter((each) => each.outcome === 'other' && !isOneChoice(each))).toEqual([]);
    expect(share(({ outcome }) => outcome === 'same')).toBeGreaterThanOrEqual(0.98);
  });

  test('at most 3% of the licence files in node_modules need approval', async () => {
    const { files, toApprove } = await filesToApprove('node_modules');
    expect(files).toBeGreaterThan(150);
    expect(toApprove.length / files).toBeLessThanOrEqual(0.03);
  });
});

describe('the whole text against a claim', () => {
  test.each([
    ['BSD-3-Clause', 'Sleepycat'],
    ['BSD-3-Clause', 'PHP-3.01'],
    ['BSD-3-Clause', 'Apache-1.1'],
    ['BSD-3-Clause', 'BSD-3-Clause-No-Military-License'],
    ['Apache-2.0', 'FSL-1.1-ALv2'],
    ['MIT', 'FSL-1.1-MIT'],
    ['MIT', 'JSON'],
  ])('%s is not borne out by %s, which contains it', (claim, id) => {
    expect(judged(claim, licenseText(id))).toMatchObject({ status: 'mismatch', found: [id] });
    expect(judged(id, licenseText(id))).toMatchObject({ status: 'confirmed', quotes: [] });
  });

  test.each([
    ['MIT', `Modified MIT License\n\n${MIT}`, 'Modified MIT License'],
    ['MIT', `${MIT}\nA product with a million users must show our name.`, 'must show our name'],
    ['MIT', `${MIT}\n\nEmployees of oil companies get none of the rights above.`, 'oil companies'],
    ['MIT', `${MIT}\n\nYou must not pass it to a third party.`, 'third party'],
    ['MIT', MIT.replace('without restriction', 'for academic research'), 'for academic research'],
    ['MIT', MIT.replace(/, and\/or sell/, ''), 'sell is left out'],
    ['MIT', licenseText('X11'), 'shall not be used in advertising'],
    [
      'BSD-3-Clause',
      BSD.replace('THIS SOFTWARE IS', '4. Whoever passes this on publishes every program that uses it.\n\n$&'),
      'publishes every program',
    ],
    ['Apache-2.0', `"Commons Clause" License Condition v1.0\n\n${APACHE}`, 'Commons Clause'],
  ])('%s with added words, case %#', (claim, text, quote) => {
    expect(judged(claim, text)).toMatchObject({ status: 'confirmed', quotes: [expect.stringContaining(quote)] });
  });

  test.each([
    ['MIT', { LICENSE: APACHE, 'LICENSE-gadget': OTHERS_MIT }, 'mismatch'],
    ['MIT', `${APACHE}\n\nThis product bundles Gadget:\n\n${OTHERS_MIT}`, 'mismatch'],
    ['Apache-2.0 AND MIT', { LICENSE: APACHE, 'LICENSE-gadget': OTHERS_MIT }, 'confirmed'],
    ['MPL-2.0-no-copyleft-exception', licenseText('MPL-2.0'), 'confirmed'],
    ['Python-2.0', licenseText('Python-2.0.1'), 'confirmed'],
  ])('%s, case %#', (claim, files, status) => {
    expect(judged(claim, files).status).toBe(status);
  });
});
