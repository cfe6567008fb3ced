import { describe, expect, test } from 'vitest';
import { sha256 } from '../../../src/dataset/text/digest.ts';
import { dataset, Folder, NO_TEXTS, record } from '../../support/folder.ts';

const SPLITS = 'corpus: { test: oracles.jsonl, dev: dev.jsonl }\n';

test.each([
  ['appendOnly: true', '**Append-only.**'],
  ['noAuthorMetadata: true', '**No author metadata.**'],
  ['noDoctests: true', '**No doctests.**'],
  ['disjointSplits: project', '**Disjoint splits.** No project appears'],
  ['heldOut: private.jsonl', '**A held-out set.**'],
  [`frozen: { prompt.txt: ${sha256('Fix it.\n')} }`, `| \`prompt.txt\` | \`${sha256('Fix it.\n')}\` |`],
])('%s prints its sentence only while it is on', async (promise, sentence) => {
  const files = {
    'dev.jsonl': [record(2, { repo: 'b/y' })],
    'private.jsonl': [{ repo: 'c/z' }],
    'prompt.txt': 'Fix it.\r\n',
  };
  const folder = dataset([record(1, { spec: 'Adds.' })], SPLITS, files);
  await folder.ok('build');
  expect(folder.read('DATASHEET.md')).not.toContain(sentence);
  await folder.replace('datasheet.yaml', /$/, `promises: { ${promise} }`).ok('build');
  expect(folder.read('DATASHEET.md')).toContain(sentence);
});

test.each(['noDoctests: true', 'disjointSplits: project', 'heldOut: private.jsonl'])(
  '%s with nothing to check is refused',
  async (promise) => {
    const failure = await dataset([{ id: 1 }], `promises:\n  ${promise}`).failure('build');
    expect(failure).toMatchObject({ code: 'bad-config', line: 4 });
  },
);

test.each([
  [{ author_email: 'x' }, ['author_email']],
  [{ CommitterName: 'x', 'commit.author.login': 'x' }, ['CommitterName', 'commit.author.login']],
  [{ meta: [{ git: { author: 'x' } }] }, ['meta.git.author']],
  [{ fix: { committer: { name: 'x', date: 'x' } } }, ['fix.committer.name']],
  [{ co_authors: ['x'], 'Signed-off-by': 'x' }, ['Signed-off-by', 'co_authors']],
  [{ author_date: 'x', author: { date: 'x' }, authority: 'x', name: 'x', note: 'author_email' }, []],
])('noAuthorMetadata with %j', async (fields, named) => {
  const { findings } = await dataset([record(1), record(2, fields)], 'promises: { noAuthorMetadata: true }').json(
    'build',
  );
  expect(findings).toMatchObject(
    named.map((path) => ({ code: 'author-metadata', line: 2, message: expect.stringContaining(`"${path}"`) })),
  );
});

describe('noDoctests', () => {
  const source_after =
    'def f():\n    """Pairs.\n\n    Returns\n    -------\n    None\n\n    >>> f(1,\n    ...   2)\n    [(1, 2),\n     (2, 1)]\n    >>> print(f())\n    None\n    >>> f(0)\n    []"""\n    return pairs\n';

  test.each([
    ['Pairs.\n    >>> f(1)', true],
    ['For example: >>> f(1)', true],
    ['Pairs.\n\n(2, 1)]', true],
    ['Pairs.\n[]', true],
    ['Returns\n-------\nNone\n\nNone', true],
    ['Returns\n-------\nNone', false],
    ['Gives [] for a >>> 2.\nreturn pairs', false],
  ])('%j', async (spec, isBroken) => {
    const { codes } = await dataset([record(1, { spec, source_after })], 'promises: { noDoctests: true }').json(
      'build',
    );
    expect(codes).toEqual(isBroken ? ['doctest-in-spec'] : []);
  });
});

test('disjointSplits names both splits', async () => {
  const folder = dataset([record(1)], `${SPLITS}promises: { disjointSplits: project }`, {
    'dev.jsonl': [record(2, { repo: 'b/y' }), record(3, { repo: 'ACME/widget' })],
  });
  expect((await folder.json('build')).findings).toMatchObject([
    { code: 'split-overlap', message: expect.stringContaining('"dev" (dev.jsonl:2) and "test" (oracles.jsonl:1)') },
  ]);
});

test('a frozen file may neither change nor go', async () => {
  const folder = dataset([record(1)], `promises: { frozen: { prompt.txt: ${sha256('a')} } }`, { 'prompt.txt': 'b' });
  expect((await folder.json('build')).findings).toMatchObject([
    { code: 'frozen-changed', file: 'prompt.txt', message: expect.stringContaining(sha256('b')) },
  ]);
  expect((await folder.delete('prompt.txt').json('build')).codes).toEqual(['frozen-changed']);
});

describe('heldOut', () => {
  const secret = [{ repo: 'secret/place', fingerprint: 'f9' }];

  async function passed() {
    const top = new Folder({ 'private.jsonl': secret });
    const folder = top.sub('public', {
      'oracles.jsonl': [record(1), record(2)],
      'datasheet.yaml': `${NO_TEXTS}promises: { heldOut: ../private.jsonl }`,
    });
    await folder.ok('build');
    return { top, folder };
  }

  test.each([{ repo: 'Secret/Place', id: 'secret-1', license: 'GPL-3.0-only' }, { fingerprint: 'f9' }])(
    'an overlap (%j) fails without naming it',
    async (fields) => {
      const { folder } = await passed();
      folder.append(record(3, fields));
      for (const command of ['build', 'check']) {
        expect(await folder.json(command)).toMatchObject({
          exit: 1,
          findings: [{ code: 'held-out-overlap', line: 3 }],
        });
        expect((await folder.run(command)).all + (await folder.run(command, '--json')).all).not.toMatch(/secret/i);
      }
    },
  );

  test('a damaged private file is not quoted', async () => {
    const { top, folder } = await passed();
    top.write({ 'private.jsonl': [{ repo: 'secret/a', project: 'secret/b' }] });
    expect(await folder.failure('build')).toMatchObject({
      file: '../private.jsonl',
      line: 1,
      message: expect.not.stringMatching(/secret/),
    });
  });

  test('without the file the last pass stands, and newer records are counted until it is back', async () => {
    const { top, folder } = await passed();
    top.delete('private.jsonl');
    expect(await folder.json('check', '--strict')).toMatchObject({ exit: 0, codes: [] });

    folder.write({ 'oracles.jsonl': [record(1), record(3), record(4)] });
    expect(await folder.json('build')).toMatchObject({ exit: 0, findings: [{ code: 'held-out-unchecked', line: 2 }] });
    expect(folder.read('DATASHEET.md')).toContain('2 records have been added since');
    expect(await folder.json('check')).toMatchObject({ exit: 0, codes: ['held-out-unchecked'] });

    top.write({ 'private.jsonl': secret });
    await folder.ok('build', '--strict');
    expect(folder.read('DATASHEET.md')).not.toContain('added since');
    expect(folder.read('DATASHEET.md') + folder.read('datasheet.lock.json')).not.toMatch(/secret|private\.jsonl/);
  });
});
