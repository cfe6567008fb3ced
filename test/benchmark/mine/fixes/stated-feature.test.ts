import { expect, test } from 'vitest';
import { changelogEntries } from '../../../../src/benchmark/mine/changelog.ts';
import { statedFeature } from '../../../../src/benchmark/mine/fixes/stated-feature.ts';
import { historyOf } from '../commits.ts';

test.each([
  'feat(parser): read tabs',
  '[New] `stringify`: a `depth` option',
  'ENH Read tabs',
  'Add a strict option, with tests',
  'parser: support tabs, fixes #12',
  'Deprecate the old names',
  'Make the separator configurable',
  'Improve the error message for tabs',
])('%j is a feature', (subject) => expect(statedFeature(subject, [])).toContain(subject));

test.each([
  'Add a check for empty input',
  'Add missing await',
  'Add a test, and keep the last word',
  'Add a limit to fix the crash on deep input',
  'Fix the error message for tabs',
  'Address parsing keeps the port',
  'Newlines end a word',
])('%j is left to its tests', (subject) => expect(statedFeature(subject, [])).toBeUndefined());

test('a changelog outweighs the subject', () => {
  expect(statedFeature('Read tabs', [{ section: 'Added', text: 'Tabs' }])).toContain('"Added"');
  expect(statedFeature('Support tabs', [{ section: 'bugfix', text: 'Tabs' }])).toBeUndefined();
  expect(statedFeature('Support tabs', [{ section: '1.2', text: 'A tab does not fail.' }])).toBeUndefined();
});

test('the entries that a commit adds are read with their sections', async () => {
  const history = historyOf(
    { files: { 'CHANGELOG.md': '## 1.1\n### Added\n- Old\n### Fixed\n- Older\n' } },
    {
      files: {
        'CHANGELOG.md':
          '## 1.1\r\n### Added\r\n- Old\r\n- Tabs, in\r\n  any place\r\n### Fixed\r\n- Ends\r\n- Older\r\n',
        'changelog.d/12.feature.rst': 'Like this:\n',
        'docs/changes.rst': '1.1\n---\n\nBug fixes:\n\n* Words\n\nDeprecated\n~~~~~~~~~~\n\nLines\n',
        'pkg/news/feed.py': 'x = 1\n',
      },
    },
  );
  const { id, parents } = await history.head();
  expect(await changelogEntries(history, parents[0], id)).toEqual([
    { section: 'Added', text: 'Tabs, in\nany place' },
    { section: 'Fixed', text: 'Ends' },
    { section: 'feature', text: 'Like this:' },
    { section: 'Bug fixes', text: 'Words' },
    { section: 'Deprecated', text: 'Lines' },
  ]);
});
