import { expect, test } from 'vitest';
import { detectCi } from '../../src/cli/ci.ts';
import { dataset, Folder, record } from '../support/folder.ts';

test('in CI, the check finds a record that an early commit of a push deleted', async () => {
  const folder = dataset([record(1), record(2)], 'promises: { appendOnly: true }');
  await folder.ok('build');
  const before = folder.commit().git('rev-parse', 'HEAD');
  await folder
    .write({ 'oracles.jsonl': [record(1)] })
    .commit()
    .ok('build');
  folder.commit().commit();
  const event = new Folder({ 'event.json': JSON.stringify({ before }) }).path('event.json');
  for (const env of [{ CI_COMMIT_BEFORE_SHA: before }, { GITHUB_EVENT_NAME: 'push', GITHUB_EVENT_PATH: event }]) {
    folder.env = { CI: 'true', ...env };
    expect((await folder.json('check')).codes).toEqual(['not-append-only']);
  }
});

test("a branch's first push has no commit before it", () => {
  expect(detectCi({ CI: 'true', CI_COMMIT_BEFORE_SHA: '0'.repeat(40) })).toEqual({ target: undefined });
});
