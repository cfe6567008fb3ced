import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { BIN, dataset, Folder, record } from '../../support/folder.ts';
import { licenseText, MIT, Upstream } from '../../support/upstream.ts';

async function built(records = [record(1), record(2)], config = '') {
  const folder = dataset(records, config);
  await folder.ok('build');
  return folder;
}
const filesOf = ({ findings }) => findings.map(({ file }) => file);

describe('check', () => {
  test('passes after a build', async () => {
    const { stdout } = await (await built()).ok('--check', '--json');
    expect(JSON.parse(stdout)).toEqual({ findings: [], changes: [] });
  });

  test('names the figures that an appended record moved, and writes nothing', async () => {
    const folder = (await built()).append(record(3, { license: 'Apache-2.0' }));
    const before = folder.contents();
    const report = await folder.json('check');
    expect(report.exit).toBe(1);
    expect(filesOf(report)).toEqual(['DATASHEET.md', 'ATTRIBUTION.md', 'datasheet.lock.json']);
    expect(report.changes[0]).toEqual({ figure: 'records', from: 2, to: 3 });
    expect(report.changes).toContainEqual({ figure: 'byLicense.[Apache-2.0].records', from: null, to: 1 });
    expect((await folder.run('check')).stderr).toMatch(
      /^DATASHEET\.md:5: .*records 2 → 3.*\n +5 - \*\*2 records.*\n +\+ \*\*3 records/,
    );
    expect(folder.contents()).toEqual(before);
  });

  test('fails at the line of a number edited by hand, which build restores', async () => {
    const folder = await built();
    const original = folder.read('DATASHEET.md');
    folder.replace('DATASHEET.md', '**2 records', '**9 records');
    const line = original.split('\n').findIndex((text) => text.includes('**2 records')) + 1;
    expect((await folder.json('check')).findings).toMatchObject([{ code: 'drift', file: 'DATASHEET.md', line }]);
    await folder.ok('build');
    expect(folder.read('DATASHEET.md')).toBe(original);
  });

  test('fails when a record is edited and no count changes', async () => {
    const report = await (await built()).replace('oracles.jsonl', 'r1', 'r9').json('check');
    expect(report).toMatchObject({
      exit: 1,
      changes: [],
      findings: [{ file: 'datasheet.lock.json', message: expect.stringContaining('sha256 of oracles.jsonl') }],
    });
  });

  test('passes on a checkout with CRLF line ends', async () => {
    const folder = await built();
    for (const name of folder.list()) folder.replace(name, /\n/g, '\r\n');
    expect((await folder.ok('build')).stdout).toContain('up to date');
  });

  test('reports both lines of a duplicate, unless the promise is off', async () => {
    const records = [record(1, { fingerprint: 'f' }), record(2), record(1), record(4, { fingerprint: 'f' })];
    expect((await dataset(records).json('build')).findings).toMatchObject([
      { code: 'duplicate', line: 3, message: expect.stringContaining('id "r1" is on both line 1 and line 3') },
      { code: 'duplicate', line: 4, message: expect.stringContaining('fingerprint "f" is on both line 1 and line 4') },
    ]);
    const text = (await built(records, 'promises: { unique: false }')).read('DATASHEET.md');
    expect(text).toContain('2 records repeat');
    expect(text).not.toContain('No duplicates');
  });

  test('colours its diff when asked, and not under NO_COLOR', async () => {
    const folder = (await built()).append(record(3));
    folder.env = { FORCE_COLOR: '1' };
    expect((await folder.run('check')).stderr).toContain('\u001b[32m+ ');
    folder.env.NO_COLOR = '1';
    expect((await folder.run('check')).stderr).not.toContain('\u001b');
  });

  test('annotates in GitHub Actions, with paths from the workspace', async () => {
    const top = new Folder();
    const folder = top.sub('a,b', (await built()).append(record(3)).contents());
    folder.env = { GITHUB_ACTIONS: 'true', GITHUB_WORKSPACE: top.root };
    expect((await folder.run('check')).stdout).toMatch(
      /^::error file=a%2Cb\/DATASHEET\.md,line=5,title=drift::.*records 2 → 3.*%0A- /,
    );
    expect((await folder.json('check')).exit).toBe(1);
  });

  test('asks for an upgrade when a newer tool wrote the lock, and for a build when an older one did', async () => {
    const folder = await built();
    folder.replace('datasheet.lock.json', /"render": \d+/, '"render": 99');
    expect((await folder.failure('build')).message).toMatch(/Upgrade/);
    folder.replace('datasheet.lock.json', '"render": 99', '"render": 0');
    expect((await folder.json('check')).findings[0].message).toMatch(/older .*datasheet build/);
  });
});

test('the bytes do not depend on the time zone, the locale or the folder', async () => {
  const records = Array.from({ length: 1200 }, (_, id) =>
    record(id, { repo: `${'Iıiäz'[id % 5]}/x`, committed_at: '2023-12-31T23:59:00' }),
  );
  const [here, there] = [await built(records), dataset(records)];
  await execa('node', [BIN], { cwd: there.root, env: { TZ: 'Pacific/Pago_Pago', LC_ALL: 'tr_TR.UTF-8' } });
  expect(there.contents()).toEqual(here.contents());
});

test('after two branches each append a record, build mends the merge without a fetch', async () => {
  const upstream = new Upstream();
  const [a, b, c] = upstream.project(
    'a/x',
    { LICENSE: MIT },
    { LICENSE: licenseText('MIT', '2021 B') },
    { LICENSE: licenseText('MIT', '2022 C') },
  );
  const folder = new Folder({ 'oracles.jsonl': [a], '.gitattributes': 'oracles.jsonl merge=union\n' });
  await folder.ok(...upstream.flags);
  folder.commit().git('switch', '-qc', 'side');
  await folder.append(b).ok(...upstream.flags);
  folder.commit().git('switch', '-q', 'main');
  await folder.append(c).ok(...upstream.flags);
  expect(folder.commit().tryGit('merge', 'side').all).toMatch(/CONFLICT.*datasheet\.lock\.json/);
  expect(folder.read('DATASHEET.md')).toContain('**2 records');

  expect((await folder.json('check')).exit).toBe(1);
  await folder.ok('--offline');
  const fresh = new Folder({
    'oracles.jsonl': folder.read('oracles.jsonl'),
    '.gitattributes': folder.read('.gitattributes'),
  });
  await fresh.ok(...upstream.flags);
  expect(folder.contents()).toEqual(fresh.contents());
});
