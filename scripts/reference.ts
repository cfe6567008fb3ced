// Writes docs/reference.md. With `--check` it writes nothing, and fails if the page is out of date.
import { readFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { REFERENCE_FILE, referencePage } from './reference/page.ts';

const { values } = parseArgs({ options: { check: { type: 'boolean' } } });
const page = referencePage();
if (!values.check) writeFileSync(REFERENCE_FILE, page);
else if (readFileSync(REFERENCE_FILE, 'utf8') !== page) {
  process.stderr.write(`${REFERENCE_FILE} is out of date. Run \`npm run reference\`.\n`);
  process.exitCode = 1;
}
