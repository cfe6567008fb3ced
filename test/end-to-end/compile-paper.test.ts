import { execa } from 'execa';
import { beforeAll, describe, expect, test } from 'vitest';
import { dataset, Folder, record } from '../support/folder.ts';

// These need pdflatex and poppler, so `npm run test:latex` runs them and `npm test` does not.

const ENGINE = process.env.LATEX_ENGINE ?? 'pdflatex';
const tex = String.raw;
const FONTS = ENGINE === 'pdflatex' ? tex`\usepackage[T1]{fontenc}\usepackage{lmodern}` : '';

async function figuresFor(records, config = '', files = {}) {
  const folder = dataset(records, `outputs: { latex: true, datasheet: false, attribution: false }\n${config}`, files);
  await folder.ok('build');
  return folder.read('figures.tex');
}

/** Compiles a paper. `text` is the PDF's, with each run of spaces made one, or undefined if no PDF was made. */
async function compile(figures, body, { preamble = FONTS, runs = 1 } = {}) {
  const folder = new Folder({
    'figures.tex': figures,
    'paper.tex': [
      tex`\documentclass{article}`,
      preamble,
      tex`\input{figures}\begin{document}`,
      body,
      tex`\end{document}`,
    ].join('\n'),
  });
  const options = { cwd: folder.root, reject: false, env: { max_print_line: '1000' } };
  const runTex = () => execa(ENGINE, ['-interaction=nonstopmode', 'paper.tex'], options);
  for (let run = 1; run < runs; run++) await runTex();
  const result = await runTex();
  if (result.code === 'ENOENT')
    throw new Error(
      `There is no ${ENGINE}. On Debian, install texlive-latex-base, texlive-latex-recommended, lmodern and poppler-utils.`,
    );
  const read = async (...args) => (await execa('pdftotext', [...args, 'paper.pdf', '-'], { cwd: folder.root })).stdout;
  const text = folder.has('paper.pdf') ? (await read('-layout')).replace(/ +/g, ' ') : undefined;
  return { folder, exit: result.exitCode, errors: result.stdout.match(/^!.*/gm) ?? [], log: result.stdout, text };
}

/** Compiles each piece of TeX as a paragraph, and gives what each printed. */
async function printed(figures, pieces, options) {
  const { errors, text } = await compile(
    figures,
    pieces.map((piece) => `\\noindent is ${piece} end\n`).join('\n'),
    options,
  );
  expect(errors).toEqual([]);
  return Array.from(text.matchAll(/is (.*) end/g), ([, value]) => value);
}

describe('a paper', () => {
  let figures = '';
  beforeAll(async () => {
    const records = Array.from({ length: 1200 }, (_, index) =>
      record(index, {
        license: index === 0 ? 'ISC' : index <= 342 ? 'Apache-2.0' : 'MIT',
        repo: index % 4 === 0 ? 'acme/my_lib.js' : 'acme/my_lib',
        language: index % 3 === 0 ? 'C#' : 'C++',
        split: index < 200 ? 'test' : 'train',
        committed_at: `${index < 300 ? 2024 : 2020}-03-14T10:00:00Z`,
        length: index % 4,
      }),
    );
    const folder = dataset(
      [],
      `dataset: { name: R&D_bugs, version: '1.0' }
corpus: { train: train.jsonl, test: test.jsonl }
outputs: { latex: true }
sets: { hard: { corpus: hard.jsonl, subset: true } }
custom:
  size: { stats: record.length }
  kinds: { distinct: record.split == 'x' }
  ratio: { value: projects / 16 }
  debt: { value: 0 - records }
  byTongue: { by: role.language, custom: { byPart: { by: record.split } } }`,
      { 'hard.jsonl': records.slice(0, 7), 'test.jsonl': records.slice(0, 200), 'train.jsonl': records.slice(200) },
    );
    await folder.ok('build');
    await folder.ok('release', 'v1.0');
    await folder.ok('build');
    figures = folder.read('figures.tex');
  });

  test('reaches every kind of figure', async () => {
    const expected = {
      '\\dsnumber{records}': '1,200',
      '\\dsnumber[2]{ records }': '1,200.00',
      '\\dsnumber{byLicense.MIT}': '857',
      '\\dsnumber{concentration.gini} \\dsnumber{custom.size.mean} \\dsnumber[0]{custom.size.mean}': '0.25 1.5 2',
      '\\dsnumber{byLicense.length}': '3',
      '\\dspercent{byLicense.Apache-2.0}': '29%',
      '\\dspercent[1]{byLicense.[Apache-2.0].share}': '28.5%',
      '\\dsnumber[3]{byLicense.Apache-2.0.share}': '0.285',
      '\\dspercent{byLicense.ISC}': '<1%',
      '\\dsnumber{byProject.acme/my_lib}': '900',
      '\\dsnumber{byProject.acme/my\\_lib.js.records}': '300',
      '\\dsnumber{byLanguage.C\\#} \\dsnumber{byLanguage.C#} \\dsnumber{byLanguage.C++}': '400 400 800',
      '\\dsnumber{snapshot} \\dsnumber{dates.first}': '2024-03-14 2020-03-14',
      '\\dsnumber{windows.thisYear.from} \\dsnumber{byYear.2020.value}': '2024 2020',
      '\\dsnumber{dataset.name} \\dsnumber{dataset.version}': 'R&D_bugs 1.0',
      '\\dsnumber{splits.test} \\dsnumber{sets.hard.records}': '200 7',
      '\\dsnumber{releases.v1.0.byLicense.Apache-2.0} \\dsnumber{releases.[v1.0].windows.older.to}': '342 2021',
      '\\dsnumber[1]{custom.size.mean} \\dspercent[1]{custom.ratio} \\dsnumber{custom.debt}': '1.5 12.5% −1,200',
      '\\dsnumber{custom.byTongue.C++.byPart.test}': '133',
      '\\dsnumber{fields.length} \\dsnumber{fields.[length]} \\dsnumber{fields.length.types}': '7 1,200 number',
    };
    expect(await printed(figures, Object.keys(expected))).toEqual(Object.values(expected));
  });

  test('has figures in its title, abstract, headings, bookmarks, mathematics and captions', async () => {
    const { errors, log, text, folder } = await compile(
      figures,
      tex`\title{\dsnumber{dataset.name}}\author{}\date{}\maketitle
        \begin{abstract}We give \dsnumber{records} records.\end{abstract}
        \tableofcontents\listoftables
        \section{\dsnumber{dataset.name}: \dspercent{byLicense.ISC} of \dsnumber{records}}
        \MakeUppercase{in \dsnumber{byLanguage.C\#} records}, $n=\dsnumber{records}$, $\dsnumber{snapshot}$.
        \begin{table}[h]\caption{\dspercent[1]{byLicense.MIT} are MIT}\dstable[1]{byLicense}\end{table}

        \dstable{windows}\par\dstable{custom.byTongue}\par
        \begin{tabular}{ll}\dsnumber{records} & \dstable{byYear}\end{tabular}`,
      { preamble: tex`${FONTS}\usepackage{hyperref}`, runs: 2 },
    );
    expect(errors).toEqual([]);
    expect(log).not.toMatch(/Token not allowed|invalid in math/);
    expect(text.split('R&D_bugs: <1% of 1,200')).toHaveLength(3);
    expect(text.split('71.4% are MIT')).toHaveLength(3);
    for (const line of [
      'We give 1,200 records.',
      'IN 400 RECORDS, n = 1,200, 2024-03-14.',
      'License Records Share',
      'Apache-2.0 342 28.5%',
      'In 2023 or later 300 25%',
      'Before 2022 900 75%',
      'Tongue Records Share test train',
      'C# 400 33% 67 333',
      '2020 900 75%',
    ])
      expect(text).toContain(line);
    const outline = await execa('pdftohtml', ['-xml', '-stdout', '-i', 'paper.pdf'], { cwd: folder.root });
    expect(outline.stdout).toContain('>R&amp;D_bugs: &lt;1% of 1,200</item>');
  });

  test.each([
    [tex`\dsnumber{recrods}`, "'recrods' is misspelt"],
    [tex`\dsnumber{byLicense.GPL-3.0}`, "'byLicense.GPL-3.0' is misspelt, or is not in this corpus"],
    [tex`\dsnumber{byLicense.[MIT.records]}`, 'is misspelt'],
    [tex`\dsnumber{byLicense.[MIT}`, 'is misspelt'],
    [tex`\dsnumber{}`, 'is misspelt'],
    [tex`\section{\dsnumber{recrods}}`, "'recrods' is misspelt"],
    [tex`\dsnumber{byGranularity}`, 'has no value'],
    [tex`\dstable{byGranularity}`, 'has no value'],
    [tex`\dsnumber{byLicense}`, 'is rows'],
    [tex`\dsnumber{dates}`, 'is several figures'],
    [tex`\dspercent{byLicense.ISC.records}`, 'is not a share'],
    [tex`\dspercent{custom.kinds}`, 'is not a share'],
    [tex`\dspercent{custom.size.mean}`, 'is not a share'],
    [tex`\dspercent[4]{byLicense.MIT}`, 'takes 0, 1, 2 or 3 digits'],
    [tex`\dstable{records}`, 'is not a table'],
  ])('is not made with %s', async (body, message) => {
    const { exit, errors, text } = await compile(figures, `Text. ${body}`);
    expect([exit, text]).toEqual([1, undefined]);
    expect(errors[0]).toContain(message);
  });

  test("fails with a misspelt name in the PDF's metadata", async () => {
    const body = tex`\pdfstringdef\name{\dsnumber{recrods}} Text.`;
    const { exit, log } = await compile(figures, body, { preamble: tex`\usepackage{hyperref}` });
    expect([exit, log]).toEqual([1, expect.stringContaining("'recrods'")]);
  });
});

describe('values from the corpus', () => {
  /** Each value, the name that an author types for it, and what is printed if that is not the value. */
  const VALUES = [
    ['50% #1', tex`50\% \#1`],
    [tex`\input{x}`, tex`\\input\{x\}`],
    ['}{', tex`\}\{`],
    ['a~b^c', 'a~b^c'],
    ['$x$ & y_z', tex`$x$ \& y_z`],
    ['^^5cbye', tex`\^\^5cbye`],
    ['[1cm]', tex`\[1cm\]`],
    ['*star', '*star'],
    ['<<a|b>>', '<<a|b>>'],
    ['a--b---c,,d', 'a--b---c,,d'],
    ['"a" !`b', '"a" !`b'],
    ['a;b:c!d?', 'a;b:c!d?'],
    ['a', 'a'],
    ['a.records', '[a.records]'],
    ['a].[records', tex`[a\].\[records]`],
    ['two words', 'two words'],
    ['two\n\nwords', tex`two\<000A>\<000A>words`, 'two words'],
    ['nul\0\u007F', tex`nul\<0000>\<007F>`, 'nul??'],
    ['café', 'café'],
    ['中😀', '中😀', '[U+4E2D][U+1F600]'],
  ];
  let figures = '';
  beforeAll(async () => {
    // Each value has a different number of records, so a name that finds another's row prints the wrong number.
    const records = VALUES.flatMap(([tag], index) => Array.from({ length: index + 1 }, () => ({ tag })));
    const tagged = records.map((more, index) => record(index, more));
    figures = await figuresFor(tagged, 'custom: { tags: { by: record.tag } }');
  });
  const pieces = VALUES.map(([, name]) => tex`\dsnumber{custom.tags.${name}.value} \dsnumber{custom.tags.${name}}`);
  const expected = VALUES.map(([value, , shown = value], index) => `${shown} ${index + 1}`);

  test('are found and printed as they are', async () => {
    expect(await printed(figures, pieces)).toEqual(expected);
  });

  test('are found and printed when characters are active, as babel makes them', async () => {
    const active = [...'";:!?<>'].map((sign) => tex`\catcode${sign.charCodeAt(0)}=13 `).join('');
    expect(await printed(figures, pieces, { preamble: tex`${FONTS}\AtBeginDocument{${active}}` })).toEqual(expected);
  });

  test('are printed as they are in a table', async () => {
    const { errors, text } = await compile(figures, tex`\dstable{custom.tags}`);
    expect(errors).toEqual([]);
    for (const line of expected) expect(text).toContain(`${line} `);
  });

  test("compile in headings and mathematics, with LaTeX's default fonts", async () => {
    const body = pieces.map((piece) => tex`\section{${piece}} $${piece}$`).join('\n');
    const options = { preamble: tex`\usepackage{hyperref}`, runs: 2 };
    const { exit, errors, log } = await compile(figures, tex`\tableofcontents ${body} \dstable{custom.tags}`, options);
    expect([exit, errors]).toEqual([0, []]);
    expect(log).not.toMatch(/Token not allowed|invalid in math/);
  });
});

test.runIf(ENGINE === 'pdflatex')('a letter that the font encoding lacks is printed as its code', async () => {
  const figures = await figuresFor([record(1)], 'dataset: { name: aþb }');
  expect(await printed(figures, [tex`\dsnumber{dataset.name}`], { preamble: '' })).toEqual(['a[U+00FE]b']);
  expect(await printed(figures, [tex`\dsnumber{dataset.name}`])).toEqual(['aþb']);
});

describe('a corpus of many projects', () => {
  const name = (index) => `organisation-${String(index).padStart(5, '0')}/some-project`;
  const projects = (length) => figuresFor(Array.from({ length }, (_, index) => record(index, { repo: name(index) })));

  test('has every one of 3,000', async () => {
    expect(await printed(await projects(3000), [tex`\dsnumber{byProject.${name(2999)}}`])).toEqual(['1']);
  });

  test('has the first of 50,000, and says why it lacks the last', async () => {
    const figures = await projects(50_000);
    const body = tex`\dsnumber{byProject.length} projects, \dspercent[3]{byProject.${name(0)}}\par\dstable{byProject}`;
    expect((await compile(figures, body)).text).toMatch(/50,000 projects, 0\.002%.*and 49,980 more/s);
    const { errors } = await compile(figures, tex`\dsnumber{byProject.${name(49_999)}}`);
    expect(errors[0]).toContain('Only the first 5,000 rows');
  });
});
