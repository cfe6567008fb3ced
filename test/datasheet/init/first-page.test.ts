import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { dataset, Folder } from '../../support/folder.ts';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const fileEach = (folder, count, make) =>
  Object.fromEntries(times(count, (index) => [`${folder}/r${index}x.json`, JSON.stringify(make(index))]));
const config = (folder) => parse(folder.read('datasheet.yaml'));
const page = (folder) => folder.read('DATASHEET.md').replace(/ +/g, ' ');
const update = (index) => ({ name: `update ${index}`, size: index });

test('init takes the folder of record files that the README points to, and otherwise lists the candidates', async () => {
  const folder = new Folder({
    ...fileEach('data/benchmark', 10, update),
    ...fileEach('data/failed', 12, update),
    'stats/counts.csv': 'a,b\n1,2\n',
    'stats/times.csv': 'c,d\n1,2\n',
  });
  expect((await folder.failure('init')).message).toContain(
    'data/benchmark/*.json (10 files) and data/failed/*.json (12 files)',
  );
  folder.write({ 'README.md': 'See [these](/data/failed) and [those](/data/benchmark).\n' });
  await folder.ok('init');
  expect(config(folder).corpus).toBe('data/benchmark/*.json');
});

test('files that a shell has expanded become a glob again, unless it would match another', async () => {
  const files = fileEach('bugs', 11, update);
  const [all, most] = [new Folder(files), new Folder(files)];
  await all.ok('init', ...Object.keys(files));
  await most.ok('init', ...Object.keys(files).slice(1));
  expect(config(all).corpus).toBe('bugs/*.json');
  expect(config(most).corpus).toHaveLength(10);
});

test('init breaks the records down by the fields that classify them, which a later record may lack', async () => {
  const folder = new Folder({
    'oracles.jsonl': times(24, (index) => ({
      id: `r${index}`,
      project_main_language: index % 2 ? 'C' : 'Go',
      language_type: index % 2 ? 'old' : 'new',
      cwe_id: `CWE-${index % 3}`,
      cwe_name: `Weakness ${index % 3}`,
      label: `text ${index}`,
      labelled_by: index % 4 ? 'ada' : 'bob',
      solver: index % 4 ? 'Ada' : 'Bob',
      update: { type: index < 6 ? 'major' : 'minor' },
      comments: [{ category: 'style' }, { category: index < 4 ? 'bug' : 'style' }],
    })),
  });
  await folder.ok('init');
  expect(config(folder).roles.language).toBe('project_main_language');
  expect(Object.keys(config(folder).custom)).toEqual(['cweId', 'category', 'type']);

  folder.append({ id: 'a' }, { id: 'b', update: null, comments: null }, { id: 'c', update: {}, comments: [{}] });
  await folder.ok('build');
  expect(page(folder)).toMatch(/\| minor \| 18 \| 67% \|\n\| major \| 6 \| 22% \|\n\| Not stated \| 3 \| 11% \|/);
  expect(page(folder)).toContain('**By `comments[].category`.** The table counts the items of `comments`');
  expect(page(folder)).toMatch(/\| style \| 44 \| 90% \|\n\| bug \| 4 \| 8% \|\n\| Not stated \| 1 \| 2% \|/);
});

test('the page cuts a long breakdown, and prints none that is filtered, computed or placed already', async () => {
  const folder = dataset(
    times(15, (index) => ({ id: `r${index}`, kind: `k${index}`, area: 'a', topic: 't', n: index })),
    `custom:
  kinds: { by: record.kind }
  areas: { by: record.area }
  some: { by: record.topic, where: record.n > 3 }
  guarded: { by: "has(record.n) ? record.topic : null" }
  large: { by: record.n > 3 }
`,
    { 'answers.md': '## Composition\n\n{{custom.kinds.length}} kinds.\n\n{{table custom.areas}}\n' },
  );
  await folder.ok('build');
  expect(page(folder).match(/\*\*By .*?\*\*/g)).toEqual(['**By `kind`.**']);
  expect(page(folder)).toContain('| 3 other values | 3 | 20% |');
});

test('the field table lists nested fields with their meanings, and no key of a map', async () => {
  const records = times(50, (index) => ({
    id: `r${index}`,
    update: { type: 'major', to: { version: index } },
    comments: index < 10 ? [{ note: 'a' }, { note: 'b' }, { note: '' }] : [{ note: null }],
    scores: { [`login${index}`]: 1 },
    points: { [`login${index % 5}`]: 1 },
    annotators: { login1: 'yes', login2: 'no' },
    files: { 'src/login.py': 1 },
  }));
  const settings = 'fields:\n  comments[].note: What was said\n';
  const folder = dataset(records, settings);
  expect((await folder.json('build')).codes).toEqual([]);
  expect(page(folder)).toContain('| `comments[].note` | What was said | string |');
  expect(page(folder)).toContain('| `update.to.version` | — | number |');
  expect(page(folder)).toContain('`comments[].note` is filled in for 10 records (20%).');
  expect(page(folder) + folder.read('datasheet.lock.json')).not.toMatch(/login/);

  const divided = new Folder({
    'a.jsonl': records.slice(25).reverse(),
    'b.jsonl': records.slice(0, 25),
    'datasheet.yaml': `corpus: "*.jsonl"\n${settings}`,
  });
  await divided.ok('build');
  const table = (each) => page(each).slice(page(each).indexOf('**Fields.**'));
  expect(table(divided)).toBe(table(folder));
});

test("the hash of a record's text is no commit, and a field that has a table of its own gets no second", async () => {
  const records = ['a', 'b', 'c'].map((digit) => ({ prompt_hash: digit.repeat(40), language: digit }));
  const folder = new Folder({ 'prompts.jsonl': records });
  expect((await folder.json('init', 'prompts.jsonl')).roles).toEqual({ language: ['language'] });
  await folder
    .write({ 'datasheet.yaml': 'corpus: prompts.jsonl\ncustom: { mine: { by: record.language } }\n' })
    .ok('build');
  expect(folder.read('DATASHEET.md').match(/^\| a /gm)).toHaveLength(1);
});
