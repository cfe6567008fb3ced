import { beforeAll, describe, expect, test, vi } from 'vitest';
import { makeRepositories } from '../../sample/build.ts';
import { CORPUS, mineRepositories, readRecords } from '../../sample/mine.ts';
import { Folder } from '../support/folder.ts';
import { canRunTests } from '../support/python.ts';

const committed = await readRecords(CORPUS);
/** `npm test` mines only these: one has a function record, and the other a file record. */
const FEW = ['folio-web/pageturn', 'loopcraft/spanset'];

/** The sample is append-only, so its records lack the fields that the miner has gained since. */
const comparable = (records) =>
  Object.fromEntries(
    records.map(
      ({
        fingerprint,
        language,
        validator,
        validated_at,
        authored_at,
        mine_settings,
        problem_statement,
        ...fields
      }) => [fields.id, fields],
    ),
  );

describe('the sample', () => {
  let mirror: Folder;
  let projects: string[];

  beforeAll(async () => {
    mirror = new Folder();
    projects = await makeRepositories(mirror.root);
  });

  test('has a record for each fix, at the same commit over an earlier build, whatever the environment says', async () => {
    vi.stubEnv('TZ', 'Pacific/Auckland');
    vi.stubEnv('GIT_DEFAULT_HASH', 'sha256');
    vi.stubEnv('GIT_COMMITTER_NAME', 'Other');
    vi.stubEnv('GIT_WORK_TREE', mirror.path('elsewhere'));
    await makeRepositories(mirror.root);
    vi.unstubAllEnvs();

    const fixes = projects.flatMap((repo) =>
      mirror.git('-C', `${repo}.git`, 'rev-list', 'main', '--', 'tests').split('\n'),
    );
    expect(fixes.sort()).toEqual(committed.map(({ commit }) => commit).sort());
  });

  test.skipIf(!canRunTests)('is what mining its repositories gives', { timeout: 600_000 }, async () => {
    const chosen = import.meta.env.MODE === 'environments' ? projects : FEW;
    const expected = committed.filter(({ repo }) => chosen.includes(repo));
    expect(new Set(expected.map(({ granularity }) => granularity))).toEqual(new Set(['function', 'file']));
    expect(comparable(await mineRepositories(mirror.root, chosen))).toEqual(comparable(expected));
  });
});
