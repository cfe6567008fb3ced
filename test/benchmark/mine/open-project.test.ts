import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { type OpenProject, openProject } from '../../../src/benchmark/mine/open-project.ts';
import { parseConfig } from '../../../src/dataset/config/config.ts';
import { hiddenEntry } from '../../../src/dataset/config/removed.ts';
import { sha256 } from '../../../src/dataset/text/digest.ts';
import { cachedClonePath } from '../../../src/dataset/upstream/cached-clones.ts';
import { Retries } from '../../../src/dataset/upstream/retries.ts';
import { Folder } from '../../support/folder.ts';
import { serveGit } from '../../support/git-server.ts';
import { licenseText, MIT, Upstream } from '../../support/upstream.ts';

const HTTP = 'licenses: { protocols: [http] }\n';
const ZLIB = licenseText('Zlib');
const RIDER = `${MIT}\nThe Software shall not be used for commercial purposes.\n`;

function open(url: string, config: string, options = {}): ReturnType<typeof openProject> {
  return openProject({ name: 'a/x', url }, parseConfig(config), { retries: new Retries(() => {}, 1), ...options });
}

test('the history of a refused project is never fetched, even from an old server', async () => {
  const upstream = new Upstream();
  upstream.project('a/x', { LICENSE: MIT }, { LICENSE: ZLIB });
  // Without the first commit's tree, the server fails any fetch that goes further back than the tip.
  const tree = upstream.git('-C', 'a/x.git', 'rev-parse', 'main^^{tree}');
  upstream.delete(`a/x.git/objects/${tree.slice(0, 2)}/${tree.slice(2)}`);
  for (const protocol2 of [true, false]) {
    const url = `${(await serveGit(upstream.root, { protocol2 })).url}/a/x.git`;
    expect(await open(url, HTTP)).toEqual({ refused: 'Zlib is not on the allow-list' });
    expect(existsSync(cachedClonePath(url))).toBe(false);
  }
});

test('an allowed project is cloned into the cache, where an offline run finds it', async () => {
  const upstream = new Upstream();
  const [first] = upstream.project('a/x', { COPYING: MIT }, { LICENSE: MIT });
  const server = await serveGit(upstream.root);
  const url = `${server.url}/a/x.git`;
  await expect(open(url, '')).rejects.toThrow('licenses.protocols');
  await expect(open(url, HTTP, { offline: true })).rejects.toThrow('not in the cache');
  expect(await open(url, `${HTTP}removed: ['${hiddenEntry('A')}']`)).toEqual({
    refused: 'under `removed` in datasheet.yaml',
  });
  expect(server.requests).toEqual([]);

  await open(url, HTTP);
  server.close();
  const { licenseAt } = (await open(url, HTTP, { offline: true })) as OpenProject;
  expect(await licenseAt(first.commit, ['code.py'])).toEqual({ license: 'MIT', licenseFile: 'COPYING' });
});

test('a commit is accepted only if a strict check of its record would pass', async () => {
  const marked = '# SPDX-License-Identifier: GPL-3.0-only\nVERSION = 1\n';
  const cases: [tree: object, verdict: string][] = [
    [{}, 'unclear licence: the commit has no licence file'],
    [{ 'package.json': '{"license": "MIT"}' }, 'unclear licence: the commit has no licence file'],
    [{ LICENSE: '\n' }, 'unclear licence: the licence file is empty'],
    [{ LICENSE: RIDER }, 'unclear licence: the text differs from the standard one'],
    [{ LICENSE: MIT, 'LICENSE-lib': 'The lib folder is under the GNU GPL.' }, 'stricter terms than MIT'],
    [{ LICENSE: MIT, 'code.py': marked }, 'marked as GPL-3.0-only'],
    // The record would have the parent's file too.
    [{ LICENSE: MIT }, 'marked as GPL-3.0-only'],
    [{ 'LICENSE-MIT': MIT, 'LICENSE-ZLIB': ZLIB }, 'MIT OR Zlib LICENSE-MIT'],
    [{ 'LICENSES/MIT.txt': MIT, 'LICENSES/Zlib.txt': ZLIB }, 'MIT AND Zlib LICENSES'],
    [{ LICENSE: MIT }, 'MIT LICENSE'],
  ];
  const upstream = new Upstream();
  const records = upstream.project('a/x', ...cases.map(([tree]) => tree));
  const config = 'licenses: { allow: any }';
  const { licenseAt } = (await open('', config, { mirror: upstream.root })) as OpenProject;
  const verdicts = await Promise.all(records.map(({ commit }) => licenseAt(commit, ['code.py'])));
  expect(verdicts.map((verdict) => Object.values(verdict).join(' '))).toEqual(
    cases.map(([, verdict]) => expect.stringContaining(verdict)),
  );

  const accepted = verdicts.flatMap((verdict, index) =>
    'refused' in verdict ? [] : { ...records[index], license: verdict.license, license_file: verdict.licenseFile },
  );
  const folder = new Folder({ 'oracles.jsonl': accepted, 'datasheet.yaml': config });
  const { codes } = await folder.json('build', ...upstream.flags);
  expect(codes.filter((code: string) => code.startsWith('license'))).toEqual([]);
});

test('an approval settles an unclear text', async () => {
  const upstream = new Upstream();
  const [{ commit }] = upstream.project('a/x', { LICENSE: RIDER });
  const options = { mirror: upstream.root };
  expect(await open('', '', options)).toHaveProperty('refused');
  const { licenseAt } = (await open('', `licenses: { approved: { ${sha256(RIDER)}: MIT } }`, options)) as OpenProject;
  expect(await licenseAt(commit, [])).toEqual({ license: 'MIT', licenseFile: 'LICENSE' });
});
