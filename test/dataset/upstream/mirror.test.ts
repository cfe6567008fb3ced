import { randomBytes } from 'node:crypto';
import { expect, onTestFinished, test, vi } from 'vitest';
import { localStore } from '../../../src/dataset/upstream/local-store.ts';
import { Mirror } from '../../../src/dataset/upstream/mirror.ts';
import { type ObjectStore, Revision } from '../../../src/dataset/upstream/repository.ts';
import { Folder } from '../../support/folder.ts';
import { processesNaming } from '../../support/processes.ts';
import { Upstream } from '../../support/upstream.ts';

function open({ root }: Folder): Mirror {
  const mirror = new Mirror(root);
  onTestFinished(() => mirror.close());
  return mirror;
}

async function licenseIn(store: ObjectStore, commit: string, path = 'LICENSE'): Promise<string> {
  const revision = new Revision(store, commit);
  return (await revision.read(await revision.find(path))).toString('latin1');
}

function read(mirror: Mirror, { repo, commit }: { repo: string; commit: string }, path?: string): Promise<string> {
  return mirror.withProject(repo, (store) => licenseIn(store, commit, path));
}

test('one git process reads all that a project needs, and ends with the mirror', async () => {
  const upstream = new Upstream();
  const records = ['one', 'two', 'three'].flatMap((name) => upstream.project(`a/${name}`, { 'docs/LICENSE': name }));
  vi.stubEnv('GIT_TRACE', upstream.path('trace'));
  const mirror = open(upstream);
  const texts: string[] = [];
  for (const record of records) texts.push(await read(mirror, record, 'docs/LICENSE'));
  expect(texts).toEqual(['one', 'two', 'three']);
  expect(upstream.read('trace').match(/git cat-file/g)).toHaveLength(3);
  await mirror.close();
  expect(processesNaming(upstream.root)).toEqual([]);
});

test('a file that arrives in many chunks keeps its bytes', async () => {
  const upstream = new Upstream();
  const bytes = Buffer.concat([randomBytes(2 ** 20), Buffer.from(' missing\n')]);
  const [record] = upstream.project('a/large', { LICENSE: bytes });
  expect(await read(open(upstream), record)).toBe(bytes.toString('latin1'));
});

test("a project is never read from another's repository, even after its job has ended", async () => {
  const upstream = new Upstream();
  const [one, two] = ['one', 'two'].flatMap((name) => upstream.project(`a/${name}`, { LICENSE: name }));
  const mirror = open(upstream);
  const late = await mirror.withProject(one.repo, async (store) => store);
  expect(await Promise.all([read(mirror, two), licenseIn(late, one.commit)])).toEqual(['two', 'one']);
  await expect(read(mirror, { ...two, commit: one.commit })).rejects.toThrow('the mirror lacks the cited commit');
});

test.each([' spaces  ', `it's "$HOME" \`pwd\` *`, 'back\\slash', 'список', 'two\nlines'])(
  'a mirror may be in a folder named %j',
  async (name) => {
    const upstream = new Upstream();
    const [record] = upstream.project(`${name}/a/one`, { LICENSE: 'one' });
    expect(await read(open(upstream.sub(name)), { ...record, repo: 'a/one' })).toBe('one');
  },
);

test("a damaged repository gives git's reason, and the next project is still read", async () => {
  const upstream = new Upstream();
  const [bad, good] = ['bad', 'good'].flatMap((name) => upstream.project(`a/${name}`, { LICENSE: name }));
  upstream.write({ 'a/bad.git/config': '[core' });
  const mirror = open(upstream);
  await expect(read(mirror, bad)).rejects.toThrow(/^the mirror cannot be read \(git failed: bad config line/);
  expect(await read(mirror, good)).toBe('good');
});

test('a partial clone does not fetch the file that it lacks', async () => {
  const upstream = new Upstream();
  const [record] = upstream.project('a/one', { LICENSE: 'one' });
  upstream.git('-C', 'a/one.git', 'config', 'uploadpack.allowFilter', 'true');
  const clones = new Folder();
  clones.git('clone', '-q', '--bare', '--filter=blob:none', `file://${upstream.path('a/one.git')}`, 'a/one.git');
  const directly = await licenseIn(localStore(clones.path('a/one.git'), 'the mirror'), record.commit).catch(String);
  expect(directly).toMatch(/the mirror (lacks|cannot be read)/);
  expect(await read(open(clones), record).catch(String)).toBe(directly);
});

test("replacement objects and a hook's variables do not change what is read", async () => {
  const upstream = new Upstream();
  const [first, second] = upstream.project('a/one', { LICENSE: 'first' }, { LICENSE: 'second' });
  const [other] = upstream.project('a/other', { LICENSE: 'other' });
  upstream.git('-C', 'a/one.git', 'replace', second.commit, first.commit);
  vi.stubEnv('GIT_ALTERNATE_OBJECT_DIRECTORIES', upstream.path('a/other.git/objects'));
  const mirror = open(upstream);
  expect(await read(mirror, second)).toBe('second');
  await expect(read(mirror, { ...other, repo: 'a/one' })).rejects.toThrow('the mirror lacks the cited commit');
});

test('a missing git is reported', async () => {
  const upstream = new Upstream();
  const [record] = upstream.project('a/one', { LICENSE: 'one' });
  vi.stubEnv('PATH', new Folder().root);
  await expect(read(open(upstream), record)).rejects.toThrow('git was not found');
});
