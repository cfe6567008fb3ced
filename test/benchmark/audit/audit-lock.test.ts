import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { cachedClonePath } from '../../../src/dataset/upstream/cached-clones.ts';
import { caveatsOf } from '../../support/caveats.ts';
import { servedDataset } from '../../support/served.ts';

/** Starts an audit, and holds back the answers for `a/slow` until `meanwhile` has run. */
async function auditAround(meanwhile) {
  const served = await servedDataset(['a/slow', 'a/kept'], '  texts: false\n');
  const { server, folder } = served;
  await folder.ok('build');
  const [answer] = server.http.listeners('request');
  let done: Promise<unknown> | undefined;
  server.http.removeAllListeners('request').on('request', async (request, response) => {
    if (request.url.includes('slow')) {
      done ??= meanwhile(served);
      await done;
    }
    answer(request, response);
  });
  return { ...served, audited: await folder.ok('audit') };
}

test('a takedown runs while `audit` waits for that project, and nothing of it comes back', async () => {
  const { folder, records, audited } = await auditAround(({ folder }) => folder.ok('remove', 'a/slow'));
  expect(audited.all).toContain('Audited 1 record');
  expect(caveatsOf(folder).map(({ project }) => project)).toEqual(['a/kept']);
  expect(existsSync(cachedClonePath(records[0].repo_url))).toBe(false);
  await folder.ok('check');
});

test('a record that is added meanwhile counts as not audited, and the shares are of the others', async () => {
  const { folder } = await auditAround(({ folder, records }) =>
    folder.append({ ...records[1], id: 'late' }).ok('build'),
  );
  const { caveats } = await folder.json('figures');
  expect(caveats).toMatchObject({
    audited: 2,
    unaudited: 1,
    bySize: [{ share: 1 }],
    byFlag: [{ share: 1 }],
    byYear: [{ share: 1 }],
  });
  expect(folder.read('DATASHEET.md')).toMatch(/\| 2 +\| +2 \| +100/);
  await folder.ok('check');
});
