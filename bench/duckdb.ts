import { deepStrictEqual } from 'node:assert';
import { resolve } from 'node:path';
import { datasheet, run } from './harness.ts';

const JSON_COLUMNS = `columns = {
  id: 'TEXT', fingerprint: 'TEXT', repo: 'TEXT', license: 'TEXT', granularity: 'TEXT', committed_at: 'TIMESTAMP',
  subject: 'TEXT', source_before: 'TEXT', source_after: 'TEXT' }`;
const READERS = {
  jsonl: `read_json('oracles.jsonl', format = 'newline_delimited', ${JSON_COLUMNS})`,
  json: `read_json('oracles.json', format = 'array', ${JSON_COLUMNS})`,
  csv: "read_csv('oracles.csv')",
  parquet: "read_parquet('oracles.parquet')",
};

export type Format = keyof typeof READERS;

/** Returns the command by which DuckDB counts a corpus. */
export function duckdb(format: Format = 'jsonl', hasSource = true): string[] {
  const missing = hasSource ? '' : ', NULL::TEXT AS source_before, NULL::TEXT AS source_after';
  const view = `CREATE VIEW records AS SELECT *${missing} FROM ${READERS[format]}`;
  return ['duckdb', '-json', '-cmd', view, '-f', resolve('bench/peer.sql')];
}

/** Fails unless the tool's figures equal DuckDB's counts, because a fast result counts only if it is right. */
export function requireAgreement(cwd: string, peer = duckdb()): void {
  const { records, projects, duplicates, byLicense, byYear } = JSON.parse(run(cwd, datasheet('figures', '--json')));
  const [[totals], licenses, years] = JSON.parse(`[${run(cwd, peer).replaceAll(']\n[', '],[')}]`);
  const counts = (rows: Record<string, unknown>[]): unknown => rows.map(({ value, records }) => ({ value, records }));
  deepStrictEqual(
    [records, projects, records - duplicates, counts(byLicense), counts(byYear)],
    [totals.records, totals.projects, Math.min(totals.ids, totals.fingerprints), licenses, years],
  );
}
