import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';

const HOST = 'git.example.com';
const COMMAND = fileURLToPath(new URL('../dist/cli.js', import.meta.url));
export const CORPUS = fileURLToPath(new URL('../oracles.jsonl', import.meta.url));

export type SampleRecord = Record<string, unknown> & { id: string; repo: string };

export async function readRecords(file: string): Promise<SampleRecord[]> {
  const lines = (await readFile(file, 'utf8')).split('\n').filter(Boolean);
  return lines.map((line) => JSON.parse(line));
}

/** Runs `datasheet mine` in an empty folder on these repositories in `dir`, and returns the records. */
export async function mineRepositories(dir: string, projects: string[]): Promise<SampleRecord[]> {
  const cwd = await mkdtemp(join(tmpdir(), 'sample-'));
  try {
    const urls = projects.map((name) => `https://${HOST}/${name}`);
    await execa(process.execPath, [COMMAND, 'mine', ...urls, '--mirror', resolve(dir)], { cwd });
    return (await readRecords(join(cwd, 'oracles.jsonl'))).map(withoutHost);
  } finally {
    await rm(cwd, { recursive: true, force: true });
  }
}

/** The miner names a project outside github.com HOST/OWNER/NAME, but the sample's published names have no host. */
function withoutHost(record: SampleRecord): SampleRecord {
  return { ...record, id: record.id.replace(`${HOST}__`, ''), repo: record.repo.replace(`${HOST}/`, '') };
}
