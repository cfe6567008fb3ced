import { beforeAll, describe, expect, test } from 'vitest';
import { Folder, madeOnce, NO_TEXTS } from '../../support/folder.ts';
import { MIT, Upstream } from '../../support/upstream.ts';
import { addCommits, idsIn, MINE_TICKETS, recordsIn, ticketHistory, withTickets } from './projects.ts';

const FILE = 'datasheet.decisions';
const NEXT_FIX = { message: 'T-4: mend more', files: { 'src/File4.java': '4' }, day: 9 };

let upstream: Upstream;
beforeAll(() => {
  upstream = new Upstream();
  for (const repo of ['shy/quince', 'a/two', 'a/three']) addCommits(upstream, repo, ticketHistory(repo));
  addCommits(upstream, 'fork/later', [...ticketHistory('shy/quince'), NEXT_FIX]);
  addCommits(upstream, 'fork/early', [...ticketHistory('shy/quince').slice(0, 2), NEXT_FIX]);
  addCommits(upstream, 'fork/two', [...ticketHistory('a/two'), NEXT_FIX]);
});

async function mine(folder, ...args) {
  const result = await folder.json(...MINE_TICKETS, ...upstream.flags, ...args);
  expect(result.exit, JSON.stringify(result.findings)).toBe(0);
  return result;
}
const mined = madeOnce(async (config, ...args) => {
  const folder = withTickets({ 'datasheet.yaml': NO_TEXTS + config });
  await mine(folder, ...args);
  return folder;
});
function cloneOf(folder, ...flags) {
  const clone = new Folder();
  clone.git('clone', '-q', ...flags, `file://${folder.commit().root}`, '.');
  return clone;
}
const projectsIn = (folder, file) => [...new Set(recordsIn(folder, file).map(({ repo }) => repo))];
const published = (folder) =>
  folder
    .commit()
    .git('ls-files')
    .split('\n')
    .map((file) => file + folder.read(file))
    .join();

describe('a record that an erratum retracted', () => {
  const retracted = madeOnce(async () => {
    const folder = (await mined('promises: { appendOnly: true }\n', 'shy/quince')).commit();
    await folder.replace('oracles.jsonl', /.*T-2.*\n/, '').ok('erratum', 'A wrong label.', '--offline');
    return folder;
  });
  const ticketsIn = (folder) => recordsIn(folder).map(({ ticket }) => ticket);

  test('stays out in a shallow clone, also from a fork, until its line says otherwise', async () => {
    const clone = cloneOf(await retracted(), '--depth=1');
    const { projects } = await mine(clone, 'shy/quince', 'fork/later');
    expect(projects.map(({ counts }) => counts.excluded)).toEqual([1, 1]);
    expect(ticketsIn(clone)).toEqual(['T-1', 'T-3', 'T-4']);
    await mine(clone.replace(FILE, '"deleted"', '"restored"'), 'shy/quince');
    expect(ticketsIn(clone)).toContain('T-2');
  });

  test('stays out if only the erratum tells of it', async () => {
    const folder = (await retracted()).delete(FILE);
    const [clone, shallow] = [cloneOf(folder), cloneOf(folder, '--depth=1')];
    await mine(clone, 'fork/later', 'shy/quince');
    await mine(shallow, 'shy/quince');
    expect([ticketsIn(clone), ticketsIn(shallow)]).toEqual([
      ['T-1', 'T-3', 'T-4'],
      ['T-1', 'T-3'],
    ]);
  });
});

test("an erratum that gives only a fix's id keeps that commit out of a fork", async () => {
  addCommits(upstream, 'fork/python', [
    { message: 'Start', files: { LICENSE: MIT, 'm.py': 'def f():\n    return 0\n' } },
    { message: 'Fix f', files: { 'm.py': 'def f():\n    return 1\n', 'test_m.py': 'def test_f():\n    pass\n' } },
  ]);
  const commit = upstream.git('--git-dir', 'fork/python.git', 'rev-parse', 'main');
  const folder = new Folder();
  const counts = async () =>
    (await folder.json('mine', 'fork/python', '--dry-run', ...upstream.flags)).projects[0].counts;
  expect(await counts()).toEqual({ candidate: 1 });
  folder.write({
    'errata.yaml': `- { text: Wrong., changes: [{ before: ab, id: a__x-${commit.slice(0, 8)}, project: a/x }] }`,
  });
  expect(await counts()).toEqual({ excluded: 1 });
});

test('records that the licence rules refused stay out once the licence is allowed, but not the rest of their project', async () => {
  const folder = await mined('', 'a/two', '--limit', '2');
  await folder.replace('datasheet.yaml', /$/, '  allow: [ISC]\n').ok('withhold', '--offline');
  const clone = cloneOf(folder).write({ 'datasheet.yaml': NO_TEXTS });
  expect((await mine(clone, 'a/two')).projects[0].counts).toEqual({ excluded: 2, kept: 1 });
});

describe.each([
  ['withheld', ['withhold', '--project', 'shy/quince']],
  ['taken down', ['remove', 'shy']],
])('a project that was %s', (_, command) => {
  const ALL = ['shy/quince', 'fork/later', 'fork/early'];
  const undo = (folder) => folder.write({ 'datasheet.yaml': NO_TEXTS });

  test('before any commit stays out of a clone with its forks, unnamed, until that is undone', async () => {
    const folder = await mined('', 'a/two', 'shy/quince', '--since', '2024-01-04');
    await folder.ok(...command, '--offline');
    const clone = cloneOf(folder, '--depth=1');
    const { projects } = await mine(clone, ...ALL);
    expect(projects.map(({ status }) => status)).toEqual(['refused', 'refused', 'refused']);
    const shown = command[0] === 'remove' ? published(clone) : clone.read(FILE);
    expect(JSON.stringify(projects.slice(1)) + shown).not.toMatch(/shy|quince/);

    await undo(folder).ok('withhold', '--restore', '--offline');
    const after = cloneOf(folder);
    await mine(after, ...ALL);
    expect(projectsIn(after)).toEqual(['a/two', ...ALL]);
  });

  test('after a commit is let in again by a clone that has no copy of its records', async () => {
    const folder = (await mined('', 'a/two', 'shy/quince')).commit();
    await folder.ok(...command, '--offline');
    const clone = undo(cloneOf(folder));
    if (command[0] === 'withhold') await clone.ok(...command, '--restore', '--offline');
    await mine(clone, 'shy/quince');
    expect(idsIn(clone)).toHaveLength(6);
  });

  test('stays out if only git, or only `.withheld/`, tells of it', async () => {
    const folder = (await mined('', 'a/two', 'shy/quince')).commit();
    await folder.ok(...command, '--offline');
    const clone = cloneOf(folder.delete(FILE));
    for (const each of [clone, folder.delete('.git')]) {
      await mine(each, ...ALL);
      expect(projectsIn(each)).toEqual(['a/two']);
    }
  });
});

test('the original of a removed fork is still mined, but for what they are known to share', async () => {
  const folder = await mined('', 'fork/early', '--limit', '1');
  await mine(folder, 'shy/quince', '--since', '2024-01-04');
  await folder.ok('remove', 'fork', '--offline');
  const clone = cloneOf(folder);
  await mine(clone, 'shy/quince');
  expect(recordsIn(clone).map(({ ticket }) => ticket)).toEqual(['T-3', 'T-2']);
});

test('a project that was never mined is known by its clone at the takedown', async () => {
  const folder = await mined('', 'a/two');
  await folder.ok('remove', 'shy/quince', ...upstream.flags);
  expect((await mine(folder, 'fork/early')).projects[0].reason).toContain('removed project');
});

test("two branches' decisions merge, and a damaged line stops `mine` but no takedown", async () => {
  const folder = (await mined('', 'shy/quince', 'a/two', 'a/three')).commit();
  const other = cloneOf(folder);
  await other.ok('withhold', '--project', 'a/two', '--offline');
  await folder.ok('withhold', '--project', 'shy', '--offline');
  folder.commit().tryGit('pull', '--no-rebase', other.commit().root);
  expect(folder.read(FILE).match(/^<<<|"withheld"/gm)).toEqual(['"withheld"', '"withheld"']);

  other.replace(FILE, /$/, '{"format":1,\n');
  expect(await other.failure(...MINE_TICKETS, 'a/two', '--offline')).toMatchObject({ file: FILE, line: 5 });
  await other.ok('remove', 'shy', '--offline');
  expect(other.read(FILE)).toMatch(/"removed".*\n\{"format":1,\n$/s);
});

describe('a held-out project', () => {
  const SALT = '.mining/salt.json';
  const settings = (share) => `promises: { heldOut: private.jsonl }\nmine: { heldOut: ${share} }\n`;
  let origin: Folder;
  beforeAll(async () => {
    origin = await mined(settings(0), 'a/three');
    await mine(
      origin.replace('datasheet.yaml', 'heldOut: 0', 'heldOut: 1'),
      'a/two',
      'shy/quince',
      '--since',
      '2024-01-03',
    );
    origin.replace('datasheet.yaml', 'heldOut: 1', 'heldOut: 0.000001');
    await origin.ok('--offline');
  });
  const whole = () => ({ 'private.jsonl': origin.read('private.jsonl'), [SALT]: origin.read(SALT) });

  test.each([
    ['an empty held-out file', () => ({ 'private.jsonl': '' }), 'is empty'],
    ['an empty held-out file and the salt', () => ({ ...whole(), 'private.jsonl': '\n' }), 'is empty'],
    [
      'an old held-out file',
      () => ({ ...whole(), 'private.jsonl': recordsIn(origin, 'private.jsonl').slice(0, 2) }),
      'lacks 2 records',
    ],
    ['no salt', () => ({ 'private.jsonl': whole()['private.jsonl'] }), 'salt.json is not here'],
    [
      'another salt',
      () => ({ ...whole(), [SALT]: JSON.stringify({ format: 1, salt: '1'.repeat(64) }) }),
      'not the salt',
    ],
  ])('stops `mine` in a clone that has %s', async (_, files, cause) => {
    const clone = cloneOf(origin).write(files());
    const before = clone.contents();
    expect((await clone.failure(...MINE_TICKETS, 'shy/quince', ...upstream.flags)).message).toContain(cause);
    expect(clone.contents()).toEqual(before);
  });

  test('stays held out and unnamed under another name, even as a fork that has none of its records', async () => {
    const clone = cloneOf(origin).write(whole());
    const result = await mine(clone, 'fork/early', 'fork/later');
    expect(projectsIn(clone, 'private.jsonl')).toEqual(['a/two', 'shy/quince', 'fork/early', 'fork/later']);
    expect(JSON.stringify(result) + published(clone)).not.toMatch(/fork\W|quince|a\/two/);
  });

  test('loses a record for good if the maintainer says so', async () => {
    const clone = cloneOf(origin).write(whole()).replace('private.jsonl', /.*\n/, '');
    await mine(clone.replace(FILE, '"held-out"', '"deleted"'), 'a/two', '--since', '2024-01-03');
    expect(idsIn(clone, 'private.jsonl')).toHaveLength(3);
  });

  test('takes its fork with it in the run that first holds it out', async () => {
    // Under this salt, a/two is below one half and fork/two is above.
    const folder = withTickets({
      'datasheet.yaml': NO_TEXTS + settings(0.5),
      [SALT]: JSON.stringify({ format: 1, salt: '0'.repeat(64) }),
    });
    expect((await mine(folder, 'fork/two', '--dry-run')).heldOut.projects).toBe(0);
    await mine(folder, 'a/two', 'fork/two');
    expect([projectsIn(folder, 'private.jsonl'), folder.has('oracles.jsonl')]).toEqual([['a/two', 'fork/two'], false]);
  });

  test('that was chosen by hand is known by its records, and must all be there', async () => {
    const folder = await mined('', 'a/three', 'shy/quince', 'fork/two', '--since', '2024-01-03');
    const records = recordsIn(folder);
    folder.delete('caveats.jsonl').write({
      'datasheet.yaml': NO_TEXTS + settings(0),
      'oracles.jsonl': [...records.slice(0, 2), records.at(-1)],
      'private.jsonl': [...records.slice(2, 4), { ...records[4], repo: 'a/two' }],
    });
    const { heldOut } = await mine(folder, 'fork/later', 'fork/two');
    expect([heldOut.refused, idsIn(folder).length, projectsIn(folder, 'private.jsonl')]).toEqual([
      1,
      3,
      ['shy/quince', 'a/two', 'fork/later'],
    ]);
    folder.replace('private.jsonl', /.*\n/, '');
    expect((await folder.failure(...MINE_TICKETS, 'a/two', ...upstream.flags)).message).toContain('lacks 1 record');
  });
});
