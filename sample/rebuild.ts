import { appendFile } from 'node:fs/promises';
import { makeRepositories } from './build.ts';
import { CORPUS, mineRepositories, readRecords } from './mine.ts';

const [dir, ...extra] = process.argv.slice(2);

if (!dir || dir.startsWith('-') || extra.length > 0) {
  process.stderr.write(
    'Usage: npm run sample -- DIR\nMakes the sample repositories in DIR, mines them, and adds any new fix to oracles.jsonl.\n',
  );
  process.exitCode = 2;
} else {
  const projects = await makeRepositories(dir);
  process.stdout.write(`Made ${projects.length} repositories in ${dir}. Mining them.\n`);
  const mined = await mineRepositories(dir, projects);
  const known = new Set((await readRecords(CORPUS)).map(({ id }) => id));
  const added = mined.filter(({ id }) => !known.has(id));
  await appendFile(CORPUS, added.map((record) => `${JSON.stringify(record)}\n`).join(''));
  process.stdout.write(`Mined ${mined.length} fixes, and added ${added.length} to oracles.jsonl.\n`);
}
