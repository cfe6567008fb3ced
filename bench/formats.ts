import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Shape } from './corpus.ts';
import { duckdb, type Format, requireAgreement } from './duckdb.ts';
import { corpus, firstBuild, report, rounds, run } from './harness.ts';
import { race } from './race.ts';

/** Times a first build of each other format, in a file that DuckDB has written. */
export function formats(): void {
  const thin = { records: 1_000_000, projects: 3000 };
  timeFormat('half of thin, CSV', thin, 'csv');
  timeFormat('half of thin, JSON array', thin, 'json');
  timeFormat('half of thin, Parquet', thin, 'parquet');
  timeFormat('half of fat, Parquet', { records: 18_000, projects: 3000, isFat: true }, 'parquet');
}

function timeFormat(name: string, shape: Shape, format: Format): void {
  const [cwd] = corpus('format', shape);
  const options = format === 'json' ? '(ARRAY true)' : '';
  run(cwd, ['duckdb', '-c', `COPY (FROM read_json('oracles.jsonl')) TO 'oracles.${format}' ${options}`]);
  rmSync(join(cwd, 'oracles.jsonl'));
  appendFileSync(join(cwd, 'datasheet.yaml'), `corpus: oracles.${format}\n`);
  const command = duckdb(format, format === 'json' || shape.isFat === true);
  const [built, peer] = race(rounds, firstBuild(cwd), { cwd, command });
  report(`${name}: first \`build\``, built, ['DuckDB', peer]);
  requireAgreement(cwd, command);
  rmSync(cwd, { recursive: true });
}
