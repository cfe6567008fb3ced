// Times the built command beside its peers, on corpora that it makes in a temporary folder. docs/speed.md has the method.
import { deepStrictEqual } from 'node:assert';
import { mkdirSync, readFileSync, rmSync, statSync, truncateSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join, resolve } from 'node:path';
import { execaSync } from 'execa';
import { fatChecks, thinChecks } from './checks.ts';
import { appendRecords, type Shape } from './corpus.ts';
import { duckdb, requireAgreement } from './duckdb.ts';
import { formats } from './formats.ts';
import { corpus, datasheet, firstBuild, positionals, print, report, rounds, run, scale, scratch } from './harness.ts';
import { longHistory } from './long-history.ts';
import { writeProject } from './mining.ts';
import { writeMirroredCorpus } from './mirror.ts';
import { race } from './race.ts';
import { grading, mutating } from './running.ts';

function large(name: string, given: Shape): void {
  const [cwd, shape] = corpus(name, given);
  const [built, peer] = race(rounds, firstBuild(cwd), { cwd, command: duckdb() });
  report(`${name}: first \`build\``, built, ['DuckDB', peer]);
  requireAgreement(cwd);

  const size = statSync(join(cwd, 'oracles.jsonl')).size;
  const buildAsMade = (): void => {
    truncateSync(join(cwd, 'oracles.jsonl'), size);
    run(cwd, datasheet('build'));
  };
  const append = (): void => appendRecords(cwd, shape, shape.records, 100);
  const [checked, appended, openssl] = race(
    rounds,
    { cwd, command: datasheet('check'), before: buildAsMade },
    { cwd, command: datasheet('build'), before: append },
    { cwd, command: ['openssl', 'sha256', 'oracles.jsonl'] },
  );
  report(`${name}: \`check\` after a \`build\``, checked, ['openssl', openssl]);
  report(`${name}: \`build\` after 100 more`, appended, ['openssl', openssl]);

  run(cwd, ['git', 'init', '--quiet']);
  run(cwd, ['git', '-c', 'core.looseCompression=1', 'add', '--all']);
  const [staged, node] = race(
    rounds,
    { cwd, command: datasheet('check', '--staged') },
    { cwd, command: [process.execPath, '--eval', ''] },
  );
  report(`${name}: \`check --staged\` again`, staged, ['Node', node]);
  rmSync(cwd, { recursive: true });
}

function mining(): void {
  const [cwd, mirror] = [join(scratch, 'mined'), join(scratch, 'mirror')];
  const gitDir = join(mirror, 'bench', 'sums.git');
  writeProject(gitDir, Math.ceil(24 * scale));
  const before = (): void => {
    rmSync(cwd, { recursive: true, force: true });
    mkdirSync(cwd);
  };
  const candidates = run(gitDir, ['git', 'rev-list', '--min-parents=1', 'HEAD']).split('\n');
  const python = run(scratch, ['python3', '-c', 'import sys; print(sys.executable)']);
  const loop = [python, resolve('bench/mining-peer.py'), gitDir, ...candidates];
  const [mined, peer] = race(
    rounds,
    { cwd, command: datasheet('mine', 'bench/sums', '--mirror', mirror, '--python', python), before },
    { cwd: scratch, command: loop },
  );
  report('mining: `mine`', mined, ['a loop', peer]);
  const records = readFileSync(join(cwd, 'oracles.jsonl'), 'utf8').trim().split('\n');
  deepStrictEqual(
    records.map((line) => JSON.parse(line).commit),
    run(scratch, loop).split('\n'),
  );
}

const PARTS: Record<string, () => void> = {
  fat: () => large('fat', { records: 36_000, projects: 3000, isFat: true }),
  thin: () => large('thin', { records: 2_000_000, projects: 3000 }),
  small() {
    const [cwd] = corpus('small', { records: 896, projects: 352, isFat: true });
    run(cwd, datasheet('build'));
    const [cold, warm, python] = race(
      rounds,
      { cwd, command: datasheet('check', '--no-cache') },
      { cwd, command: datasheet('check') },
      { cwd, command: [run(cwd, ['python3', '-c', 'import sys; print(sys.executable)']), resolve('bench/peer.py')] },
    );
    report('small: `check --no-cache`', cold, ['Python', python]);
    report('small: `check`', warm, ['Python', python]);
  },
  wide() {
    const [wide] = corpus('wide', { records: 500_000, projects: 50_000 });
    const [tenth] = corpus('tenth', { records: 50_000, projects: 5000 });
    const [whole, part] = race(rounds, firstBuild(wide), firstBuild(tenth));
    report('wide: first `build`', whole, ['a tenth of it', part]);
  },
  formats,
  checks: thinChecks,
  promises: fatChecks,
  mirror() {
    const cwd = join(scratch, 'mirrored');
    const { mirror, peer } = writeMirroredCorpus(cwd, scale);
    const [built, loop] = race(rounds, firstBuild(cwd, '--mirror', mirror), { cwd, command: peer });
    report('mirrored: first `build`', built, ['`git cat-file`', loop]);
  },
  mining,
  grading,
  mutating,
  history: longHistory,
  huge() {
    const [cwd] = corpus('huge', { records: 20_000_000, projects: 3000 });
    const [built, peer] = race(1, firstBuild(cwd), { cwd, command: duckdb() });
    report('huge: first `build`', built, [`DuckDB (${Math.round(peer.megabytes)} MB)`, peer]);
    requireAgreement(cwd);
  },
};

// Extra certificates add to Node's start, and the user's own cache must be neither used nor filled.
delete process.env.NODE_EXTRA_CA_CERTS;
process.env.XDG_CACHE_HOME = join(scratch, 'cache');
try {
  const unknown = positionals.find((name) => !Object.hasOwn(PARTS, name));
  if (unknown) throw new Error(`There is no part "${unknown}". The parts are ${Object.keys(PARTS).join(', ')}.`);
  const versions = ['duckdb', 'python3', 'git'].map((tool) => execaSync(tool, ['--version'], { reject: false }).stdout);
  if (!versions.every(Boolean))
    throw new Error('The benchmark needs duckdb, python3, git and openssl on PATH. conda-forge has duckdb-cli.');
  print(
    `${availableParallelism()} cores of ${cpus()[0]?.model}; Node ${process.version}; DuckDB ${versions.join('; ')}\n`,
  );
  print('| Work | Time and memory | Peer | Ratio |\n| --- | --- | --- | --- |');
  for (const name of positionals.length > 0 ? positionals : Object.keys(PARTS).filter((part) => part !== 'huge'))
    PARTS[name]?.();
} catch (error) {
  process.stderr.write(`${error instanceof Error ? error.message : error}\n`);
  process.exitCode = 1;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
