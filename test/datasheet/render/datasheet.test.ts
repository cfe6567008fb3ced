import { expect, test } from 'vitest';
import { dataset, Folder, NO_TEXTS, record } from '../../support/folder.ts';

const records = [record(1), record(2, { repo: 'b/c', license: 'ISC', committed_at: '2021-01-01' })];

async function page(files = {}, config = '') {
  const folder = dataset(records, config, files);
  await folder.ok('build');
  return folder.read('DATASHEET.md');
}
const headings = (text) => text.match(/^#+ .*/gm);

test("the page has Gebru's sections, and one line where there is nothing to say", async () => {
  const text = await page();
  expect(headings(text)).toEqual([
    '# Datasheet',
    ...'Motivation Composition Collection Preprocessing Uses Distribution Maintenance'
      .split(' ')
      .map((name) => `## ${name}`),
  ]);
  expect(text).toContain('## Preprocessing\n\nThe maintainers have not answered this yet.\n\n## Uses');
});

test('answers keep their headings and come before the built-in text', async () => {
  const answers =
    '# Our card\n\nIntro.\n\n## News\n\nNew.\n\n## Uses and misuses\n\nFor {{records}} things.\n\n### Limits\n\nFew.\n\n## Thanks\n\nAll.\n\n## 1. motivation\n\nWhy.\n';
  const text = await page({ 'answers.md': answers });
  expect(headings(text)).toEqual([
    '# Our card',
    '## News',
    '## 1. motivation',
    '## Composition',
    '## Collection',
    '## Preprocessing',
    '## Uses and misuses',
    '### Limits',
    '## Thanks',
    '## Distribution',
    '## Maintenance',
  ]);
  expect(text).toContain('# Our card\n\nIntro.\n\n**2 records from 2 projects**');
  expect(text).toContain('For 2 things.\n\n### Limits\n\nFew.\n\n**Training cutoffs.**');
});

test('only the open questions are asked, and a comment is no answer', async () => {
  const { stdout } = await dataset(records, '', {
    'answers.md': '## Motivation\n\nWhy.\n\n## Uses\n\n<!-- later -->\n',
  }).ok('build');
  expect(stdout).toContain('## Uses');
  expect(stdout).not.toContain('## Motivation');
});

test('a placed block is printed there, once, with its arguments', async () => {
  const text = await page({ 'answers.md': '## Motivation\nBefore.\n{{> licenses digits=2 bare=true}}\nAfter.\n' });
  expect(text).toMatch(/Before\.\n\n\| Licence .*\n.*\n\| ISC +\| +1 \| 50\.00% \|\n.*\n\nAfter\./);
  expect(text.match(/\| Licence/g)).toHaveLength(1);
});

test('an omitted block is left out, and its check still runs', async () => {
  expect(await page()).toContain('**No duplicates.**');
  expect(await page({}, 'omit: [unique]')).not.toContain('**No duplicates.**');
  expect((await dataset([record(1), record(1)], 'omit: [unique]').json('build')).codes).toEqual(['duplicate']);
});

test("the user's templates replace the built-in ones", async () => {
  expect(await page({ 'templates/emails.hbs': 'Addresses: {{emails.records}}' })).toContain('\n\nAddresses: 0\n\n');
  const whole = {
    'templates/datasheet.hbs': '# Card of {{> size2}}\n\n## Uses\n',
    'templates/size2.hbs': '{{records}}',
    'answers.md': '## Uses\n\nAny.\n',
  };
  expect(await page(whole)).toMatch(/-->\n\n# Card of 2\n\n## Uses\n\nAny\.\n$/);
});

test('a partial that includes itself is an error', async () => {
  expect(await dataset(records, '', { 'templates/size.hbs': '{{> size}}' }).failure('build')).toMatchObject({
    file: 'templates/size.hbs',
  });
});

test('alerts, front matter and code stay as written', async () => {
  const text = await page({
    'answers.md': '---\ntags: [a,   b]\n---\n\n> [!NOTE]\n> Careful.\n\n```sh\n## Uses\n```\n',
  });
  expect(text).toMatch(/^---\ntags: \[a, {3}b\]\n---\n\n<!-- Generated/);
  expect(text).toContain('> [!NOTE]\n> Careful.\n\n```sh\n## Uses\n```');
});

test('so does mathematics, and the contact is a link', async () => {
  const text = await page(
    { 'answers.md': '$$\\sum_{i=1} a * b$$ for $5. Ask {{dataset.contact}}.' },
    'dataset: { contact: a@example.org }',
  );
  expect(text).toContain('$$\\sum_{i=1} a * b$$ for $5. Ask <a@example.org>.');
});

test('a comment that is never closed is an error', async () => {
  expect(await dataset(records, '', { 'answers.md': 'Hi.\n\n<!-- later\n' }).failure('build')).toMatchObject({
    file: 'answers.md',
    line: 3,
  });
});

test('meanings come from the config first, and fields may share a row', async () => {
  const folder = dataset(records, "fields:\n  'repo, license': Where `it` is | from\n  licence: Unused\n");
  const { findings } = await folder.json('build');
  expect(folder.read('DATASHEET.md')).toMatch(
    /- \|\n\| `repo`, `license` +\| Where `it` is \\\| from +\| string \|\n\| `id` +\| The record's identifier/,
  );
  expect(findings).toMatchObject([{ code: 'unused-setting', severity: 'warning', line: 5 }]);
  expect((await folder.run('check', '--strict')).exit).toBe(1);
});

test('singulars are singular', async () => {
  const folder = dataset([record(1, { note: 'team@widget-host.org' })]);
  await folder.ok('build');
  const text = folder.read('DATASHEET.md') + folder.read('ATTRIBUTION.md');
  expect(text).toContain('**1 record from 1 project**');
  expect(text).toContain('1 record (100%) contains an email address.\nThere is 1 occurrence');
  expect(text).not.toMatch(/\b1 [a-z]+s\b/);
});

test('with no roles, nothing is fetched or made up, and the creator is credited', async () => {
  const folder = new Folder({
    'oracles.jsonl': [{ text: 'a' }, { text: 'b' }],
    'datasheet.yaml': 'dataset: { creator: The Widget Lab, version: 1.10 }',
  });
  await folder.ok('build');
  expect(folder.has('licenses')).toBe(false);
  expect(folder.read('ATTRIBUTION.md')).toContain('credited to The Widget Lab');
  expect(folder.read('DATASHEET.md')).toContain('version 1.10.');
  expect(folder.read('DATASHEET.md')).not.toMatch(/project|licen[cs]e|dated|commit|null|undefined/i);
});

test('inputs saved on Windows give the same outputs', async () => {
  const files = { 'datasheet.yaml': `${NO_TEXTS}dataset:\n  name: Café\n`, 'answers.md': '## Uses\n\nOne\ntwo.\n' };
  const saved = Object.fromEntries(
    Object.entries(files).map(([name, text]) => [name, `\uFEFF${text.replaceAll('\n', '\r\n')}`]),
  );
  expect(await page(saved)).toBe(await page(files));
});
