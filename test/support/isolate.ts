import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import fc from 'fast-check';
import { afterAll, inject, vi } from 'vitest';
import { installsNothing } from './installs-nothing.ts';

// No test may see the developer's git settings, cache or CI, or reach beyond this machine.
const home = realpathSync(mkdtempSync(join(tmpdir(), 'datasheet-test-')));
for (const name of Object.keys(process.env)) {
  if (/^(GIT_|GITHUB_|GH_|CI$|CI_|FORCE_COLOR|NO_COLOR)|_proxy$/i.test(name)) delete process.env[name];
}
// This is meant for the worker alone. A short-lived process would only spend time clearing huge pages.
delete process.env.GLIBC_TUNABLES;
// git's own template would copy a dozen sample hooks into every repository.
const template = join(home, 'git-template');
mkdirSync(join(template, 'hooks'), { recursive: true });
writeFileSync(
  join(home, 'gitconfig'),
  [
    '[user]\nname = Test\nemail = test@example.com',
    `[init]\ndefaultBranch = main\ntemplateDir = ${JSON.stringify(template)}`,
    '[protocol "https"]\nallow = never',
    // These settings avoid a maintenance process at each commit and fetch, and waits for the disk.
    '[maintenance]\nauto = false',
    '[core]\nfsync = none\n',
  ].join('\n'),
);
Object.assign(process.env, {
  TEST_HOME: home,
  REAL_HOME: process.env.REAL_HOME ?? process.env.HOME,
  HOME: home,
  XDG_CACHE_HOME: join(home, 'cache'),
  GIT_CONFIG_GLOBAL: join(home, 'gitconfig'),
  GIT_CONFIG_NOSYSTEM: '1',
});
// `npm test` may install no package and no Python. The suites that install on request keep the developer's indexes.
if (import.meta.env.MODE === 'test') {
  for (const name of Object.keys(process.env)) if (/^(PIP|UV|CONDA|MAMBA)_/.test(name)) delete process.env[name];
  Object.assign(process.env, installsNothing(home));
  // Node parses these certificates at each start, which can take longer than the command does.
  delete process.env.NODE_EXTRA_CA_CERTS;
}
// A version manager's `python3` is a script that takes longer to start than Python does.
const { pythonFolder } = inject('machine');
if (pythonFolder && !process.env.PATH.startsWith(pythonFolder))
  process.env.PATH = `${pythonFolder}${delimiter}${process.env.PATH}`;
afterAll(() => {
  // vitest restores the environment only before a test, which is too late for the next file's `beforeAll`.
  vi.unstubAllEnvs();
  rmSync(home, { recursive: true, force: true });
});

// vitest keeps 100 frames, and the product catches many errors, such as that for an absent file.
Error.stackTraceLimit = 10;

fc.configureGlobal({ seed: 2018, numRuns: 200 });
