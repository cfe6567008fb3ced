// Times the built command beside its peers, on corpora that it makes in a temporary folder. docs/speed.md has the method.
import { deepStrictEqual } from 'node:assert';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, truncateSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { execaSync } from 'execa';
import { appendRecords, type Shape, writeCorpus } from './corpus.ts';
import { writeProject } from './mining.ts';
import { type Measure, type Runner, race } from './race.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { rounds: { type: 'string', default: '5' }, scale: { type: 'string', default: '1' } },
});
const [rounds, scale] = [Number(values.rounds), Number(values.scale)];
const scratch = mkdtempSync(join(tmpdir(), 'corpus-datasheet-bench-'));
const OUTPUTS = ['DATASHEET.md', 'ATTRIBUTION.md', 'datasheet.lock.json'];
const DUCKDB = ['duckdb', '-json', '-f', resolve('bench/peer.sql')];

const datasheet = (...args: string[]): string[] => [process.execPath, resolve('dist/cli.js'), '--offline', ...args];
const run = (cwd: string, [file = '', ...args]: string[]): string => execaSync(file, args, { cwd }).stdout;
const print = (line: string): unknown => process.stdout.write(`${line}\n`);
const inSeconds = ({ seconds }: Measure): string => `${seconds.toFixed(2)} s`;

function corpus(name: string, given: Shape): [folder: string, shape: Shape] {
  const records = Math.ceil(given.records * scale);
  const shape = { ...given, records, projects: Math.min(given.projects, records) };
  writeCorpus(join(scratch, name), shape);
  return [join(scratch, name), shape];
}

function firstBuild(cwd: string): Runner {
  const before = (): void => {
    for (const file of OUTPUTS) rmSync(join(cwd, file), { force: true });
  };
  return { cwd, command: datasheet('build', '--no-cache'), before };
}

function report(work: string, ours: Measure, [name, peer]: [string, Measure]): void {
  const ratio = `${(ours.seconds / peer.seconds).toFixed(2)}×`;
  const own = `${inSeconds(ours)}, ${Math.round(ours.megabytes)} MB`;
  print(`| ${[work, own, `${name}, ${inSeconds(peer)}`, ratio].join(' | ')} |`);
}

function large(name: string, given: Shape): void {
  const [cwd, shape] = corpus(name, given);
  const [built, duckdb] = race(rounds, firstBuild(cwd), { cwd, command: DUCKDB });
  report(`${name}: first \`build\``, built, ['DuckDB', duckdb]);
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

/** Fails unless the tool's figures equal DuckDB's counts, because a fast result counts only if it is right. */
function requireAgreement(cwd: string): void {
  const { records, projects, duplicates, byLicense, byYear } = JSON.parse(run(cwd, datasheet('figures', '--json')));
  const [[totals], licenses, years] = JSON.parse(`[${run(cwd, DUCKDB).replaceAll(']\n[', '],[')}]`);
  const counts = (rows: Record<string, unknown>[]): unknown => rows.map(({ value, records }) => ({ value, records }));
  deepStrictEqual(
    [records, projects, records - duplicates, counts(byLicense), counts(byYear)],
    [totals.records, totals.projects, Math.min(totals.ids, totals.fingerprints), licenses, years],
  );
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
  mining,
  huge() {
    const [cwd] = corpus('huge', { records: 20_000_000, projects: 3000 });
    const [built, duckdb] = race(1, firstBuild(cwd), { cwd, command: DUCKDB });
    report('huge: first `build`', built, [`DuckDB (${Math.round(duckdb.megabytes)} MB)`, duckdb]);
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
  for (const name of positionals.length > 0 ? positionals : ['fat', 'thin', 'small', 'wide', 'mining']) PARTS[name]?.();
} catch (error) {
  process.stderr.write(`${error instanceof Error ? error.message : error}\n`);
  process.exitCode = 1;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
