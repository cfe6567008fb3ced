import { expect, test } from 'vitest';
import { dataset, record } from '../../support/folder.ts';

const records = [record(1, { language: 'a|<b>' }), record(2, { language: 'a|<b>' })];
const OFF = 'outputs: { datasheet: false, attribution: false }\n';
const embedding = (text, file = 'README.md', config = OFF) =>
  dataset(records, `${config}embed: [${file}]`, { [file]: text });
const marked = (template, content = '') => `<!-- datasheet ${template} -->${content}<!-- /datasheet -->`;

test('a README alone stays current, and all its other bytes stay', async () => {
  const readme = (count) =>
    `\uFEFF* It  has ${marked('{{records}}', count)} of *them*.\r\n\r\n\`${marked('{{x}}')}\`\r\n\r\n~~~\r\n<!-- datasheet {{x}} -->\r\n~~~\r\n`;
  const folder = embedding(readme('896'));
  await folder.ok('build');
  expect(folder.contents()).toMatchObject({ 'README.md': readme('2') });
  expect(folder.has('DATASHEET.md')).toBe(false);
  expect((await folder.append(record(3)).json('check')).findings).toContainEqual(
    expect.objectContaining({ code: 'drift', file: 'README.md', line: 1 }),
  );
});

test.each([
  [(content) => `| h |\n| - |\n| ${marked('{{list byLanguage}}', content)} |\n`, 'a\\|\\<b>'],
  [(content) => `<p>\nIn ${marked('{{list byLanguage}}', content)}\n</p>\n`, 'a|&#60;b&#62;'],
  [
    (content) => `> ${marked('{{> licenses bare=true}}', content)}\n`,
    '\n>\n> | Licence | Records |  Share |\n> | ------- | ------: | -----: |\n> | MIT     |       2 | 100.0% |\n>\n> ',
  ],
])('content is written for its place, case %#', async (readme, content) => {
  const folder = embedding(readme(''));
  await folder.ok('build', '--strict');
  expect(folder.read('README.md')).toBe(readme(content));
  await folder.ok('check');
});

test('links to the outputs work from another folder', async () => {
  const folder = embedding(`${marked('{{> terms}}', '\n')}\n`, 'docs/a.md', '');
  await folder.ok('build');
  expect(folder.read('docs/a.md')).toContain('(../ATTRIBUTION.md)');
});

test('an inline marker that starts a line is a warning', async () => {
  expect((await embedding(`Hi.\n\n${marked('{{records}}')} **records**\n`).json('build')).findings).toMatchObject([
    { code: 'embed-marker', line: 3 },
  ]);
});

test.each([
  ['A <!-- datasheet {{records}} -->', /never closed/],
  [`A <!-- datasheet {{records}} --> ${marked('{{records}}')}`, /never closed/],
  ['A <!-- /datasheet -->', /closes nothing/],
  [`A ${marked('{{recods}}')}`, /Did you mean/],
  [`A ${marked('{{> licenses}}')}`, /line of its own/],
])('%s is an error with its line', async (text, cause) => {
  expect(await embedding(`Hi.\n\n${text}\n`).failure('build')).toMatchObject({
    file: 'README.md',
    line: 3,
    message: expect.stringMatching(cause),
  });
});

test.each([
  'a <!-- datasheet {{records}} -->1\n\nMy prose.\n\nb 2<!-- /datasheet -->',
  '<!-- datasheet {{records}} -->\n\nMy prose.\n\nb <!-- datashet {{projects}} -->2<!-- /datasheet -->',
])("a close that is another marker's takes no prose, case %#", async (readme) => {
  const folder = embedding(readme);
  expect(await folder.failure('build')).toMatchObject({ line: 1, message: expect.stringContaining('never closed') });
  expect(folder.read('README.md')).toBe(readme);
});

test('a file with no marker gets a warning', async () => {
  expect(await embedding('Nothing.').json('build')).toMatchObject({ exit: 0, codes: ['embed-marker'] });
});

test('a takedown goes on past a marker that needs the project, and a bad `omit`, and warns of both', async () => {
  const folder = dataset([record(1), record(2, { repo: 'b/y' })], 'embed: [README.md]\n', {
    'README.md': `It has ${marked('{{byProject.[b/y].records}}')}.`,
  });
  await folder.ok('build');
  const { exit, findings } = await folder.replace('datasheet.yaml', /$/, '\nomit: [nothing]').json('remove', 'b/y');
  expect(exit).toBe(0);
  expect(findings).toMatchObject([
    { severity: 'warning', file: 'datasheet.yaml' },
    { severity: 'warning', file: 'README.md', line: 1 },
  ]);
});

test("a glob takes the user's pages, and leaves the tool's files and those that are left out", async () => {
  const page = `It has ${marked('{{records}}')}.`;
  const others = {
    'docs/old/c.md': page,
    'node_modules/x/README.md': page,
    'docs/d.txt': page,
    'docs/plain.md': 'Hi.',
  };
  const folder = dataset(records, "embed: ['**/*', '!docs/old/*']", { 'a.md': page, 'docs/b.md': page, ...others });
  await folder.ok('build', '--strict');
  const filled = `It has ${marked('{{records}}', '2')}.`;
  expect(folder.contents()).toMatchObject({ 'a.md': filled, 'docs/b.md': filled, ...others });
  await folder.commit().ok('check', '--staged', '--strict');
  expect((await folder.write({ 'docs/new.md': page }).json('check')).findings).toMatchObject([
    { code: 'drift', file: 'docs/new.md' },
  ]);
});

test.each([
  ['paper.tex', /outputs\.latex/],
  ["'*.tex'", /outputs\.latex/],
  ["'docs/*.md'", /No file of yours/],
])('embed: [%s] is refused, and the file is left alone', async (entry, message) => {
  const folder = dataset(records, `embed: [${entry}]`, { 'paper.tex': marked('{{records}}') });
  expect(await folder.failure('build')).toMatchObject({
    code: 'bad-config',
    line: 3,
    message: expect.stringMatching(message),
  });
  expect(folder.read('paper.tex')).toBe(marked('{{records}}'));
});

test('an HTML file gets HTML, however it is indented', async () => {
  const page = `<body>\n\n    ${marked('{{list byLanguage}}', '\n')}\n\n    ${marked('{{table byLanguage}}', '\n')}\n\n    <p>All 9 records</p>\n`;
  const folder = embedding(page, 'index.html');
  expect((await folder.json('build')).findings).toMatchObject([{ code: 'typed-figure', line: 9 }]);
  expect(folder.read('index.html')).toContain('-->\na|&lt;b&gt;\n    <!--');
  expect(folder.read('index.html')).toContain('<td>a|&lt;b&gt;</td>');
  await folder.ok('check');
});
