import { expect, test } from 'vitest';
import { pythonSource } from '../../../../src/benchmark/languages/python/source/reader.ts';
import { commitUrl } from '../../../../src/benchmark/mine/commit-url.ts';
import { fingerprint } from '../../../../src/benchmark/mine/fixes/fingerprint.ts';
import { describeFix, minedRecord, readChangedFiles } from '../../../../src/benchmark/mine/fixes/record.ts';
import { knownSchema } from '../../../../src/dataset/config/known-schemas.ts';
import { candidatesOf, historyOf } from '../commits.ts';

test('a record has one documented function, or else the file, byte for byte', async () => {
  const half = (doc, value) => `def half(n):\r\n    """${doc}"""\r\n    return ${value}\r\n`;
  const versions = [
    half('Halve.', 'n'),
    half('Halve, rounding down.\r\n\r\n    >>> half(3)\r\n    1\r\n    ', 'n // 2'),
    half('>>> half(3)\r\n    1.5\r\n    ', 'n / 2'),
  ].map((text) => `\uFEFF${text}`);
  const history = historyOf(
    ...[...versions, Buffer.from('# caf\xe9\n', 'latin1')].map((text, index) => ({
      message: 'Fix half\n\n1.5\n\nSigned-off-by: Ada <ada@example.com>',
      files: { 'src/pkg/__init__.py': text, 'test_a.py': `${index}` },
    })),
  );
  const candidates = await candidatesOf(history);
  const [fix, wholeFile, latin] = await Promise.all(
    candidates.map(async (each) => {
      const files = await readChangedFiles(history, pythonSource, each);
      return files && describeFix(history, pythonSource, each, files);
    }),
  );
  expect(fix.excerpts.map(({ granularity }) => granularity)).toEqual(['function', 'file']);
  expect(wholeFile.excerpts).toMatchObject([
    { granularity: 'file', unit: '', spec: 'Fix half', code: { after: versions[2] } },
  ]);
  expect(latin).toBeUndefined();

  const [candidate] = candidates;
  const url = 'https://token@git.example.com/acme/widget.git';
  const input = {
    project: 'acme/widget',
    url,
    candidate,
    fix,
    excerpt: fix.excerpts[0],
    tests: ['test_a.py::test_half[a::b]'],
    testFile: 'test_a.py',
  };
  const record = minedRecord(input);
  expect(Object.keys(record)).toEqual([
    ...Object.keys(knownSchema(Object.keys(record)).meanings),
    'authored_at',
    'language',
  ]);
  expect(record).toMatchObject({
    id: `acme__widget-${candidate.commit.id.slice(0, 8)}`,
    commit_url: `https://git.example.com/acme/widget/commit/${candidate.commit.id}`,
    committed_at: '2024-01-01T20:30:00-03:30',
    parent_at: '2023-12-31T20:30:00-03:30',
    language: 'Python',
    module: 'pkg',
    unit: 'half',
    spec: 'Halve, rounding down.',
    source_before: half('Halve.', 'n'),
    test_file: 'test_a.py',
  });
  expect(minedRecord({ ...input, isFeature: true }).kind).toBe('feature');
});

test('a fingerprint depends on the edit and on where it is, and not on the rest of the file', () => {
  const file = 'def f(n):\n    a(n)\n    n += 1\n    b(n)\n    n += 1\n\ndef g(n):\n    a(n)\n    n += 1\n';
  const of = (place, copy = (text) => text, edit = 'n += 2') => {
    let index = 0;
    const fixed = file.replace(/n \+= 1/g, (line) => (index++ === place ? edit : line));
    const texts = { before: copy(file), after: copy(fixed) };
    return fingerprint([{ ...texts, ...pythonSource.compare(texts) }]);
  };
  const vendored = (text) => `# Vendored\nimport os\n${text}def h(): pass\n`.replaceAll('\n', '\r\n');
  expect(of(0)).toBe('d9c29e3da9ea4440');
  expect(of(0, vendored)).toBe(of(0));
  expect(new Set([of(0), of(1), of(2), of(0, undefined, 'n += 3')]).size).toBe(4);
});

test.each([
  ['git@github.com:a/b.git', 'https://github.com/a/b/commit/1'],
  ['https://gitlab.com/a/b/c/', 'https://gitlab.com/a/b/c/-/commit/1'],
  ['ssh://git@bitbucket.org/a/b.git', 'https://bitbucket.org/a/b/commits/1'],
  ['https://codeberg.org/a/b', 'https://codeberg.org/a/b/commit/1'],
])('a commit of %s has a page', (url, page) => expect(commitUrl(url, '1')).toBe(page));
