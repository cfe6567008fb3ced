import { expect, test } from 'vitest';
import { findCandidates } from '../../../../src/benchmark/mine/fixes/candidates.ts';
import { mayBeFix } from '../../../../src/benchmark/mine/fixes/commit-kind.ts';
import { candidatesOf, historyOf } from '../commits.ts';

test('commits that change source and tests are screened, newest first', async () => {
  let version = 0;
  const changing = (...paths) => Object.fromEntries(paths.map((path) => [path, `x = ${++version}\n`]));
  const tests = 'tests/test_a.py';
  const history = historyOf(
    { files: changing('pkg/__init__.py', 'pkg/a.py', 'pkg/contest.py', 'pkg/docs/page.py', tests) },
    { files: changing('pkg/contest.py', 'pkg/a.pyi', 'setup.py', 'docs/conf.py', 'examples/one.py', tests) },
    { files: changing('pkg/a.py', 'pkg/contest.py', tests) },
    { files: changing('pkg/a.py', 'pkg/fast.c', tests) },
    { files: changing('pkg/a.py'), day: -100 },
    { files: changing('pkg/a.py', tests), message: 'refactor: split it' },
    { files: changing('pkg/new.py', tests) },
    { files: changing('pkg/docs/page.py', tests) },
  );
  const outcomes = async (since) => {
    const { commits, screened } = await findCandidates(history, { since, maxFiles: 1 });
    return [commits, ...screened.map(({ candidate, dropped }) => dropped ?? candidate.sourceFiles.join())];
  };
  const newest = ['pkg/docs/page.py', 'new-file', 'not-a-fix', 'several-sources'];
  expect(await outcomes()).toEqual([8, ...newest, 'several-sources', 'pkg/contest.py']);
  // The commit with the wrong date does not hide its parent.
  expect(await outcomes('2024-01-04')).toEqual([4, ...newest]);
  expect(await outcomes('2030-01-01')).toEqual([0]);
});

test('a comment, a docstring or a version bump is no second source', async () => {
  const about = (version, rest) => `"""Version ${version}."""\n__version__ = "${version}"\n${rest}\n`;
  const history = historyOf(
    ...[about(1, 'MIN_VERSION = 1'), about(2, 'MIN_VERSION = 1  # noqa'), about(3, 'MIN_VERSION = 2')].map(
      (text, index) => ({
        files: { 'pkg/__init__.py': text, 'pkg/a.py': `x = ${index}\n`, 'test_a.py': `${index}` },
      }),
    ),
  );
  expect((await candidatesOf(history)).map(({ sourceFiles }) => sourceFiles)).toEqual([
    ['pkg/a.py'],
    ['pkg/__init__.py', 'pkg/a.py'],
  ]);
});

test.each([
  'docs: fix a typo',
  'refactor(parser)!: split the lexer',
  '[style] sort imports',
  'DOC Add a note',
  'Revert "Fix the parser"',
  'Undo the cache\n\nThis reverts commit 0123456789abcdef.',
  'parser: refactor the lexer',
  'Reformat with black',
  'Update the docs (#12)',
  'PEP8 cleanup',
  'Fix typo in docstring',
  '',
])('%j is not a fix', (message) => expect(mayBeFix(message)).toBe(false));

test.each([
  'Fix formatting of negative numbers',
  'Fix docstring parsing',
  'Refactor the lexer and fix its last token',
  'Revert to the default locale if none is set',
  'Document.save: keep the encoding',
  'Style names are case-insensitive',
  'Add a helper (#3)\n\n* Revert "Try it"\n\nThis reverts commit 0123456789abcdef.',
])('%j may be a fix', (message) => expect(mayBeFix(message)).toBe(true));
