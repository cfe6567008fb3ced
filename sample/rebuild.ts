import { writeFile } from 'node:fs/promises';
import { buildSample, toJsonLines } from './build.ts';

const [dir, ...extra] = process.argv.slice(2);

if (!dir || dir.startsWith('-') || extra.length > 0) {
  process.stderr.write(
    'Usage: npm run sample -- DIR\nBuilds the sample repositories in DIR and rewrites oracles.jsonl.\n',
  );
  process.exitCode = 2;
} else {
  const records = await buildSample(dir);
  await writeFile(new URL('../oracles.jsonl', import.meta.url), toJsonLines(records));
  const projects = new Set(records.map((record) => record.repo)).size;
  process.stdout.write(`Wrote ${records.length} records to oracles.jsonl and ${projects} repositories to ${dir}\n`);
}
