import { execaSync } from 'execa';
import { beforeAll, describe, expect, test } from 'vitest';
import { folderToMine } from '../support/fixed-projects.ts';
import { canRunTests } from '../support/python.ts';
import { Upstream } from '../support/upstream.ts';
import { MINED_FIXTURE, releasedFiles } from './fixture.ts';

const RELEASED = releasedFiles('dataset', MINED_FIXTURE);
const minedDataset = () => folderToMine(RELEASED).commit();
const projectsIn = (folder, file) => [...new Set(folder.read(file).match(/(?<="repo":")[^"]+/g))];

let upstream: Upstream;
beforeAll(() => {
  upstream = new Upstream();
  for (const [file, input] of Object.entries(releasedFiles('upstream', MINED_FIXTURE))) {
    const cwd = upstream.path(file.replace('.fast-import', '.git'));
    upstream.git('init', '-q', '--bare', '--template=', cwd);
    execaSync('git', ['fast-import', '--quiet'], { cwd, input });
  }
});

describe('a dataset that aaec436 mined and verified', () => {
  test('builds offline with no finding and the figures that it had, and keeps what cannot be computed again', async () => {
    const folder = minedDataset();
    expect(await folder.json('build', '--offline')).toMatchObject({ exit: 0, findings: [], changes: [] });
    expect(await folder.json('figures')).toMatchObject(JSON.parse(MINED_FIXTURE.read('dataset-figures.json')));
    const outputs = /^(DATASHEET\.md|ATTRIBUTION\.md|datasheet\.lock\.json|licenses\/index\.json)$/;
    for (const [name, bytes] of Object.entries(RELEASED).filter(([each]) => !outputs.test(each)))
      expect(folder.read(name), name).toBe(String(bytes));
    await folder.commit().ok('check', '--strict');
  });

  test('gets no new flag from another audit, but for the statements that were not checked', async () => {
    const folder = minedDataset();
    await folder.ok('audit', ...upstream.flags);
    const { audited, byFlag } = (await folder.json('figures')).caveats;
    expect([audited, byFlag.map(({ value }) => value)]).toEqual([3, ['shipped', 'thin-statement']]);
  });

  test('has its killed edit finished, and its withheld records restored byte for byte', async () => {
    const folder = minedDataset().write(releasedFiles('killed-edit', MINED_FIXTURE));
    expect((await folder.ok('build', '--offline')).all).toContain('Its edit is now finished');
    expect(projectsIn(folder, 'oracles.jsonl')).toEqual(['acme/widget']);
    await folder.ok('withhold', '--restore', '--project', 'other', ...upstream.flags);
    expect(folder.read('oracles.jsonl')).toBe(String(RELEASED['oracles.jsonl']));
  });

  test.runIf(canRunTests)('passes `verify` again', async () => {
    const { results } = await minedDataset().json('verify', ...upstream.flags);
    expect(results.map(({ verdict }) => verdict)).toEqual(['PASS', 'PASS', 'PASS']);
  });

  test('is not mined twice: its records, its tried commits and its erratum all hold', async () => {
    // That release tried only added tests. Under today's default, its dropped commit has a better chance, and is tried again.
    const { projects } = await minedDataset()
      .replace('datasheet.yaml', 'mine: {', 'mine: { tests: added,')
      .json('mine', 'acme/widget', '--dry-run', '--no-install', ...upstream.flags);
    const outcomes = projects[0].outcomes.map(({ outcome }) => outcome);
    expect([outcomes.length, outcomes[0], outcomes.includes('candidate')]).toEqual([4, 'tried-before', false]);
  });

  test('has the same projects held out by its salt', async () => {
    const names = ['private/gizmo', 'later/one', 'later/two', 'later/three', 'later/four'];
    const { projects } = await minedDataset().json('mine', ...names, '--dry-run', ...upstream.flags);
    expect(projects.map(({ project }) => project)).toEqual(['later/four']);
  });
});
