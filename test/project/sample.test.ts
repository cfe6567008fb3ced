import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { buildSample, toJsonLines } from '../../sample/build.ts';
import type { SampleRecord } from '../../sample/record.ts';

const TIMEOUT = 120_000;
const REPLAY = fileURLToPath(new URL('../../sample/replay.py', import.meta.url));
const committed = await readFile(new URL('../../oracles.jsonl', import.meta.url), 'utf8');

describe('the sample corpus', { timeout: TIMEOUT }, () => {
  let dir: string;
  let records: SampleRecord[];

  beforeAll(async () => {
    dir = await mkdtemp(join(tmpdir(), 'sample-'));
    records = await buildSample(dir);
  }, TIMEOUT);
  afterEach(() => vi.unstubAllEnvs());
  afterAll(() => rm(dir, { recursive: true, force: true }));

  test('rebuilds to exactly the committed oracles.jsonl', () => {
    expect(toJsonLines(records)).toBe(committed);
  });

  test('rebuilds the same over an earlier build, whatever the environment says', async () => {
    vi.stubEnv('TZ', 'Pacific/Auckland');
    vi.stubEnv('GIT_DEFAULT_HASH', 'sha256');
    vi.stubEnv('GIT_COMMITTER_NAME', 'Other');
    vi.stubEnv('GIT_WORK_TREE', join(dir, 'elsewhere'));
    expect(toJsonLines(await buildSample(dir))).toBe(committed);
  });

  test('has tests that fail on each parent and pass on each fix', async ({ skip }) => {
    const probe = await execa('python3', ['-m', 'pytest', '--version'], { reject: false });
    skip(probe.failed, 'pytest is not installed');
    skip(process.platform === 'win32', 'the replay needs fork');

    const { stdout } = await execa('python3', [REPLAY, dir], { input: toJsonLines(records) });
    const outcomes = JSON.parse(stdout);
    for (const { id, fail_to_pass } of records) {
      const all = (outcome: string): Record<string, string> =>
        Object.fromEntries(fail_to_pass.map((name) => [name, outcome]));
      expect(fail_to_pass, id).not.toHaveLength(0);
      expect(outcomes[id], id).toEqual({ parent: all('failed'), fix: all('passed') });
    }
  });
});
