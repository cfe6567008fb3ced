import { expect, test } from 'vitest';
import { parseConfig } from '../../../src/dataset/config/config.ts';
import { sha256 } from '../../../src/dataset/text/digest.ts';
import { judge } from '../../../src/datasheet/licenses/judge.ts';
import { readPolicy } from '../../../src/datasheet/licenses/policy.ts';
import { LicenseReader } from '../../../src/datasheet/licenses/text/reader.ts';
import { citing, licenseText, MIT } from '../../support/upstream.ts';

const reader = await LicenseReader.load();
const NO_TRAINING = 'You may not use this software to train AI.';

/** The terms that a NOTICE adds to the MIT licence beside it, with a claim and without. */
function termsIn(notice) {
  const texts = [
    { kind: 'license', path: 'LICENSE', bytes: Buffer.from(MIT), sha256: sha256(MIT) },
    { kind: 'notice', path: 'NOTICE', bytes: Buffer.from(notice), sha256: sha256(notice) },
  ];
  const policy = readPolicy(parseConfig(''));
  return ['MIT', undefined].map((claim) => judge(claim, texts, policy, reader).modified.flatMap(({ terms }) => terms));
}

test.each([
  NO_TRAINING,
  'For research purposes only.',
  'Commercial use is prohibited.',
  'Not for resale.',
  '禁止用于AI训练。',
  'Commercial use requires a paid licence.',
  'This software is proprietary and confidential.',
  'Nur für nichtkommerzielle Zwecke.',
])('%j in a NOTICE adds terms, even beside a quoted licence', (clause) => {
  const bundled = `This product bundles Gadget:\n\n${licenseText('BSD-3-Clause')}`;
  for (const notice of [`Widget\n\n${clause}\n`, `${clause}\n\n${bundled}`, `${bundled}\n\n${clause}`])
    expect(termsIn(notice)).toEqual([[clause], [clause]]);
});

test.each([
  ['free prose', 'Widget\nThis product includes software that Ada Example wrote for internal tools. It needs no key.'],
  ['a disclaimer', 'These notices are provided for informational purposes only.'],
  ['a grant', 'Gadget may be used for non-commercial or commercial purposes.'],
  ['a warning', 'Your country may restrict the import or use of encryption software.'],
  [
    'a header',
    'Licensed under the Apache License, Version 2.0; you may not use this file except in compliance with it.',
  ],
  ...['Apache-2.0', 'BSD-3-Clause', 'GPL-2.0-only', 'X11'].map((id) => [
    id,
    `It bundles Gadget:\n\n${licenseText(id)}`,
  ]),
])('%s in a NOTICE adds none', (_, notice) => {
  expect(termsIn(notice)).toEqual([[], []]);
});

test('a build quotes the words, and passes once the NOTICE is approved', async () => {
  const { folder, build } = citing({ LICENSE: MIT, NOTICE: NO_TRAINING });
  expect((await build()).findings).toMatchObject([
    { code: 'license-modified', message: expect.stringContaining('NOTICE limits the use of the code: "You may not') },
  ]);
  folder.write({ 'datasheet.yaml': `licenses: { approved: { ${sha256(NO_TRAINING)}: MIT } }` });
  expect((await build()).findings).toEqual([]);
});
