import { expect, test } from 'vitest';
import { Folder } from '../../support/folder.ts';
import { installsNothing } from '../../support/installs-nothing.ts';
import { canRunTests, plainPython } from '../../support/python.ts';
import { MIT, Upstream } from '../../support/upstream.ts';
import { addCommits, recordsIn } from './projects.ts';

const version = (number, header = '') => ({
  'pkg/a.py': `# Ask ann@mail.org\nA = ${number}\n`,
  'pkg/b.py': `${header}B = ${number}\n`,
  'tests/test_sum.py': `from pkg import a, b\ndef test_sum():\n    assert a.A + b.B == ${2 * number}\n`,
});
const START = { message: 'Start', files: { LICENSE: MIT, 'pkg/__init__.py': '', ...version(0) } };

test("the second file's header is checked too", async () => {
  const upstream = new Upstream();
  const files = version(1, '# SPDX-License-Identifier: GPL-3.0-only\n');
  addCommits(upstream, 'a/lib', [START, { message: 'Fix the sum', files }]);
  const { projects } = await new Folder().json('mine', 'a/lib', '--dry-run', ...upstream.flags);
  expect(projects[0].outcomes).toMatchObject([{ outcome: 'license' }]);
});

test.runIf(canRunTests)('a fix across two files is a record whose diff `audit` and `verify` check', async () => {
  const upstream = new Upstream();
  addCommits(upstream, 'a/lib', [START, { message: 'Fix the sum', files: version(1) }]);
  const folder = new Folder();
  folder.env = { PATH: process.env.PATH, HOME: process.env.HOME, ...installsNothing() };
  const flags = ['--no-install', '--python', plainPython().command, ...upstream.flags];
  const { projects } = await folder.json('mine', 'a/lib', ...flags);
  expect(projects[0].outcomes).toEqual([expect.objectContaining({ outcome: 'kept' })]);
  const [record] = recordsIn(folder);
  expect(record).toMatchObject({ granularity: 'files', paths: ['pkg/a.py', 'pkg/b.py'], module: '', source_after: '' });
  expect(folder.read('DATASHEET.md')).toContain('A `files` record holds the diff');

  const edited = (id, from, to) => ({ ...record, id, fingerprint: id, fix_diff: record.fix_diff.replace(from, to) });
  folder.write({
    'oracles.jsonl': [edited('a-redacted', 'ann@mail.org', '[redacted]'), edited('b-wrong', '+B = 1', '+B = 5')],
  });
  await folder.ok('audit', ...upstream.flags);
  const caveats = folder.read('caveats.jsonl').trim().split('\n');
  expect(caveats.map((line) => JSON.parse(line).mismatches)).toEqual([undefined, ['fix_diff']]);
  const { results } = await folder.json('verify', ...flags);
  expect(results.map(({ verdict }) => verdict)).toEqual(['PASS', 'FAIL']);
});
