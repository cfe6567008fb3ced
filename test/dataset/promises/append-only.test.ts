import { describe, expect, test } from 'vitest';
import { dataset, Folder, record } from '../../support/folder.ts';

const records = [record(1, { spec: 'a' }), record(2, { spec: 'b', repo: 'shy/one' }), record(3, { spec: 'c' })];

async function committed() {
  const folder = dataset(records, 'promises: { appendOnly: true }\n');
  await folder.ok('build');
  return folder.commit();
}
const edit = (folder, from, to) => folder.replace('oracles.jsonl', `"spec":"${from}"`, `"spec":"${to}"`);
const errataOf = (folder) => folder.read('DATASHEET.md').match(/^- .*/gm) ?? [];

/** Commits an edit with fresh outputs, as someone without the hook could. */
async function sneak(folder) {
  const fresh = new Folder(edit(folder, 'a', 'x').contents());
  await fresh.ok('build');
  return folder.write(fresh.contents()).commit();
}

describe('against HEAD', () => {
  test('an edit names the record and its fields, and a deletion the record', async () => {
    const folder = (await committed()).write({ 'oracles.jsonl': [records[0], { ...records[1], spec: 'x', more: 1 }] });
    expect((await folder.json('build')).findings).toMatchObject([
      {
        code: 'not-append-only',
        line: 2,
        message: expect.stringMatching(/"r2" has been edited .* in "more" and "spec"/),
      },
      { code: 'not-append-only', message: expect.stringMatching(/"r3" .* has vanished/) },
    ]);
  });

  test('appending, reordering, reformatting and moving to another file are no edit', async () => {
    const folder = await committed();
    await folder.append(record(4)).ok('build');
    const reformatted = records
      .toReversed()
      .map(
        (each) =>
          `${JSON.stringify(Object.fromEntries(Object.entries(each).reverse()), null, 1).replaceAll('\n', '')}\r\n`,
      );
    folder
      .delete('oracles.jsonl')
      .write({ 'data.jsonl': reformatted.join('') })
      .replace('datasheet.yaml', /$/, 'corpus: data.jsonl');
    expect((await folder.json('build')).codes).toEqual([]);
    expect((await folder.write({ 'data.jsonl': records.slice(1) }).json('build')).codes).toEqual(['not-append-only']);
  });

  test('a merge must keep the records of both sides', async () => {
    const folder = await committed();
    folder.git('switch', '-qc', 'side');
    folder.append(record(4)).commit().git('switch', '-q', 'main');
    folder.append(record(5)).commit().tryGit('merge', 'side');
    folder.git('checkout', '--ours', 'oracles.jsonl');
    expect((await folder.json('build')).findings).toMatchObject([{ message: expect.stringContaining('"r4"') }]);
    await folder.append(record(4)).ok('build');
  });

  test('a corpus that git ignores cannot be compared, and that is said', async () => {
    const folder = dataset(records, 'promises: { appendOnly: true }\n', { '.gitignore': 'oracles.jsonl' });
    await folder.ok('build');
    expect((await edit(folder.commit(), 'a', 'x').json('build')).codes).toEqual(['append-only-unchecked']);
  });

  test('what cannot be compared is said, and does not block', async () => {
    const folder = dataset(records, 'promises: { appendOnly: true }\n');
    expect(await folder.json('build')).toMatchObject({ exit: 0, codes: ['append-only-unchecked'] });
    folder.write({ 'oracles.jsonl': '{damaged\n' }).commit().write({ 'oracles.jsonl': records });
    expect(await folder.json('build')).toMatchObject({ exit: 0, codes: ['append-only-unchecked'] });
  });
});

describe('in CI', () => {
  test("the base is HEAD's parent", async () => {
    const folder = await committed();
    expect((await Object.assign(folder, { env: { CI: 'true' } }).json('check')).codes).toEqual([]);
    expect((await (await sneak(folder)).json('check')).codes).toEqual(['not-append-only']);
    expect((await Object.assign(folder, { env: {} }).json('check')).codes).toEqual([]);
    expect((await folder.json('check', '--base', 'HEAD~1')).codes).toEqual(['not-append-only']);
    await folder.ok('erratum', 'A spec was wrong.', '--base', 'HEAD~1');
    await folder.commit().ok('check', '--base', 'HEAD~2');
  });

  test("or the pull request's target, whose own new records are not missed", async () => {
    const origin = await committed();
    origin.git('switch', '-qc', 'side');
    (await sneak(origin)).commit().git('switch', '-q', 'main');
    origin.append(record(4)).commit();
    const clone = Object.assign(new Folder(), { env: { CI: 'true', GITHUB_BASE_REF: 'main' } });
    clone.git('clone', '-q', '-b', 'side', origin.root, '.');
    expect((await clone.json('check')).findings).toMatchObject([
      { code: 'not-append-only', message: expect.stringContaining('"r1"') },
    ]);
  });

  test.each([{}, { GITHUB_BASE_REF: 'release' }])('a shallow clone that lacks the base is exit 2 (%j)', async (env) => {
    const clone = Object.assign(new Folder(), { env: { CI: 'true', ...env } });
    clone.git('clone', '-q', '--depth=1', `file://${(await sneak(await committed())).root}`, '.');
    expect((await clone.failure('check')).message).toMatch(/shallow.*fetch-depth/);
  });
});

describe('an erratum', () => {
  test('excuses its own change, and no later one', async () => {
    const folder = edit(edit(await committed(), 'a', 'x'), 'b', 'y');
    await folder.ok(
      'erratum',
      'Two of the {{records}} specs, in <module> | `a<b`, were wrong.',
      '--date',
      '2025-01-02',
    );
    expect(errataOf(folder)).toEqual([
      '- 2025-01-02: Two of the 3 specs, in \\<module> | `a<b`, were wrong. (2 records)',
    ]);
    expect((await edit(folder, 'x', 'z').json('build')).codes).toEqual(['not-append-only']);

    await folder.ok('erratum', 'Again.');
    await edit(folder.commit(), 'y', 'b').ok('erratum', 'Back.');
    expect((await edit(folder.commit(), 'b', 'y').json('build')).codes).toEqual(['not-append-only']);
  });

  test('may be written by hand, back-dated, or change no record', async () => {
    const folder = await committed();
    folder.write({
      'errata.yaml': '# Ours\n- text: |\n    A known\n    limit.\n- { date: 2020-01-02, text: Old., records: 84 }\n',
    });
    await folder.ok('erratum', 'No change.', '--date', '2021-01-01');
    expect(errataOf(folder)).toEqual([
      '- 2020-01-02: Old. (84 records)',
      '- 2021-01-01: No change.',
      '- A known limit.',
    ]);
    expect(folder.read('errata.yaml')).toMatch(/^# Ours\n- text: \|\n/);
  });

  test.each([
    ['- text: Fine.\n- txt: Oops.\n', /Did you mean "text"/],
    ['- text: Fine.\n- text: Of {{recods}}.\n', /Did you mean "records"/],
  ])('a fault in %j has its line', async (errata, cause) => {
    const failure = await dataset(records, '', { 'errata.yaml': errata }).failure('build');
    expect(failure).toMatchObject({ file: 'errata.yaml', line: 2, message: expect.stringMatching(cause) });
  });

  test('whose text cannot be printed is not written', async () => {
    const folder = await committed();
    await folder.failure('erratum', 'Of {{recods}}.');
    expect(folder.has('errata.yaml')).toBe(false);
  });

  test.each([true, false])(
    'from each of two branches survives their merge (with the merge rule: %s)',
    async (hasRule) => {
      const folder = await committed();
      const correct = async (from, text) => {
        await edit(folder, from, text).ok('erratum', text);
        (hasRule ? folder : folder.delete('.gitattributes')).commit();
      };
      folder.git('switch', '-qc', 'side');
      await correct('a', 'First.');
      folder.git('switch', '-q', 'main');
      await correct('c', 'Second.');
      expect(/CONFLICT.*errata/.test(folder.tryGit('merge', 'side').all)).toBe(!hasRule);
      await folder.ok('build');
      expect(errataOf(folder).map((line) => line.slice(14))).toEqual(['Second. (1 record)', 'First. (1 record)']);
      expect(folder.read('errata.yaml')).not.toContain('<<<');
      await Object.assign(folder.commit(), { env: { CI: 'true' } }).ok('check');
    },
  );
});

describe('records that leave', () => {
  test('withhold counts the committed ones, and a restore takes that back', async () => {
    const folder = await committed();
    await folder.append(record(4, { repo: 'shy/one' })).ok('withhold', '--project', 'shy');
    expect(errataOf(folder)).toEqual([expect.stringMatching(/withheld\. \(1 record\)$/)]);
    await folder.ok('withhold', '--restore');
    expect([folder.has('errata.yaml'), folder.has('.gitattributes'), errataOf(folder)]).toEqual([false, false, []]);
  });

  test('remove counts them, and clears the name from earlier errata', async () => {
    const folder = await committed();
    await edit(folder, 'b', 'x').ok('erratum', 'A spec of Shy/One (shy__one-7) was wrong.');
    expect((await folder.commit().json('remove', 'shy/one')).findings).toEqual([]);
    expect(errataOf(folder).at(-1)).toMatch(/removed on request\. \(1 record\)$/);
    expect(folder.read('errata.yaml') + folder.read('DATASHEET.md')).not.toMatch(/shy/i);
  });
});
