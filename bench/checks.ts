// Times the features that look at more than the counts, each beside a plain build of the same corpus.
import { deepStrictEqual } from 'node:assert';
import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { lineEnds } from '../src/dataset/corpus/lines.ts';
import { valueDigest } from '../src/dataset/records/record-digest.ts';
import { sha256 } from '../src/dataset/text/digest.ts';
import { corpus, datasheet, firstBuild, report, rounds, run } from './harness.ts';
import { type Runner, race } from './race.ts';

const PLAIN = 'licenses: { texts: false }\n';
const CUSTOM = `promises: { noAuthorMetadata: true }
custom:
  functions: { count: record.granularity == "function" }
  licenses: { by: record.license }
`;

/** Makes a runner use this config. */
function withConfig(config: string, runner: Runner): Runner {
  const before = (): void => {
    runner.before?.();
    writeFileSync(join(runner.cwd, 'datasheet.yaml'), PLAIN + config);
  };
  return { ...runner, before };
}

function commit(cwd: string): void {
  const git = ['git', '-c', 'user.name=bench', '-c', 'user.email=bench@example.org'];
  for (const args of [['init'], ['add', '--all'], ['commit', '--message', 'A corpus']]) run(cwd, [...git, ...args]);
}

export function thinChecks(): void {
  const [cwd] = corpus('checks', { records: 1_000_000, projects: 3000 });
  const file = join(cwd, 'oracles.jsonl');
  run(cwd, datasheet('build', '--no-cache'));
  commit(cwd);
  const committed = readFileSync(file);
  const firstEnd = committed.indexOf('\n') + 1;
  const moveFirstRecord = (): void => {
    writeFileSync(file, committed.subarray(firstEnd));
    appendFileSync(file, committed.subarray(0, firstEnd), { flush: true });
  };
  const undoEdits = (): void => {
    for (const path of ['.withheld', 'errata.yaml']) rmSync(join(cwd, path), { force: true, recursive: true });
    writeFileSync(file, committed, { flush: true });
  };
  const command = (before: () => void, ...args: string[]): Runner => ({
    cwd,
    before,
    command: datasheet(...args, '--no-cache'),
  });
  const work: Record<string, Runner> = {
    '`noAuthorMetadata`, a `count` and a `by`': withConfig(CUSTOM, command(undoEdits, 'build')),
    '`appendOnly`, a record moved': withConfig(
      'promises: { appendOnly: true }',
      command(moveFirstRecord, 'build', '--strict'),
    ),
    '`diff HEAD`, a record moved': withConfig('', command(moveFirstRecord, 'diff', 'HEAD')),
    '`withhold --project`': withConfig('', command(undoEdits, 'withhold', '--project', 'team40')),
  };
  const [plain, ...results] = race(rounds, withConfig('', command(undoEdits, 'build')), ...Object.values(work));
  for (const [index, result] of results.entries())
    report(`half of thin: ${Object.keys(work)[index]}`, result, ['plain build', plain]);
  rmSync(cwd, { recursive: true });
}

export function fatChecks(): void {
  const shape = { records: 36_000, projects: 3000, isFat: true };
  const [plainFolder] = corpus('plain', shape);
  const [cwd, { records }] = corpus('promises', shape);
  const frozen = '{"id": "t", "fingerprint": "t", "repo": "test/set", "license": "MIT", "subject": "A test"}\n';
  writeFileSync(join(cwd, 'test.jsonl'), frozen);
  writeFileSync(join(cwd, 'private.jsonl'), '{"repo": "held/out"}\n');
  writeFileSync(join(cwd, '.gitignore'), 'private.jsonl\n');
  writeFileSync(
    join(cwd, 'datasheet.yaml'),
    `${PLAIN}corpus: { train: oracles.jsonl, test: test.jsonl }
roles: { spec: subject }
promises:
  { appendOnly: true, noAuthorMetadata: true, noDoctests: true, disjointSplits: true, heldOut: private.jsonl,
    frozen: { test.jsonl: "${sha256(frozen)}" } }
`,
  );
  writeEvidence(cwd);
  commit(cwd);
  const [checked, plain] = race(rounds, firstBuild(cwd), firstBuild(plainFolder));
  report('fat: every promise, caveats and verdicts', checked, ['plain build', plain]);
  const { caveats, verdicts } = JSON.parse(run(cwd, datasheet('figures', '--json')));
  deepStrictEqual([caveats.audited, verdicts.passed], [records, records]);
  for (const folder of [cwd, plainFolder]) rmSync(folder, { recursive: true });
}

/** Writes a caveat and a verdict for each record, as `audit` and `verify --record` would. */
function writeEvidence(cwd: string): void {
  const bytes = readFileSync(join(cwd, 'oracles.jsonl'));
  const rows = lineEnds(bytes).map((end, index, ends) => {
    const fields = JSON.parse(bytes.toString('utf8', ends[index - 1] ?? 0, end));
    return { format: 1, id: fields.id, project: fields.repo, digest: valueDigest(fields) };
  });
  const results = {
    'caveats.jsonl': { flags: ['shipped'], filesChanged: 2, paths: {}, upstream: 'a'.repeat(40), maxFiles: 5 },
    'verdicts.jsonl': { verdict: 'PASS', reason: 'Its test fails before the fix.', interpreter: 'Python 3.11' },
  };
  for (const [file, result] of Object.entries(results))
    writeFileSync(join(cwd, file), rows.map((row) => `${JSON.stringify({ ...row, ...result })}\n`).join(''));
}
