import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { dataset, record } from '../support/folder.ts';
import { hooked } from '../support/hooked.ts';
import { mergeStaleBranch } from '../support/stale-merge.ts';

test('a merge without conflicts that leaves the outputs stale is refused, until they are rebuilt', async () => {
  const [HOOK, script] = ['.git/hooks/pre-merge-commit', '#!/usr/bin/env perl\n'];
  const folder = dataset([record(1)], '', { [HOOK]: script });
  chmodSync(folder.path(HOOK), 0o755);
  const commit = await hooked(folder);
  await folder.ok('build');

  expect(mergeStaleBranch(folder.commit())).toMatchObject({
    exit: 1,
    all: expect.stringMatching(/records 1 → 2.*Not committing merge/s),
  });
  await folder.ok('build');
  expect(commit('-a').exit).toBe(0);
  await folder.ok('hook', 'uninstall');
  expect(folder.read(HOOK)).toBe(script);
});

test("a merge that drops the other branch's records breaks appendOnly", async () => {
  const folder = dataset([record(1)], 'promises: { appendOnly: true }\n');
  await hooked(folder);
  await folder.ok('build');
  folder.commit().git('checkout', '-qb', 'other');
  await folder.append(record(2)).ok('build');
  folder.commit().git('checkout', '-q', 'main');
  expect(folder.commit().tryGit('merge', '--no-edit', '--strategy=ours', 'other')).toMatchObject({
    exit: 1,
    all: expect.stringContaining('not-append-only'),
  });
});
