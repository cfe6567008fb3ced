import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { dataset, madeOnce, record } from '../../support/folder.ts';

const RECORDS = [record(1), record(2), record(3, { repo: 'quiet/gadget' })];
const CONFIG = "dataset: { version: '1.0', creator: The Lab }\noutputs: { citation: true, croissant: true }\n";
const CITING_FILES = ['DATASHEET.md', 'CITATION.cff', 'croissant.json'];
const citesVersion = (folder) => CITING_FILES.map((file) => /version"?:? ["']?1\.0\b/i.test(folder.read(file)));

const released = madeOnce(async (config = '', files = {}) => {
  const answers = '## Uses\n\nCite version {{dataset.version}}.\n\n{{> citation}}\n';
  const folder = dataset(RECORDS, CONFIG + config, { 'answers.md': answers, ...files });
  await folder.ok('release', 'v1.0');
  return folder.commit();
});

test("a release keeps each file's sha256, and the datasheet lists it", async () => {
  const folder = await released();
  const sha256 = createHash('sha256').update(folder.bytes('oracles.jsonl')).digest('hex');
  expect(JSON.parse(folder.read('releases.json')).releases['v1.0'].corpus).toEqual({ 'oracles.jsonl': sha256 });
  expect(folder.read('DATASHEET.md')).toMatch(new RegExp(`\\| v1.0 +\\| +3 \\| 2024-03-14 \\| .*${sha256}`));
  expect(citesVersion(folder)).toEqual([true, true, true]);
  expect((await folder.json('diff', 'v1.0')).changes).toEqual([]);
});

describe('the version', () => {
  test.each([
    ['a takedown', (folder) => folder.ok('remove', 'quiet')],
    ['a new record', (folder) => folder.append(record(4))],
    ['an edit that moves no figure', (folder) => folder.replace('oracles.jsonl', 'T10:', 'T11:')],
  ])('is not given after %s', async (_, change) => {
    const folder = await released();
    await change(folder);
    expect(await folder.json('build')).toMatchObject({ exit: 0, codes: ['version-changed'] });
    expect(citesVersion(folder)).toEqual([false, false, false]);
    expect((await folder.json('check', '--strict')).exit).toBe(1);
    for (const name of ['v1.0', '1.0'])
      expect((await folder.failure('release', name)).message).toContain('Choose a new name');

    await folder.replace('datasheet.yaml', "'1.0'", "'1.1'").ok('build', '--strict');
    expect(folder.read('DATASHEET.md')).toContain('This is version 1.1.');
  });

  test('stays if the same records are saved in another order and spacing, even once they are absent', async () => {
    const folder = await released('external: true');
    const before = folder.read('releases.json');
    folder.write({
      'oracles.jsonl': RECORDS.toReversed()
        .map((each) => `${JSON.stringify(each)}  \n`)
        .join(''),
    });
    await folder.ok('release', 'v1.0', '--strict');
    expect([citesVersion(folder), folder.read('releases.json')]).toEqual([[true, true, true], before]);
    await folder.delete('oracles.jsonl').ok('check', '--strict');
  });

  test('of a release without hashes is checked by its counts', async () => {
    const folder = await released();
    const stored = JSON.parse(folder.read('releases.json'));
    const { corpus, recordsDigest, ...counts } = stored.releases['v1.0'];
    folder.write({ 'releases.json': JSON.stringify({ ...stored, releases: { 'v1.0': counts } }) });
    await folder.ok('build', '--strict');
    expect(folder.read('DATASHEET.md')).toContain('Not kept');
    folder.replace('oracles.jsonl', 'quiet/gadget', 'acme/widget');
    expect((await folder.json('build')).codes).toEqual(['version-changed']);
    await folder.write({ 'oracles.jsonl': RECORDS }).ok('release', 'v1.0');
    expect(folder.read('releases.json')).not.toContain(recordsDigest);
  });
});

test("a takedown hides the release's file that is named after the project", async () => {
  const folder = await released('corpus: data/*.jsonl', {
    'data/widget.jsonl': RECORDS.slice(0, 2),
    'data/gadget.jsonl': RECORDS.slice(2),
  });
  expect((await folder.ok('remove', 'quiet')).stdout).toContain('in the path of data/gadget.jsonl');
  await folder.delete('data/gadget.jsonl').ok('build');
  expect(folder.read('releases.json') + folder.read('DATASHEET.md')).not.toContain('gadget');
  expect(folder.read('DATASHEET.md')).toContain('data/widget.jsonl');
});

describe('a takedown', () => {
  const published = (folder) =>
    ['DATASHEET.md', 'errata.yaml', 'releases.json'].map((file) => folder.read(file)).join();

  test('clears the project and ids of records that left earlier', async () => {
    const folder = await released('custom: { ids: { values: role.id } }\npromises: { appendOnly: true }');
    await folder.write({ 'oracles.jsonl': RECORDS.slice(0, 2) }).ok('erratum', 'Dropped r3, of quiet/gadget.');
    await folder.commit().ok('remove', 'quiet');
    expect(published(folder)).not.toMatch(/\br3\b|gadget/);
    expect(published(folder)).toContain('Dropped (removed), of (removed).');
    await folder.ok('check');
  });

  test('names no id from before the project was renamed', async () => {
    const folder = await released();
    await folder.replace('oracles.jsonl', 'quiet/gadget', 'loud/gizmo').ok('erratum', 'Renamed.');
    await folder.commit().ok('remove', 'loud');
    expect(folder.read('errata.yaml') + (await folder.ok('diff', 'HEAD~1')).all).not.toMatch(/\br3\b|gadget|gizmo/);
  });

  test('leaves a project whose name starts the same, and a language with its name', async () => {
    const [ui, gone] = ['go/kit-ui', 'go/kit'].map((repo) =>
      record(1, { id: `${repo.replace('/', '__')}-1`, repo, language: 'go' }),
    );
    const folder = await released('', { 'oracles.jsonl': [ui, gone, record(2, { language: 'go' })] });
    await folder.replace('oracles.jsonl', 'MIT', 'ISC').ok('erratum', 'Mended go__kit-ui-1.');
    await folder.commit().ok('remove', 'go/kit');
    expect(folder.read('DATASHEET.md')).toMatch(/Mended go\S+kit-ui-1\. \(1 record\)\n +- Edited: `go__kit-ui-1`/);
    await folder.ok('remove', 'go');
    expect((await folder.json('figures')).releases['v1.0'].byLanguage).toMatchObject([{ value: 'go', records: 3 }]);
  });

  test('withholds the records even if the releases are damaged', async () => {
    const folder = (await released()).replace('releases.json', /$/, '<<<<<<< HEAD');
    expect((await folder.run('remove', 'quiet')).all).toContain('releases.json');
    expect(folder.read('oracles.jsonl')).not.toContain('quiet');
  });
});

test('`diff` says that no record has changed only if it knows', async () => {
  const folder = (await released()).delete('.git');
  expect((await folder.ok('diff', '1.0')).stdout).toContain('No record and no figure has changed.');
  expect((await folder.replace('oracles.jsonl', 'T10:', 'T11:').ok('diff', '1.0')).stdout).toContain(
    'Records may have changed.',
  );
});

test('`diff` follows a dataset to another folder, and a record to another split', async () => {
  const files = { 'a.jsonl': RECORDS.slice(0, 2), 'b.jsonl': RECORDS.slice(2) };
  const top = dataset([]).delete('datasheet.yaml').delete('oracles.jsonl');
  top.sub('old', { 'datasheet.yaml': 'corpus: { a: a.jsonl, b: b.jsonl }', ...files });
  top.commit().git('mv', 'old', 'new');
  const moved = top.sub('new', { 'a.jsonl': RECORDS.slice(0, 1), 'b.jsonl': RECORDS.slice(1) });
  expect((await moved.json('diff', 'HEAD')).ids).toEqual({ added: [], edited: ['r2'], removed: [] });
});

describe('the ids that changed', () => {
  const CHANGED = [
    record(1, { license: 'ISC' }),
    record(3, { repo: 'quiet/gadget', fixed: true }),
    record(4),
    record(5, { repo: 'quiet/gadget' }),
  ];

  test('are given by `diff`, even for a release that has no tag', async () => {
    const folder = (await released()).write({ 'oracles.jsonl': CHANGED });
    await folder.ok('build');
    folder.commit();
    for (const ref of ['HEAD~1', 'v1.0'])
      expect((await folder.json('diff', ref)).ids).toEqual({
        added: ['r4', 'r5'],
        edited: ['r1', 'r3'],
        removed: ['r2'],
      });
    expect((await folder.ok('diff', 'v1.0')).stdout).toContain(
      'Added: `r4`, `r5`.\n\nEdited: `r1`, `r3`.\n\nRemoved: `r2`.',
    );
    expect((await folder.delete('.git').json('diff', 'v1.0')).ids).toBeNull();
  });

  test('are given by an erratum, once, until a takedown clears its own', async () => {
    const folder = (await released('promises: { appendOnly: true }')).write({ 'oracles.jsonl': CHANGED });
    await folder.ok('erratum', 'Mended.', '--date', '2025-01-01');
    await folder.ok('erratum', 'A remark.', '--date', '2025-01-02');
    expect(folder.read('DATASHEET.md')).toMatch(
      /Mended\. \(3 records\)\n +- Added: `r4` and `r5`\n +- Edited: `r1` and `r3`\n +- Removed: `r2`\n- 2025-01-02: A remark\.\n$/,
    );
    const named = folder.commit().read('errata.yaml');
    await folder.ok('remove', 'quiet/gadget');
    expect(folder.read('errata.yaml') + folder.read('DATASHEET.md')).not.toMatch(/\br[35]\b|gadget/);
    expect(folder.read('DATASHEET.md')).toMatch(/Mended\. \(3 records\)\n +- Added: `r4`\n +- Edited: `r1`\n/);
    expect((await folder.json('check')).codes).toEqual(['version-changed']);
    for (const ref of ['HEAD', 'v1.0']) {
      const { all } = await folder.ok('diff', ref);
      expect(all + (await folder.ok('diff', ref, '--json')).all).not.toMatch(
        /\br[35]\b|gadget|\(removed\) \(gone|\[\(removed/,
      );
      expect(all).toContain('1 project was removed on request.');
    }

    // A merge may bring the old line back.
    folder.write({
      'errata.yaml': named + folder.read('errata.yaml'),
      'releases.json': folder.git('show', 'HEAD:releases.json'),
    });
    const { findings } = await folder.json('build');
    expect(findings.filter(({ code }) => code === 'removed-project').map(({ file }) => file)).toEqual([
      'errata.yaml',
      'releases.json',
    ]);
    await folder.ok('remove', 'quiet/gadget');
    expect(folder.read('errata.yaml') + folder.read('releases.json')).not.toMatch(/\br[35]\b|gadget/);
  });

  test('may be many, beside entries that the maintainer wrote', async () => {
    const many = Array.from({ length: 150 }, (_, id) => record(id, { repo: id % 2 ? 'quiet/gadget' : 'quiet/gizmo' }));
    const own = '# Ours\n-   text: A known   limit.';
    const folder = dataset([record('\nx'.repeat(30)), ...many], 'promises: { appendOnly: true }', {
      'errata.yaml': own,
    });
    await folder.ok('build');
    await folder.commit().ok('withhold', '--project', 'quiet');
    await folder.replace('oracles.jsonl', 'MIT', 'ISC').ok('erratum', 'Mended.');
    expect(folder.read('errata.yaml').split('\n')).toMatchObject({ length: 5, 1: '-   text: A known   limit.' });
    expect(folder.read('DATASHEET.md')).toMatch(/\(150 records\)\n +- Removed: .* and 130 more/);
    await folder.commit().ok('remove', 'quiet/gadget');
    expect(folder.read('DATASHEET.md')).toMatch(/\(150 records\)\n +- Removed: .* and 55 more/);
    await folder.ok('check', '--strict');
  });

  test('must stay in a published erratum', async () => {
    const folder = (await released('promises: { appendOnly: true }')).write({ 'oracles.jsonl': CHANGED });
    await folder.ok('erratum', 'Mended.');
    folder.commit().replace('errata.yaml', 'id: r2,', '');
    expect((await folder.json('build')).codes).toContain('not-append-only');
  });

  test('are given by `withhold` and `redact`, but not an id that has an address or is held out', async () => {
    const records = [
      record(1, { spec: 'Ask jo@corp.io' }),
      record(2, { id: 'jo@corp.io/2' }),
      RECORDS[2],
      record(4, { repo: 'secret/one' }),
    ];
    const folder = dataset(records);
    await folder.ok('build');
    await folder.commit().ok('withhold', '--project', 'quiet');
    await folder.ok('redact', 'jo@corp.io');
    folder.replace('oracles.jsonl', /.*secret.*\n/, '').write({ 'private.jsonl': [records[3]] });
    await folder.replace('datasheet.yaml', /$/, 'promises: { heldOut: private.jsonl }').ok('erratum', 'Moved.');
    expect(folder.read('DATASHEET.md')).toMatch(/Removed: `r3`.*Edited: `r1`\n/s);
    expect(folder.read('errata.yaml')).not.toMatch(/jo@|secret|r4/);
  });
});
