import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { dataset, madeOnce, record } from '../support/folder.ts';

const PAGE = 'It has <!-- datasheet {{records}} --><!-- /datasheet --> records.\n';
const PAGES = Object.fromEntries(Array.from({ length: 40 }, (_, index) => [`docs/${index}.md`, PAGE]));
const TYPED = Array.from({ length: 30 }, (_, index) => `We dropped ${index + 100} records.`).join('\n\n');
const CONFIG = 'embed: ["docs/*.md"]\noutputs: { charts: true, latex: true }\ncustom: { ids: { by: record.id } }\n';

const committed = madeOnce(async () => {
  const folder = dataset([record(1), record(2)], CONFIG, { ...PAGES, 'answers.md': `## Motivation\n\n${TYPED}\n` });
  await folder.ok('build');
  return folder.commit();
});
const linesOf = ({ all }) => all.trimEnd().split('\n');

test('a blocked commit says what changed, what is stale and what to run, and that command mends it', async () => {
  const folder = (await committed()).append(record(3));
  folder.git('add', '-A');
  const result = await folder.run('check', '--staged');
  expect(linesOf(result).length).toBeLessThanOrEqual(24);
  expect(result.all.length).toBeLessThan(24 * 80);
  expect(result.all).toMatch(/^DATASHEET\.md:5: .*records 2 → 3.*\n +5 - \*\*2 records/);
  expect(result.all).toMatch(/The same goes for ATTRIBUTION\.md, .* and \d+ more\./);
  expect(result.all).toContain(
    'Not shown: 30 typed-figure warnings. `datasheet check --staged --json` lists every finding and change.',
  );
  const { codes } = await folder.json('check', '--staged');
  expect(codes.filter((code) => code === 'drift').length).toBeGreaterThan(40);

  // A file that is not listed under `embed` must not be staged with those that are.
  const withNotes = await folder.write({ 'docs/private/notes.md': 'Mine.' }).run('check', '--staged');
  expect([result.all, withNotes.stdout + withNotes.stderr].map((text) => text.includes('docs/*.md'))).toEqual([
    true,
    false,
  ]);
  rmSync(folder.path('docs/private'), { recursive: true });

  const [, paths] = /^Run `datasheet build`, then `git add (.*)`\.$/m.exec(result.all);
  await folder.ok('build');
  folder.git('add', ...paths.replaceAll("'", '').split(' '));
  await folder.ok('check', '--staged');
});

test('standing warnings fill one screen, and the others are counted', async () => {
  const result = await (await committed()).ok('check');
  const shown = linesOf(result).filter((line) => line.includes('[typed-figure]')).length;
  expect(linesOf(result).length).toBeLessThanOrEqual(24);
  expect(shown).toBeGreaterThan(0);
  expect(result.all).toContain(`Not shown: ${30 - shown} typed-figure warnings.`);
});

test('many errors of one kind do not hide another kind', async () => {
  const folder = (await committed()).append(
    ...Array.from({ length: 30 }, (_, id) => [record(id + 3), record(id + 3)]).flat(),
  );
  folder.write({
    'datasheet.yaml': `${folder.read('datasheet.yaml')}claims: { few: { text: Few., when: records < 5 } }\n`,
  });
  const result = await folder.run('check');
  const shown = linesOf(result).filter((line) => line.includes('[duplicate]')).length;
  expect(linesOf(result).length).toBeLessThanOrEqual(24);
  expect(result.all).toContain('[false-claim]');
  expect(result.all).toContain(`${30 - shown} duplicate errors`);
});
