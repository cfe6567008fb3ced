import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readLines } from '../../../src/dataset/corpus/lines.ts';
import { TextDigest } from '../../../src/dataset/text/digest.ts';
import { dataset, Folder, jsonLines, record } from '../../support/folder.ts';

const one = jsonLines([record(1)]);

describe('a corpus that cannot be read', () => {
  test.each([
    ['a line that is not JSON, after blank lines', `${one}${'\n'.repeat(498)}{"id": oops}\n`, 500, /not valid JSON/],
    ['a last line cut short', `${one}{"id": "r2", "re`, 2, /not valid JSON/],
    ['a line that is no object', `${one}42\n`, 2, /JSON object/],
    ['a merge conflict', `${one}<<<<<<< HEAD\n`, 2, /merge conflict/],
    ['bytes that are not UTF-8', Buffer.from(`${one}{"repo":"caf\xe9/x"}\n`, 'latin1'), 2, /UTF-8/],
    [
      'a Git LFS pointer',
      `version https://git-lfs.github.com/spec/v1\noid sha256:${'a'.repeat(64)}\nsize 9\n`,
      1,
      /git lfs pull/,
    ],
    ['nesting past the limit', `{"a":${'['.repeat(256)}${']'.repeat(256)}}\n`, 1, /256 levels/],
    ['a date that is none', jsonLines([record(1), record(2, { committed_at: '2024-02-30' })]), 2, /2024-02-30/],
    ['a record without a project', jsonLines([record(1), record(2, { repo: ' ' })]), 2, /no project/],
    ['a project that is a path', jsonLines([record(1, { repo: '../../x' })]), 1, /OWNER\/NAME/],
    ['no records', '\n', undefined, /no records/],
  ])('%s', async (_, corpus, line, cause) => {
    const folder = dataset(corpus);
    const failure = await folder.failure('build');
    expect([failure.file, failure.line]).toEqual(['oracles.jsonl', line]);
    expect(failure.message).toMatch(cause);
    expect(folder.list()).toEqual(['datasheet.yaml', 'oracles.jsonl']);
  });

  test('an error page in its place', async () => {
    const folder = dataset(one);
    await folder.ok('build');
    expect((await folder.write({ 'oracles.jsonl': [{ message: 'Rate limit' }] }).failure('build')).message).toContain(
      'failed export',
    );
    await folder.replace('datasheet.yaml', /$/, 'roles: { project: false, license: false }').ok('build');
  });

  test('no corpus', async () => {
    const { exit, stderr } = await new Folder().run();
    expect([exit, stderr]).toEqual([2, expect.stringMatching(/^oracles\.jsonl: .*no such file.*corpus:/)]);
  });

  test('a message holds no address and no control character', async () => {
    const { stderr } = await dataset([record(1, { committed_at: '\u001b[2Jteam@widget-host.org' })]).run();
    expect(stderr).toContain('[email]');
    expect(stderr).not.toContain('\u001b');
    expect((await dataset('{"a": team@widget-host.org}').run()).stderr).not.toContain('team@');
  });
});

describe('a config that cannot be used', () => {
  test.each([
    ['licences:\n  texts: false\n', 1, /`licences` is not a known key. Did you mean "licenses"/],
    ['dataset:\n  name: x\n  nme: y\n', 3, /Did you mean "name"/],
    ['roles:\n  id: { frm: a }\n', 2, /Did you mean "from"/],
    ['licenses:\n  texts: maybe\n', 2, /true or false/],
    ['licenses:\n  allow:\n    - MIT\n    - Apache 2\n', 4, /Did you mean "Apache-2.0"/],
    ['licenses:\n  directory: ../out\n', 2, /inside the dataset's folder/],
    ['licenses:\n  directory: .\n', 2, /inside the dataset's folder/],
    ['licenses:\n  approved:\n    abc: MIT\n', 3, /sha256/],
    ['dataset:\n  snapshot: yesterday\n', 2, /must be a date/],
    ['dataset:\n\tname: x\n', 2, /not valid YAML/],
    ['claims:\n  a:\n    text: None.\n    when: ! has(byLicense.MIT)\n', 4, /tag.*quotes/],
    ['corpus: *.jsonl\n', 1, /quotes/],
    ['roles:\n  date: commited_at\n', 2, /Did you mean "committed_at"/],
    ['roles:\n  id: { from: id, match: "(" }\n', 2, /regular expression/],
    ['licenses: { texts: false }\nomit: [concentraton]\n', 2, /Did you mean "concentration"/],
    ['corpus: data/*.jsonl\n', 1, /No file .* matches/],
  ])('%j', async (config, line, cause) => {
    const failure = await new Folder({ 'oracles.jsonl': one, 'datasheet.yaml': config }).failure('build');
    expect(failure).toMatchObject({
      code: 'bad-config',
      file: 'datasheet.yaml',
      line,
      message: expect.stringMatching(cause),
    });
  });

  test('projects without commits cannot have texts', async () => {
    expect((await new Folder({ 'oracles.jsonl': one }).failure('build')).message).toMatch(
      /roles\.commit.*texts: false/,
    );
  });
});

describe('a command line that cannot be used', () => {
  test.each([
    [['chek'], /Did you mean "check"/],
    [['check', '--stagd'], /--stagd/],
    [['build', '--mirror', 'nowhere'], /not a folder/],
    [['check', '--staged'], /git repository/],
    [['hook', 'install'], /git repository/],
  ])('%j', async (args, cause) => {
    expect(await dataset(one).failure(...args)).toMatchObject({
      code: 'bad-usage',
      message: expect.stringMatching(cause),
    });
  });
});

describe('however the bytes are cut into chunks', () => {
  const chunked = fc.array(fc.string({ unit: fc.constantFrom('a', '\r', '\n'), maxLength: 5 }));

  test('lines are the same', async () => {
    await fc.assert(
      fc.asyncProperty(chunked, async (chunks) => {
        const lines = [];
        for await (const batch of readLines(
          chunks.map((chunk) => Buffer.from(chunk)),
          'f',
        ))
          lines.push(...batch);
        const expected = chunks.join('').match(/a*(\r\n|\r|\n)|a+$/g) ?? [];
        expect(lines.map(({ bytes, line }) => [line, Buffer.from(bytes).toString()])).toEqual(
          expected.map((text, index) => [index + 1, text]),
        );
      }),
    );
  });

  test('a digest reads CRLF as LF', () => {
    fc.assert(
      fc.property(chunked, (chunks) => {
        const digest = chunks.reduce((sum, chunk) => sum.update(Buffer.from(chunk)), new TextDigest());
        expect(digest.digest('hex')).toBe(
          createHash('sha256').update(chunks.join('').replaceAll('\r\n', '\n')).digest('hex'),
        );
      }),
    );
  });
});
