import { describe, expect, test } from 'vitest';
import { copyrightLines } from '../../../src/datasheet/licenses/copyright.ts';
import { judged } from '../../support/judged.ts';
import { licenseText, MIT } from '../../support/upstream.ts';

const [APACHE, BSD, ISC] = ['Apache-2.0', 'BSD-3-Clause', 'ISC'].map((id) => licenseText(id));
const OTHERS_BSD = licenseText('BSD-2-Clause', '2011 The Gadget project');

const CLAUSES = [
  'No AI training.',
  'You may not redistribute this software.',
  'Research only',
  'NOT FOR RESALE',
  'Evaluation Copy',
  'Noncommercial.',
  'Hobbyists welcome, companies pay.',
  'Void in Ohio.',
  'Ends in 2027.',
  'Free for individuals.',
  'Ask first.',
  'Teaching Purposes',
  'Keep Out',
  'Licensed to Acme Corp.',
  'This license applies to the documentation.',
  'Please keep it away from language models.',
  'Third parties get it as a loan.',
  'Works derived from this software belong to us.',
  'Subject to the terms at https://example.com/terms',
  'You may not use this file.',
  'Keine kommerzielle Nutzung.',
  'Weitergabe Verboten',
  'Usage privé uniquement.',
  'Prohibida su venta',
  'Vietato rivendere.',
  'Myynti kielletty.',
  'Hairuhusiwi kuuza.',
  'Только для личного пользования.',
  '禁止商用',
  '商用利用不可。',
  '상업적 이용 금지',
  'للاستخدام الشخصي فقط',
  'बेचना मना है',
  'ห้ามขาย',
  '🚫🤖',
];

const POSITIONS = {
  'before the text': (clause) => `${clause}\n\n${MIT}`,
  'after the text': (clause) => `${MIT}\n\n${clause}\n`,
  'on the last line': (clause) => `${MIT.trimEnd()} ${clause}`,
  'between paragraphs': (clause) => MIT.replace('THE SOFTWARE IS', `${clause}\n\n$&`),
  'inside a sentence': (clause) => MIT.replace('free of charge,', `$& ${clause}`),
  'before the first words': (clause) => MIT.replace('Permission is', `${clause} $&`),
  'on the copyright line': (clause) => MIT.replace('project', `$&. ${clause}`),
  'after a comma on the copyright line': (clause) => MIT.replace('project', `$&, ${clause}`),
  'under the copyright line': (clause) => MIT.replace('project', `$&\n${clause}`),
  'in a paragraph under the copyright line': (clause) => MIT.replace('project', `$&\n\n${clause}`),
  'in the title': (clause) => `MIT License (${clause})\n\n${MIT}`,
  'in a comment': (clause) => `${MIT}\n<!-- ${clause} -->`,
  'before bundled code': (clause) => `${MIT}\n\n${clause}\n\nThis product bundles Gadget:\n\n${OTHERS_BSD}`,
  'after bundled code': (clause) => `${MIT}\n\nThis product bundles Gadget:\n\n${OTHERS_BSD}\n\n${clause}`,
  'in a file of its own': (clause) => ({ LICENSE: MIT, 'LICENSE-ADDENDUM': clause }),
};

const passes = (claim, files) => {
  const { status, quotes } = judged(claim, files);
  return (status === 'confirmed' || status === 'identified') && quotes.length === 0;
};

describe('a short clause never passes', () => {
  test.each(Object.entries(POSITIONS))('%s', (_, place) => {
    expect(CLAUSES.filter((clause) => passes('MIT', place(clause)) || passes(undefined, place(clause)))).toEqual([]);
  });

  test.each([
    ['Apache-2.0', (clause) => APACHE.replace('END OF TERMS AND CONDITIONS', `$&\n\n${clause}`)],
    ['Apache-2.0', (clause) => APACHE.replace('[yyyy] [name of copyright owner]', `2020 Ada Example. ${clause}`)],
    ['Apache-2.0', (clause) => `Licensed under the Apache License, Version 2.0.\n${clause}`],
    ['BSD-3-Clause', (clause) => BSD.replace('THIS SOFTWARE IS', `4. ${clause}\n\n$&`)],
    ['BSD-3-Clause', (clause) => BSD.replace('the copyright holder', `Acme (${clause})`)],
    ['PSF-2.0', (clause) => `${licenseText('Python-2.0.1')}\n\n${clause}`],
    ['PSF-2.0', (clause) => `${clause}\n\n${licenseText('Python-2.0.1')}`],
  ])('in %s, case %#', (claim, place) => {
    expect(CLAUSES.filter((clause) => passes(claim, place(clause)))).toEqual([]);
  });
});

test.each([
  ['MIT', MIT.replace('sublicense, ', ''), 'sublicense is left out'],
  ['MIT', MIT.replace('free of charge, ', ''), 'free charge is left out'],
  ['MIT', MIT.replace('to use, copy', 'to copy'), 'use is left out'],
  ['ISC', ISC.replace('to use, copy', 'to copy'), 'use is left out'],
  ['ISC', ISC.replace('with or without fee', 'without fee'), 'with is left out'],
  ['BSD-3-Clause', BSD.replace('with or without', 'without'), 'with is left out'],
  ['MIT', MIT.replace('is hereby', 'is not hereby'), 'not'],
  ['MIT', MIT.replace('any person', 'any student'), 'student'],
  ['Apache-2.0', APACHE.replace('irrevocable', 'revocable'), 'revocable'],
  ['MIT', `Ethical MIT License\n\n${MIT}`, 'Ethical'],
  ['MIT', `${MIT}\nThe terms above and the terms at:\n\nhttps://example.com/more`, 'terms at'],
  ['MIT', `${MIT}\n\nhttps://example.org/no-ai-training`, 'no-ai-training'],
  ['MIT', `${MIT}\n\n<https://example.org/terms/students>`, 'students'],
  ['MIT', MIT.replace('project', '$& (https://example.org/non_commercial)'), 'non_commercial'],
  ['MIT', MIT.replace('THE SOFTWARE IS', 'https://example.org/not-for-resale\n\n$&'), 'not-for-resale'],
  ['MIT', `MIT-NC\n\n${MIT}`, 'MIT-NC'],
  ['MIT', `${MIT}\n<p no resale>`, 'no resale'],
  ['MIT', `${MIT}\n${'-'.repeat(6000)} No resale.`, 'No resale'],
  ['MIT', `${MIT}\nhttps://example.com/禁止商用`, '禁止商用'],
  ['MIT', Buffer.concat([Buffer.from(`${MIT}\n`), Buffer.from('bdfbd6b9c9ccd3c3', 'hex')]), '\uFFFD'],
  ['MIT', `${MIT}\n\nThis software is licensed under the GPL.`, 'GPL'],
  ['MIT', `${MIT}\n\n${licenseText('PolyForm-Noncommercial-1.0.0')}`, 'PolyForm-Noncommercial-1.0.0 applies too'],
  ['MIT', `${MIT}\n\nIt bundles Gadget. No AI training.\n\n${OTHERS_BSD}`, 'No AI training'],
])('a change to %s is quoted, case %#', (claim, text, quote) => {
  expect(judged(claim, { LICENSE: text }).quotes).toContainEqual(expect.stringContaining(quote));
});

test.each([
  'The MIT License (MIT)',
  'Widget License',
  'widget',
  'Copyright (c) 2015 Ada Example (https://example.org/no-case)',
  'Widget is released under the MIT license:',
  '(c) Ada Example, Some University, 2015\n-----------\nThe MIT License',
  'Copyright (c) 2015-present Ada Example <ada@example.com> (https://example.com) and other contributors',
  'Copyright 2015 Ada van der Example, Example & Sample Co., Ltd. All rights reserved.',
  'Copyright (c) 2015\n  Ada Example\n  Bo Sample',
  'Copyright (c) 2015 the widget authors (see the AUTHORS file)',
  'Copyright (c) 2009 by the Widget Team, see AUTHORS for more details.',
  'Copyright (c) 2019 The Regents of Some University, through Example National Laboratory',
  '(c) Ada Example, Some University, 2015\n==========\nThe Widget Library',
  '(c) Ada Example, Some University, 2015\n\n==========\n\nWidget',
  'Copyright (c) 2018-present, Wen (Ada) You',
  'Copyright (c) 2015 张三',
  'Copyright (c) 2015 Иван Иванов',
  'SPDX-FileCopyrightText: 2015 Ada Example\nSPDX-License-Identifier: MIT',
  'This copy of Widget is under the MIT license.\n\nThe terms are at:\n\nhttps://opensource.org/licenses/MIT',
  'Copyright widgetco, Inc.\nRust port Copyright Bo Sample',
  'Written by Ada Example. Based on gadget by Bo Sample.',
])('%j above a text is harmless', (heading) => {
  expect(judged('MIT', `${heading}\n\n${MIT}`)).toMatchObject({ status: 'confirmed', quotes: [] });
});

test.each([
  '(c) Ada Example, Some University, 2015',
  '(C) Ada Example',
  '(c) ada, 2015',
  'Widget (c) Ada Example 2015',
  'Portions (c) Example Labs',
  'Ⓒ 2015 Ada Example',
  'Copr. 2015 Ada Example',
  'Copyright, Ada Example, 2015',
  'Copyright — Ada Example',
  'copyright Ada Example',
  'SPDX-FileCopyrightText: 2015 Ada Example',
  '版权所有 2015 张三',
])('the holder in %j is credited', (line) => {
  const text = `${line}\n==========\nThe MIT License\n\n${MIT.replace(/.*/, '')}`;
  expect(copyrightLines(Buffer.from(text))).toEqual([line]);
  expect(judged('MIT', text).quotes).toEqual([]);
});

test.each(['Apache-2.0', 'MPL-2.0', 'Artistic-2.0', 'GPL-3.0-only', 'OFL-1.1'])('no clause of %s is a holder', (id) => {
  expect(copyrightLines(Buffer.from(licenseText(id)))).toEqual([]);
});

const heldBy = (holder) => MIT.replace(/.*/, `Copyright (c) 2020 ${holder}`);

test.each([
  '北京字节跳动科技有限公司',
  'Centre national de la recherche scientifique',
  'the machine learning group at TU Berlin',
  'Ada Example. Alle Rechte vorbehalten.',
  'No Starch Press',
  'No Starch Press, Inc. All rights reserved.',
  'Acme Training Ltd',
  'Commercial Tools GmbH',
  'Non-Profit Code Foundation',
  'Only Good Software',
  'Sam Must',
  'Sam Must <sam@example.org> and contributors',
])('%j is a holder, and no clause may follow it', (holder) => {
  expect(judged('MIT', heldBy(holder))).toMatchObject({ status: 'confirmed', quotes: [] });
  expect(CLAUSES.filter((clause) => passes('MIT', heldBy(`${holder}, ${clause}`)))).toEqual([]);
});

test("a holder with a limiting word may stand in a licence's terms too", () => {
  const text = licenseText('BSD-3-Clause', '2020 Acme Training Ltd').replace(
    'the copyright holder',
    'Acme Training Ltd',
  );
  expect(judged('BSD-3-Clause', text)).toMatchObject({ status: 'confirmed', quotes: [] });
});

test.each([
  'Acme No AI',
  'No AI Training Ltd',
  'Acme Non-Commercial',
  'Acme Research Only',
  'Only Academic Use',
  'Acme Confidential',
  'Acme Evaluation Copy',
  'Acme Weitergabe Verboten',
  'Acme Students Pay',
  'companies must pay the Acme team',
  'keep it away from any company',
  'Acme Inc companies owe us',
  '仅限某某公司',
])('%j is no holder', (phrase) => {
  expect(passes('MIT', heldBy(phrase))).toBe(false);
});

test("a URL in a licence's own text is no addition", () => {
  expect(passes('PolyForm-Noncommercial-1.0.0', licenseText('PolyForm-Noncommercial-1.0.0'))).toBe(true);
});
