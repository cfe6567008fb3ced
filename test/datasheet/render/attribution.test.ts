import { describe, expect, test } from 'vitest';
import { copyrightLines } from '../../../src/datasheet/licenses/copyright.ts';
import { joinYears } from '../../../src/datasheet/licenses/copyright-years.ts';
import { dataset, Folder, record } from '../../support/folder.ts';
import { citing, licenseText, Upstream } from '../../support/upstream.ts';

const LONG = `Copyright 2020 ${'The Widget Lab, '.repeat(30)}and The Last Lab`;

test.each([
  [
    ' * Copyright (C) 2019 The Lab <lab@widget-host.org>\n * The above copyright notice',
    ['Copyright (C) 2019 The Lab [email]'],
  ],
  ['Copyright 2001, 2002,\n  2003 The Lab\nAll rights reserved.', ['Copyright 2001, 2002, 2003 The Lab']],
  ['Copyright (c) 2014\nPermission is hereby granted', ['Copyright (c) 2014']],
  [
    '© The Lab\nCopyright The Widget Authors\n\nCopyright Holder means\nMIT 2013 (c) The Lab',
    ['© The Lab', 'Copyright The Widget Authors', 'MIT 2013 (c) The Lab'],
  ],
  ['Copyright labco, Inc.\nGo port Copyright The Lab', ['Copyright labco, Inc.', 'Go port Copyright The Lab']],
  ['Copyright 2020 The Institute for\nWidgets\n\nMore.', ['Copyright 2020 The Institute for Widgets']],
  ['Copyright (c) 2020:\n\n  The Lab\n  The Shop\n', ['Copyright (c) 2020: The Lab; The Shop']],
  ['Copyright holders:\n * The Lab\n * The Shop\n\nOur Copyright Policy', ['Copyright holders: The Lab; The Shop']],
  [Buffer.from('Copyright \xa9 2020 The Lab', 'latin1'), ['Copyright ? 2020 The Lab']],
  [LONG, [LONG]],
  [Buffer.from('Copyright 2020 Caf\xe9 Lab', 'latin1'), ['Copyright 2020 Caf? Lab']],
  ['Copyright (c) [year] [fullname]\n\nCopyright {yyyy} {name of copyright owner}', []],
  ['Copyright (c) <year> The Lab', ['Copyright (c) <year> The Lab']],
  ['Copyright (C) 2020 Free Software Foundation, Inc.', ['Copyright (C) 2020 Free Software Foundation, Inc.']],
  ['Copyright (C) 1989 Free Software Foundation, Inc., 51 Franklin\nStreet. Everyone is permitted to copy', []],
  ...['Apache-2.0', 'GPL-2.0-only', 'LGPL-3.0-only', 'GFDL-1.3-only', 'Artistic-2.0', 'WTFPL'].map((id) => [
    licenseText(id),
    [],
  ]),
])('copyright lines, case %#', (text, lines) => {
  expect(copyrightLines(Buffer.from(text))).toEqual(lines);
});

test.each([
  [['© 2010-2011 A', '© 2010-2013 A', '© 2015 A'], ['© 2010-2013, 2015 A']],
  [['Copyright (c) 2010 A.', 'Copyright 2011-12, A'], ['Copyright 2010-2012, A']],
  [['© 2010 A', '© 2011-present A', '© A'], ['© 2010-present A']],
  [['© 2001 A, 2005 B', '© 2002 A, 2007 B'], ['© 2001-2002 A, 2005, 2007 B']],
  [
    ['© 2010 A', '© 2011 B'],
    ['© 2010 A', '© 2011 B'],
  ],
])('joining years, case %#', (lines, joined) => {
  expect(joinYears(lines)).toEqual(joined);
});

test("each of a project's texts has the dates of its records", async () => {
  const upstream = new Upstream();
  const trees = ['2019 The Lab', '2019 The Lab', '2019-2021 The Lab'].map((holder) => ({
    LICENSE: licenseText('MIT', holder),
  }));
  const dates = ['2020-05-01', '2019-02-03', '2021-07-08'];
  const records = upstream.project('a/x', ...trees).map((each, index) => ({ ...each, date: dates[index] }));
  const folder = new Folder({ 'oracles.jsonl': records });
  await folder.ok(...upstream.flags);
  expect(folder.read('ATTRIBUTION.md')).toMatch(
    /\| Copyright \(c\) 2019-2021 The Lab \| \[.*?\) \(2019-02-03 to 2020-05-01\)<br>\[.*?\) \(2021-07-08\) \|/,
  );
});

describe("a project's holders", () => {
  const cellOf = async (tree, fields) => {
    const { folder, build } = citing(tree, fields);
    expect(await build()).toMatchObject({ exit: 0 });
    return {
      folder,
      lines: folder
        .read('ATTRIBUTION.md')
        .match(/^\| \[acme.*/m)[0]
        .split(' | ')[3]
        .split('<br>'),
    };
  };
  const bundled = [...'ABCDEFG']
    .map((name) => `This product bundles lib${name}.\n\n${licenseText('ISC', `1999 Lab ${name}`)}`)
    .join('\n\n');

  test('come before those of bundled code, and a long list links to its text', async () => {
    const { folder, lines } = await cellOf({ LICENSE: `${licenseText('MIT', '2020 Zed')}\n\n${bundled}` });
    expect(lines).toEqual([
      'Copyright (c) 2020 Zed',
      ...[...'ABCD'].map((name) => `Copyright (c) 1999 Lab ${name}`),
      `[and 3 more](${folder.texts()[0]})`,
    ]);
  });

  test("may be in NOTICE alone, while LICENSE has only bundled code's", async () => {
    const tree = { LICENSE: `${licenseText('Apache-2.0')}\n\n${bundled}`, NOTICE: 'Widget\nCopyright 2020 Zed\n' };
    expect((await cellOf(tree, { license: 'Apache-2.0' })).lines[0]).toBe('Copyright 2020 Zed');
  });

  test('are cut when one line has very many', async () => {
    const { folder, lines } = await cellOf({ LICENSE: licenseText('MIT', LONG.replace('Copyright ', '')) });
    expect(lines).toEqual([expect.stringMatching(/^Copyright.{250,300} …$/), `[in full](${folder.texts()[0]})`]);
  });
});

describe('an attribution that GitHub would not render', () => {
  const many = Array.from({ length: 4000 }, (_, id) => record(id, { repo: `owner-${id}/${'n'.repeat(60)}` }));

  test('is split into pages that have every project, and joined again when it shrinks', async () => {
    const folder = dataset(many, '', { 'attribution/notes.md': 'Mine.' });
    await folder.ok();
    const pages = ['attribution/page-1.md', 'attribution/page-2.md'];
    expect(folder.list('attribution')).toEqual(['attribution/notes.md', ...pages]);
    for (const page of pages) {
      expect(folder.bytes(page).length).toBeLessThanOrEqual(400_000);
      expect(folder.read('ATTRIBUTION.md')).toContain(`](${page})`);
    }
    expect(new Set(pages.flatMap((page) => folder.read(page).match(/^\| \[owner-\d+/gm))).size).toBe(many.length);

    await folder.ok('check');
    expect((await folder.replace(pages[1], 'MIT', 'ISC').json('check')).findings).toMatchObject([{ file: pages[1] }]);
    await folder.write({ 'oracles.jsonl': many.slice(0, 5) }).ok();
    expect(folder.list('attribution')).toEqual(['attribution/notes.md']);
  });

  test("leaves a user's file of a page's name alone", async () => {
    const folder = dataset(many, '', { 'attribution/page-1.md': 'Mine.' });
    expect(await folder.failure('build')).toMatchObject({ code: 'in-the-way', file: 'attribution/page-1.md' });
  });

  test('links to the texts from its pages', async () => {
    const upstream = new Upstream();
    const records = ['a/x', 'b/y'].flatMap((repo) =>
      upstream
        .project(repo, { LICENSE: licenseText('MIT') })
        .map((each) => ({ ...each, repo_url: `https://example.com/${repo}/${'x'.repeat(250_000)}` })),
    );
    const folder = new Folder({ 'oracles.jsonl': records, 'datasheet.yaml': 'roles: { url: repo_url }' });
    await folder.ok(...upstream.flags);
    expect(folder.read('attribution/page-2.md')).toContain(`](../${folder.texts()[1]})`);
  });
});
