import { describe, expect, test } from 'vitest';
import { dataset, record } from '../../support/folder.ts';

const ON = 'outputs: { huggingface: true }\n';
const records = [record(1), record(2, { repo: 'b/y', committed_at: '2015-01-01' })];
const visible = (folder) => folder.read('README.md').replace(/<!--.*?-->/g, '');
const headings = (folder) => visible(folder).match(/^#+ .*/gm);

async function built(...args) {
  const folder = dataset(...args);
  await folder.ok('build', '--strict');
  await folder.ok('check', '--strict');
  return folder;
}

describe('a new card', () => {
  test('has the blocks, and no heading with nothing under it', async () => {
    const folder = await built(records, `${ON}dataset: { name: "A *b*", contact: data@example.org }`);
    expect(headings(folder)).toEqual(['# A \\*b\\*', '## Contents', '## Licensing']);
    for (const part of ['2 records', '```json', '| `repo`', '| MIT', 'In 2024', '(DATASHEET.md)', 'data@example.org'])
      expect(visible(folder)).toContain(part);
    expect(headings(await built([{ id: 1 }], ON))).toEqual(['# Dataset card', '## Contents']);
  });

  test("stays live without `embed`, and keeps the user's prose", async () => {
    const folder = await built(records, ON);
    folder.write({ 'README.md': `${folder.read('README.md')}\nOur  own words.\n` }).append(record(3));
    expect((await folder.json('check')).findings).toContainEqual(expect.objectContaining({ file: 'README.md' }));
    folder.replace('datasheet.yaml', ON, `${ON}dataset: { authors: [The Widget Lab] }`);
    await folder.ok('build');
    expect(visible(folder)).toMatch(/3 records[\s\S]*## Citation[\s\S]*@misc[\s\S]*\nOur {2}own words\.\n$/);
  });

  test('respects `omit`, and links to no output that is off', async () => {
    const config = 'omit: [example, licenses]\noutputs: { huggingface: true, datasheet: false, attribution: false }';
    const folder = await built(records, config);
    expect(folder.read('README.md')).not.toMatch(/example|licenses/);
    expect(visible(folder)).not.toMatch(/DATASHEET|ATTRIBUTION/);
    expect(headings(await built(records, `${ON}omit: [example, licenses, terms]`))).not.toContain('## Licensing');
  });

  test.each(['\n', '\r\n'])("replaces an earlier release's one line, with line ends %j", async (end) => {
    const stub = '---\ntags: [a]\n---\n\nSee [the datasheet](DATASHEET.md).\n'.replaceAll('\n', end);
    const card = (await built(records, ON, { 'README.md': stub })).read('README.md');
    expect(card).toMatch(/tags: \[a\][\s\S]*```json/);
    expect(new Set(card.match(/\r?\n/g))).toEqual(new Set([end]));
  });

  test('shows `load_dataset` only for a corpus on the Hub that it can read', async () => {
    const onHub = `${ON}dataset: { url: "https://huggingface.co/datasets/lab/widgets" }\n`;
    expect(visible(await built(records, onHub))).toContain('load_dataset("lab/widgets", "default")');
    const elsewhere = await built(records, `${ON}dataset: { url: "https://example.org/datasets/lab/widgets" }`);
    expect(visible(elsewhere)).not.toContain('load_dataset');
    const unreadable = dataset(records, `${onHub}corpus: a.tab`, { 'a.tab': 'id\tn\na\t1\n' });
    expect((await unreadable.json('build')).codes).toEqual(['export-not-loadable']);
    expect(visible(unreadable)).not.toContain('load_dataset');
  });
});

describe("the user's own README", () => {
  test.each(['', 'All 7 records.\n', 'Write `<!-- datasheet {{records}} -->` here.\n'])(
    'keeps the body %j, with no warning',
    async (body) => {
      const folder = await built(records, ON, { 'README.md': body });
      expect(folder.read('README.md').split('---\n')[2]).toBe(body);
    },
  );

  test.each(['', 'embed: [README.md]'])('has a fault reported once, at its line, with %j', async (embed) => {
    const folder = dataset(records, ON + embed, {
      'README.md': '# A\n\n<!-- datasheet {{records}} -->0<!-- /datasheet --> of them.\n',
    });
    expect((await folder.json('build')).findings).toMatchObject([{ code: 'embed-marker', line: 3 }]);
    expect(visible(folder)).toContain('2 of them.');
  });
});
