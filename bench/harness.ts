// What the parts of the benchmark share: its options, its scratch folder, and how a row is printed.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { execaSync } from 'execa';
import { type Shape, writeCorpus } from './corpus.ts';
import type { Measure, Runner } from './race.ts';

export const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { rounds: { type: 'string', default: '5' }, scale: { type: 'string', default: '1' } },
});
export const [rounds, scale] = [Number(values.rounds), Number(values.scale)];
export const scratch = mkdtempSync(join(tmpdir(), 'corpus-datasheet-bench-'));
const OUTPUTS = ['DATASHEET.md', 'ATTRIBUTION.md', 'datasheet.lock.json', 'licenses'];

export const datasheet = (...args: string[]): string[] => [
  process.execPath,
  resolve('dist/cli.js'),
  '--offline',
  ...args,
];
export const run = (cwd: string, [file = '', ...args]: string[]): string => execaSync(file, args, { cwd }).stdout;
export const print = (line: string): unknown => process.stdout.write(`${line}\n`);
const inSeconds = ({ seconds }: Measure): string => `${seconds.toFixed(2)} s`;

export function corpus(name: string, given: Shape): [folder: string, shape: Shape] {
  const records = Math.ceil(given.records * scale);
  const shape = { ...given, records, projects: Math.min(given.projects, records) };
  writeCorpus(join(scratch, name), shape);
  return [join(scratch, name), shape];
}

export function firstBuild(cwd: string, ...flags: string[]): Runner {
  const before = (): void => {
    for (const file of OUTPUTS) rmSync(join(cwd, file), { force: true, recursive: true });
  };
  return { cwd, command: datasheet('build', '--no-cache', ...flags), before };
}

export function report(work: string, ours: Measure, [name, peer]: [string, Measure]): void {
  const ratio = `${(ours.seconds / peer.seconds).toFixed(2)}×`;
  const own = `${inSeconds(ours)}, ${Math.round(ours.megabytes)} MB`;
  print(`| ${[work, own, `${name}, ${inSeconds(peer)}`, ratio].join(' | ')} |`);
}
