import { closeSync, mkdirSync, openSync, readdirSync, readFileSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';

export interface Shape {
  records: number;
  projects: number;
  /** Each record holds a source file, before and after its fix. */
  isFat?: boolean;
}

const LICENSES = ['BSD-2-Clause', 'BSD-3-Clause', 'BSD-3-Clause', 'Apache-2.0', 'Apache-2.0', 'Apache-2.0'];
const [FIRST_DAY, LAST_DAY] = [Date.UTC(2010, 5, 8), Date.UTC(2026, 7, 17)];

/** Writes a corpus of made-up fixes, the same one every time, with a config that fetches nothing. */
export function writeCorpus(folder: string, shape: Shape): void {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'datasheet.yaml'), 'licenses:\n  texts: false\n');
  writeFileSync(join(folder, 'oracles.jsonl'), '');
  appendRecords(folder, shape, 0, shape.records);
}

export function appendRecords(folder: string, { projects, isFat }: Shape, first: number, count: number): void {
  const random = randomFrom(first + 1);
  const hex = (words: number): string =>
    Array.from({ length: words }, () => (2 ** 32 + Math.floor(random() * 2 ** 32)).toString(16).slice(1)).join('');
  const sources = isFat ? pythonFiles() : [];
  const file = openSync(join(folder, 'oracles.jsonl'), 'a');
  let text = '';
  for (let number = first; number < first + count; number++) {
    // Every project has a record, and a few have most.
    const project = number < projects ? number : Math.floor(projects * random() ** 2);
    const repo = `team${Math.floor(project / 3)}/lib-${project}`;
    const fields = {
      id: `r${number}`,
      fingerprint: hex(2),
      repo,
      repo_url: `https://git.example.com/${repo}`,
      license: LICENSES[project % 20] ?? 'MIT',
      license_file: 'LICENSE',
      commit: hex(5),
      committed_at: `${new Date(FIRST_DAY + random() * (LAST_DAY - FIRST_DAY)).toISOString().slice(0, 19)}+00:00`,
      subject: `Handle an empty list in step ${number}`,
      granularity: random() < 0.5 ? 'function' : 'file',
    };
    const source = sources[Math.floor(random() * sources.length)];
    const members = Object.entries(fields).map(([name, value]) => `"${name}": "${value}"`);
    if (source) members.push(`"source_before": ${source}`, `"source_after": ${source}`);
    text += `{${members.join(', ')}}\n`;
    if (text.length < 1 << 20) continue;
    writeSync(file, text);
    text = '';
  }
  writeSync(file, text);
  closeSync(file);
}

/** The standard library's middling files as JSON strings. They have real decorators, addresses and licence headers. */
function pythonFiles(): string[] {
  const root = execaSync('python3', ['-c', 'import sysconfig; print(sysconfig.get_path("stdlib"))']).stdout;
  return readdirSync(root, { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.py') && !path.includes('site-packages'))
    .sort()
    .map((path) => readFileSync(join(root, path), 'utf8'))
    .filter(({ length }) => length > 2000 && length < 40_000)
    .map((text) => JSON.stringify(text));
}

/** A Weyl sequence, mixed. No 32-bit value comes twice, so no fingerprint does. */
export function randomFrom(seed: number): () => number {
  let state = Math.imul(seed, 0x2c1b3c6d);
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32;
  };
}
