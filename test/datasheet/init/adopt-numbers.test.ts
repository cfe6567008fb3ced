import { expect, test } from 'vitest';
import { Folder } from '../../support/folder.ts';

const KINDS = ['Code Defect', 'Code Defect', 'Maintainability and Readability', 'Security'];
const review = (n, more) => ({
  id: `r${n}`,
  repo: `o/p${n % 11}`,
  prUrl: `https://example.org/pull/${n % 48}`,
  meta: { topic: ['parsing', 'network', 'parsing', 'storage', 'parsing'][n % 5], tokens: 100 + n },
  comments: Array.from({ length: n % 7 }, (_, c) => ({ category: KINDS[(n + c) % 4] })),
  ...(n % 3 === 0 && { patch: 'diff' }),
  ...more,
});
/** 60 records of 48 pull requests from 11 projects. Their 174 comments are 87 defects, 43 of style and 44 of security. */
const records = Array.from({ length: 60 }, (_, n) => review(n));
/** One more of everything. */
const NEW = review(61, {
  repo: 'o/new',
  prUrl: 'https://example.org/pull/99',
  meta: { topic: 'parsing', tokens: 1000 },
  comments: [{ category: 'Code Defect' }, { category: 'Security' }, { category: 'Speed' }],
  patch: 'diff',
});
const withoutMarkers = (text) => text.replace(/(&#8203;)?<!-- \/?datasheet.*?-->/gs, '');

async function adopted(files) {
  const folder = new Folder({ 'data.jsonl': records, ...files });
  const result = await folder.json('init', 'data.jsonl', '--adopt', 'README.md');
  await folder.ok('build');
  for (const [file, text] of Object.entries(files)) expect(withoutMarkers(folder.read(file))).toBe(text);
  const { findings } = await folder.write({ 'data.jsonl': [...records, NEW] }).json('build');
  return { folder, result, findings, page: (file = 'README.md') => withoutMarkers(folder.read(file)) };
}

/** Each line is written with `old→new` for a number that must follow the corpus. Any other number must stay. */
const before = (text) => text.replace(/→[\d,.]*\d/g, '');
const after = (text) => text.replace(/\d[\d,.]*→/g, '');

test('each kind of number finds its figure, wherever it stands', async () => {
  const page = [
    'It comprises 60→61 curated reviews of 48→49 real Pull Requests from 11→12 active projects.',
    'There are 174→177 review comments in 3→4 categories: 87→88 code defects (50.0→49.7%) and Security (44→45).',
    'Of them, 36→37 are about parsing, and 20→21 have a patch.',
    'They have 7,770→8,770 tokens, and an average of 2.9→2.9 comments.',
    '<table><tr><td><h3>48→49</h3><b>Pull Requests</b></td><td><h3>174→177</h3><b>Comments</b></td></tr></table>',
    '![](https://img.shields.io/badge/PRs-48→49-red.svg) <img src="https://img.shields.io/static/v1?label=comments&message=174→177">',
    '| Statistic | Value |\n| - | - |\n| Records | 60→61 |\n| Tokens | `7770→8770` |',
    '<table><tr><th>Topic</th><th>N</th></tr><tr><td>parsing</td><td>36→37</td></tr><tr><td>network</td><td>12</td></tr></table>',
    '共**60→61**条记录。',
  ].join('\n\n');
  const { folder, page: now, findings } = await adopted({ 'README.md': before(page) });
  expect(now()).toBe(after(page));
  expect(findings).toEqual([]);
  expect(folder.read('README.md')).toContain(
    '共<!-- datasheet update: **{{number records}} -->**61**<!-- /datasheet -->条',
  );
  expect(folder.read('datasheet.yaml')).toMatch(/prUrls:.*\n?.*distinct.*record.prUrl/);
});

test('a number that equals a figure by chance, or tells of the past, stays', async () => {
  const page = [
    '# Reviews\n\nIt has 60→61 records.',
    'It needs 60 GB, 11 GPUs and Java 11. Projects have at least 60 commits. Take the first 60 records, or 60 samples per model.',
    'There are 3 steps and three kinds of metrics. Run it with --limit 60.',
    '| Topic | Accuracy |\n| - | - |\n| parsing | 60% |\n| network | 71% |',
    '- v1.0 (2026.01): Initial release - 60 records\n- 2025-03-01:\n  - now 174 comments',
    'Originally it had 11 projects.',
    'A paper used 60 records. <!-- historical -->',
    '## 📰 News\n\nWe have 60 records!\n\n### More\n\nAnd 174 comments.\n\n## Size\n\nAll 174→177 comments.',
  ].join('\n\n');
  const { page: now, findings, result } = await adopted({ 'README.md': before(page) });
  expect(now()).toBe(after(page));
  expect(findings.map(({ line }) => line)).toEqual([]);
  expect(result.adopted.history.map(({ text }) => text)).toEqual(['60', '174', '11', '60', '60', '174']);
});

test.each([
  ['a result', 'Our model solved 36 of the 60 tasks. It fails on 36 parsing tasks.'],
  [
    'a step of the collection',
    'We started from 500 commits and removed 11 projects. A random sample of 36 tasks was read.',
  ],
  ['the whole in a fraction', 'Good patches: 7 / 20'],
  ['people', 'We thank 60 students.'],
  ['other work', 'Unlike HumanEval, which has 164 problems, it is real.'],
  ['the page itself', 'Here are two examples. See the 4 files below.'],
  ['a column of scores', '| Model | Parsing | Network |\n| - | - | - |\n| A | 36 | 9 |\n| B | 30 | 7 |'],
  ['a row of scores', '| Topic | A | B |\n| - | - | - |\n| parsing | 36 | 9 |\n| network | 5 | 7 |'],
  ['a rank', '| Topic | Name |\n| - | - |\n| 1 | a |\n| 2 | b |\n| 3 | c |'],
  ['another dataset', '| Set | Tasks | Projects |\n| - | - | - |\n| Old | 90 | 11 |\n| New | 60→61 | 11→12 |'],
])('a number about %s stays, with no warning', async (_, text) => {
  const page = `It has 60→61 records.\n\n${text}`;
  const { page: now, findings } = await adopted({ 'README.md': before(page) });
  expect(now()).toBe(after(page));
  expect(findings.filter(({ message }) => !message.includes('only some rows'))).toEqual([]);
});

test('a language is named by its code, a topic is a field, and a cell may hold two numbers', async () => {
  const inLanguage = (n) => review(n, { lang: n < 40 ? 'zh' : 'en', meta: { topic: `t${n % 13}` } });
  const page =
    'It has 60→62 fixed bugs (40 Chinese, 20→22 English) in 13→14 fields.\n\n| A | B |\n| - | - |\n| Records | 900 (planned) / 60→62 (in this folder) |';
  const corpus = Array.from({ length: 60 }, (_, n) => inLanguage(n));
  const folder = new Folder({ 'data.jsonl': corpus, 'README.md': before(page) });
  await folder.ok('init', 'data.jsonl', '--adopt', 'README.md');
  await folder.write({ 'data.jsonl': [...corpus, inLanguage(60), { ...NEW, lang: 'en' }] }).ok('build');
  expect(withoutMarkers(folder.read('README.md'))).toBe(after(page));
});

test('a table may have a column for each value, and a row for each thing that it counts', async () => {
  const page = '| | Parsing | Network |\n| - | - | - |\n| Tasks | 36→37 | 12 |\n| Reviewers | 5 | 7 |';
  expect((await adopted({ 'README.md': before(page) })).page()).toBe(after(page));
});

test('a number of records is not the sum of a field that its sentence mentions', async () => {
  const { result } = await adopted({ 'README.md': 'Here 174 records need more comments.' });
  expect(result.adopted.placed).toEqual([]);
});

test('a later record may lack any field that a figure reads, or have null there', async () => {
  const { folder, page } = await adopted({ 'README.md': 'It has 174 comments, 7,770 tokens, and 20 with a patch.' });
  const bare = { id: 'a', repo: 'o/p1' };
  const nulls = { ...bare, id: 'b', meta: null, comments: null, patch: null };
  await folder.write({ 'data.jsonl': [...records, bare, nulls] }).ok('build');
  expect(page()).toBe('It has 174 comments, 7,770 tokens, and 20 with a patch.');
});

test('a column of a table needs no heading that names its figure', async () => {
  const defects = (topic) =>
    records
      .filter(({ meta }) => meta.topic === topic)
      .flatMap(({ comments }) => comments.filter(({ category }) => category === 'Code Defect')).length;
  const [parsing, network, storage] = ['parsing', 'network', 'storage'].map(defects);
  const page = `| No. | Area | Bad |\n| - | - | - |\n| a | parsing | ${parsing}→${parsing + 1} |\n| b | network | ${network} |\n| c | storage | ${storage} |\n`;
  expect((await adopted({ 'README.md': before(page) })).page()).toBe(after(page));
});

test('a translation gets the figures of its original, section by section', async () => {
  const english =
    '# A\n\nIt has 60→61 records in 11→12 projects.\n\n# B\n\nIt has 7,770→8,770 tokens. Wait 11 minutes.';
  const german =
    '# A\n\nAus 11→12 Vorhaben stammen 60→61 Einträge.\n\n# B\n\nEs hat 7.770→8.770 Zeichen. Warte 11 Minuten.';
  const { page, result } = await adopted({ 'README.md': before(english), 'README.de.md': before(german) });
  expect([page(), page('README.de.md')]).toEqual([after(english), after(german)]);
  expect(result.alsoAdopted).toMatchObject([{ file: 'README.de.md' }]);
});

test('a translation that is written later reads the markers of its original', async () => {
  const { folder } = await adopted({ 'README.md': 'It has 174 comments.' });
  const original = folder.read('README.md');
  await folder.write({ 'README_fr.md': 'Il y a 177 remarques.' }).ok('init', '--adopt', 'README_fr.md');
  expect(folder.read('README_fr.md')).toContain('{{number custom.comments.total}} -->177<');
  expect(folder.read('README.md')).toBe(original);
});

test('an unsure number is listed with the figure that it may be, which is not added', async () => {
  const { result, folder } = await adopted({ 'README.md': 'It has 60 records, and 174 remarks.' });
  expect(result.adopted.unplaced).toMatchObject([
    { text: '174', candidates: [expect.stringMatching(/custom.comments.total.*stats: .*size\(record.comments\)/)] },
  ]);
  expect(folder.read('datasheet.yaml')).not.toContain('size(');
});

test('a number in code stays, and is reported before and after it goes stale', async () => {
  const { folder, page, findings } = await adopted({
    'README.md': 'It has 60 records.\n\n```\ndata.jsonl  # 174 comments\n```\n\nA model resolved 9 of 174 comments.',
  });
  expect(page()).toContain('# 174 comments');
  expect(findings).toMatchObject([
    { code: 'typed-figure', line: 4, message: expect.stringContaining('no longer equals') },
  ]);
  expect((await folder.json('check')).findings).toMatchObject([{ code: 'typed-figure', line: 4 }]);
});
