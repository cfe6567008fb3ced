import { Folder } from './folder.ts';
import { serveGit } from './git-server.ts';
import { MIT, Upstream } from './upstream.ts';

/** A dataset with one record for each project, whose repositories a loopback server has. */
export async function servedDataset(projects = ['a/x'], config = '') {
  const upstream = new Upstream();
  const server = await serveGit(upstream.root);
  const records = projects.map((repo) => ({
    ...upstream.project(repo, { LICENSE: MIT })[0],
    repo_url: `${server.url}/${repo}.git`,
    tests: ['t.py::test'],
  }));
  const folder = new Folder({
    'oracles.jsonl': records,
    'datasheet.yaml': `roles: { tests: tests }\nlicenses:\n  protocols: [http]\n${config}`,
  });
  return { upstream, server, records, folder };
}
