import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { sha256 } from '../../../src/dataset/text/digest.ts';
import { dataset, jsonLines, record } from '../../support/folder.ts';

const records = [record(1), record(2, { repo: 'b/y', committed_at: '2015-01-01' })];
const frontOf = (folder) => parse(folder.read('README.md').split('---')[1]);

describe('the Hugging Face card', () => {
  test("has the tool's keys, and the user's keep their bytes", async () => {
    const own = ['# Ours\r\ntags:   [a,b]\r\n', 'task_ids:\r\n- x\r\n', '\r\nBody  text.\r\n'];
    const readme = `---\r\n${own[0]}license: other\r\nlicense_name: old\r\nconfigs:\r\n- config_name: mine\r\n  data_files: m.csv\r\n${own[1]}---\r\n${own[2]}`;
    const config =
      'outputs: { huggingface: true }\ndataset: { name: "No", license: ODbL-1.0 }\ncorpus: { held-in: oracles.jsonl }';
    const folder = dataset(records, config, { 'README.md': readme });
    await folder.ok('build');
    for (const part of [...own, 'pretty_name: "No"']) expect(folder.read('README.md')).toContain(part);
    expect(frontOf(folder)).toEqual({
      ...{ tags: ['a', 'b'], task_ids: ['x'], license: 'odbl', pretty_name: 'No', size_categories: ['n<1K'] },
      configs: [
        { config_name: 'default', data_files: [{ split: 'held_in', path: 'oracles.jsonl' }] },
        { config_name: 'mine', data_files: 'm.csv' },
      ],
    });
    await folder.ok('check');
  });

  test('keeps the other keys of a config that the tool writes, and leaves out an empty split', async () => {
    const folder = dataset(records, 'outputs: { huggingface: true }\ncorpus: { test: oracles.jsonl, dev: dev.jsonl }', {
      'dev.jsonl': '',
      'README.md': '---\nconfigs: [{ config_name: default, sep: ";", data_files: old.csv }]\n---\n',
    });
    await folder.ok('build');
    expect(frontOf(folder).configs).toEqual([
      { config_name: 'default', sep: ';', data_files: [{ split: 'test', path: 'oracles.jsonl' }] },
    ]);
  });

  test('is made where there is none, and names a licence that the Hub lacks', async () => {
    const folder = dataset(
      Array.from({ length: 1000 }, (_, id) => ({ id })),
      'outputs: { huggingface: true }\ndataset: { license: psf-2.0 }',
    );
    await folder.ok('build');
    expect(frontOf(folder)).toMatchObject({
      license: 'other',
      license_name: 'psf-2.0',
      license_link: 'https://spdx.org/licenses/PSF-2.0.html',
      size_categories: ['1K<n<10K'],
    });
    await folder.ok('check');
  });
});

test('Croissant has the raw hash, the fields and the answers, and names what is unanswered', async () => {
  const corpus = jsonLines(records).replaceAll('\n', '\r\n');
  const answers =
    '## Uses\n\nFor {{records}} *things*.\n\n## Limitations\n\nSmall.\n\n## Composition\n\n**Is it synthetic?** No.\n';
  const folder = dataset(corpus, 'outputs: { croissant: true }', { 'answers.md': answers });
  const { stdout } = await folder.ok('build');
  expect(JSON.parse(folder.read('croissant.json'))).toMatchObject({
    'rai:dataUseCases': 'For 2 things.',
    'rai:dataLimitations': 'Small.',
    'rai:hasSyntheticData': false,
    'prov:wasDerivedFrom': ['https://github.com/acme/widget', 'https://github.com/b/y'],
    distribution: [{ contentUrl: 'oracles.jsonl', encodingFormat: 'application/jsonlines', sha256: sha256(corpus) }],
    recordSet: [
      { field: ['committed_at', 'id', 'license', 'repo'].map((column) => ({ source: { extract: { column } } })) },
    ],
  });
  expect(stdout.match(/(rai|prov):\w+/g)).toEqual(['prov:wasGeneratedBy', 'rai:dataSocialImpact']);
});

test("the citation has the dataset's own licence only", async () => {
  const folder = dataset(
    records,
    'outputs: { citation: true }\ndataset: { name: "A: #b", creator: The Lab, version: 1.10, license: cc-by-4.0 }',
  );
  await folder.ok('build');
  expect(parse(folder.read('CITATION.cff'), { version: '1.1' })).toMatchObject({
    type: 'dataset',
    title: 'A: #b',
    version: '1.10',
    license: 'CC-BY-4.0',
    'date-released': '2024-03-14',
  });
});

test('the charts are shown with alt text, and a name in one stays text', async () => {
  const folder = dataset(
    [...records, record(3, { license: 'LicenseRef-a' })],
    '  allow: any\noutputs: { charts: true }',
  );
  await folder.ok('build');
  expect(folder.read('DATASHEET.md').match(/^!\[.{20,}\]\(charts\/\w+\.svg\)$/gm)).toHaveLength(3);
  expect(folder.read('charts/years.svg')).toMatch(/In 2024: 2 \(67%\)[\s\S]*Before 2022: 1 \(33%\)/);
  const { drawCharts } = await import('../../../src/datasheet/exports/charts.ts');
  expect(
    drawCharts({ records: 1, byLicense: [{ value: '<script>&', records: 1, share: 1 }] }).licenses.svg,
  ).not.toMatch(/<script|&(?!#)/);
});

test("an export is checked, restored and removed like any output, and the user's own is left alone", async () => {
  const all = 'outputs: { croissant: true, citation: true, charts: true }';
  expect(await dataset(records, all, { 'CITATION.cff': 'Mine.' }).failure('build')).toMatchObject({
    code: 'in-the-way',
    file: 'CITATION.cff',
  });
  const folder = dataset(records, all, { 'charts/mine.svg': 'Mine.' });
  await folder.ok('build');
  expect((await folder.write({ 'croissant.json': '{}' }).json('check')).findings).toMatchObject([
    { code: 'drift', file: 'croissant.json' },
  ]);
  await folder.ok('build');
  await folder.replace('datasheet.yaml', all, '').ok('build');
  expect(folder.list().filter((name) => /svg|cff|croissant/.test(name))).toEqual(['charts/mine.svg']);
});
