import { posix } from 'node:path';
import { parseIni } from '../ini.ts';
import { parseToml, table } from '../manifests/toml.ts';

/** The files that pytest shares with other tools, each with the way to read its part. */
const SHARED_FILES = new Map<string, (text: string) => unknown>([
  ['pyproject.toml', (text) => table(parseToml(text), 'tool', 'pytest')],
  ['setup.cfg', iniSections],
  ['tox.ini', iniSections],
]);

function iniSections(text: string): unknown {
  return Object.entries(parseIni(text)).filter(([name]) => name.includes('pytest'));
}

export function testSettingsIn(path: string): ((text: string) => string) | undefined {
  const read = SHARED_FILES.get(posix.basename(path));
  return read && ((text) => JSON.stringify(read(text)));
}
