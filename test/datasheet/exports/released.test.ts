import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { exported } from '../../support/exported.ts';

test("a release dates the citation and Croissant, for as long as the records are the release's", async () => {
  const folder = exported(
    { 'oracles.jsonl': [{ id: 'a' }] },
    'dataset: { authors: [The Widget Lab] }',
    'croissant: true, citation: true',
  );
  const dates = () => [
    parse(folder.read('CITATION.cff'))['date-released'],
    JSON.parse(folder.read('croissant.json')).datePublished,
    /year = \{(\d+)/.exec(folder.read('DATASHEET.md'))?.[1],
  ];
  await folder.ok('release', 'v1');
  const { date } = JSON.parse(folder.read('releases.json')).releases.v1;
  expect(Math.abs(Date.now() - Date.parse(date))).toBeLessThan(2 * 86_400_000);

  folder.replace('releases.json', date, '2020-02-03');
  await folder.ok('release', 'v1');
  expect(dates()).toEqual(['2020-02-03', '2020-02-03', '2020']);

  folder.append({ id: 'b' });
  await folder.ok('build');
  expect(dates()).toEqual([undefined, undefined, undefined]);
});

test('the card and Croissant give a glob for a file per record, unless the loader would skip one', async () => {
  const files = Array.from({ length: 21 }, (_, index) => [`bugs/b${index}.json`, `{"id": "b${index}", "repo": "a/b"}`]);
  const folder = exported(Object.fromEntries(files), 'corpus: bugs/*.json');
  await folder.ok('build');
  expect(folder.read('README.md')).toContain('path: bugs/*.json');
  const { name, distribution } = JSON.parse(folder.read('croissant.json'));
  expect([name, distribution.map(({ includes }) => includes)]).toEqual(['bugs', ['bugs/*.json']]);

  folder.write({ 'bugs/config.json': '{"id": "config", "repo": "a/b"}' });
  await folder.ok('build');
  expect(folder.read('README.md')).toContain('- bugs/config.json');
});
