import { expect, test } from 'vitest';
import { findCandidates } from '../../../src/benchmark/mine/fixes/candidates.ts';
import { matchTickets } from '../../../src/benchmark/mine/tickets/match.ts';
import { History } from '../../../src/dataset/upstream/history.ts';
import { findReverted } from '../../../src/dataset/upstream/reverts.ts';
import { caveatsOf } from '../../support/caveats.ts';
import { commitGraph } from '../../support/commit-graph.ts';
import { dataset } from '../../support/folder.ts';

const code = (line, rest = '') =>
  `def count(rows):\n    rows = list(rows)\n${line}\n\n\ndef other():\n    pass\n${rest}`;
const m = (...parts) => ({ files: { 'm.py': code(...parts) } });
const [BROKEN, FIXED, OTHER] = ['    return len(rows) - 1', '    return len(rows)', '    return sum(1 for _ in rows)'];
const GUARDED = `    if not rows:\n        return 0\n${BROKEN}`;
const root = { files: { 'm.py': code(BROKEN), 'README.md': '' } };
const fix = { message: 'X-1 Fix the count', files: { 'm.py': code(FIXED), 'test_m.py': 'def test_count(): pass\n' } };
const side = { parents: ['root'], files: { 'README.md': 'a' } };
const merge = { parents: ['side', 'fix'], files: fix.files };

/** The commits may be a function of the ids, for a message that names an earlier commit. */
function graphOf(commits) {
  if (typeof commits !== 'function') return commitGraph({ root, fix, ...commits });
  return graphOf(commits(graphOf(commits({})).ids));
}
const reverts = (id) => `Undo\n\nThis reverts commit ${id}.`;

test.each([
  ['by hand', true, { undo: m(BROKEN) }],
  [
    'by hand, with a comment and other changes',
    true,
    { a: m(FIXED, 'A = 1\n'), undo: m(`    # Too soon\n${BROKEN}`, 'A = len(rows)\n') },
  ],
  ['and then fixed in another way', true, { undo: m(BROKEN), again: m(OTHER) }],
  [
    'after a rename',
    true,
    { move: { files: { 'm.py': null, 'n.py': code(FIXED) } }, undo: { files: { 'n.py': code(BROKEN) } } },
  ],
  ['with the merge that brought it', true, { side, merge, undo: m(BROKEN) }],
  ['on its own branch, before the merge', true, { undo: m(BROKEN), side, merge: { parents: ['side', 'undo'] } }],
  ['where it only added lines', true, { fix: m(GUARDED), undo: m(BROKEN) }],
  ['with a conflict', true, (ids) => ({ a: m(OTHER), undo: { message: reverts(ids.fix), ...m(`${OTHER} - 1`) } })],
  [
    'with its merge, and a conflict',
    true,
    (ids) => ({ side, merge, undo: { message: reverts(ids.merge), ...m(`${OTHER} - 1`) } }),
  ],
  ['twice', true, { undo: m(BROKEN), again: m(FIXED), undoAgain: m(BROKEN) }],
  [
    'but made again',
    false,
    (ids) => ({ undo: { message: reverts(ids.fix), ...m(BROKEN) }, again: m(FIXED), a: m(OTHER) }),
  ],
  ['only in its test', false, (ids) => ({ undo: { message: reverts(ids.fix), files: { 'test_m.py': null } } })],
  ['only on another branch', false, { undo: m(BROKEN), tip: { parents: ['fix'] } }],
  ['no, only rewritten', false, { a: m(OTHER) }],
  [
    'no, only deleted with its function',
    false,
    { fix: m(GUARDED), a: { files: { 'm.py': 'def other():\n    pass\n' } } },
  ],
  [
    'no, only moved to another file',
    false,
    { fix: m(GUARDED), a: { files: { ...m(BROKEN).files, 'n.py': 'if not rows:\n  return 0\n' } } },
  ],
  ['a year later', true, { undo: { day: 365, ...m(BROKEN) } }],
  ['no, only retired a year after it added lines', false, { fix: m(GUARDED), a: { day: 365, ...m(BROKEN) } }],
  ['no, only merged late', false, { side: { parents: ['root'], ...m(BROKEN, 'A = 1\n') }, merge }],
])('a fix that is reverted %s: %s', async (_, expected, commits) => {
  const { gitDir, ids } = graphOf(commits);
  const reverted = await findReverted(new History(gitDir), [{ before: ids.root, after: ids.fix, paths: ['m.py'] }]);
  expect(reverted.size === 1).toBe(expected);
});

test('`mine` drops a reverted fix, and a ticket whose work was undone and not redone', async () => {
  const undo = { message: 'Revert "X-1 Fix the count"', ...m(BROKEN) };
  const { gitDir, ids } = graphOf({ undo });
  const history = new History(gitDir);
  expect((await findCandidates(history, { maxFiles: 1 })).screened).toEqual([{ commit: ids.fix, dropped: 'reverted' }]);
  const tickets = [{ id: 'X-1', title: 'The count' }];
  expect(await matchTickets(history, tickets)).toMatchObject([{ isReverted: true }]);
  const redone = graphOf({ undo, again: { message: 'X-1 Try again', ...m(OTHER) } });
  expect(await matchTickets(new History(redone.gitDir), tickets)).toMatchObject([{ isReverted: false }]);
});

test('`audit` flags a commit or a patch that was reverted, and replaces the caveats of an earlier release', async () => {
  const { upstream, gitDir, ids } = graphOf({
    undo: m(BROKEN),
    unmerged: { parents: ['root'], ...m(OTHER) },
    tip: { parents: ['undo'] },
  });
  const patchTo = (commit) => upstream.git('-C', gitDir, 'diff', ids.root, commit, '--', 'm.py');
  const folder = dataset(
    [
      { id: 'commit', repo: 'a/x', commit: ids.fix },
      { id: 'never applied', repo: 'a/x', commit: ids.root, patch: `${patchTo(ids.unmerged)}\n` },
      { id: 'patch', repo: 'a/x', commit: ids.root, patch: `${patchTo(ids.fix)}\n` },
    ],
    'roles: { patch: patch }\n',
  );
  await folder.ok('audit', ...upstream.flags);
  const caveats = caveatsOf(folder);
  expect(caveats.map(({ flags }) => flags)).toEqual([['reverted'], [], ['reverted']]);

  folder.write({ 'caveats.jsonl': caveats.map((caveat) => ({ ...caveat, flags: [], format: 1 })) });
  await folder.ok('build');
  expect(folder.read('DATASHEET.md')).toMatch(/`reverted` .* not checked/);
  await folder.ok('audit', ...upstream.flags);
  expect(caveatsOf(folder)).toEqual(caveats);
  expect(folder.read('DATASHEET.md')).toMatch(/`reverted` .* 2 \|/);
});
