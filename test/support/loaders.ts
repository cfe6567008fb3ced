import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { sha256 } from '../../src/dataset/text/digest.ts';

const REQUIREMENTS = resolve('test/end-to-end/loaders/requirements.txt');
const SCRIPT = resolve('test/end-to-end/loaders/load.py');

/** Installs the pinned loaders from PyPI, unless an earlier run did. Returns the Python that has them. */
async function installLoaders() {
  const version = sha256(readFileSync(REQUIREMENTS)).slice(0, 12);
  const folder = join(tmpdir(), `datasheet-loaders-${userInfo().username}-${version}`);
  const [python, marker] = [join(folder, 'bin/python'), join(folder, 'installed')];
  if (existsSync(marker)) return python;
  // The real home has the settings that say which registry to use.
  const run = execa({ env: { HOME: process.env.REAL_HOME } });
  await run('python3', ['-m', 'venv', '--clear', folder]);
  await run(python, ['-m', 'pip', 'install', '--quiet', '--no-compile', '--requirement', REQUIREMENTS]);
  writeFileSync(marker, '');
  return python;
}

/** Loads each folder's exports in one offline Python process. Gives `{ loaded }` or `{ error }` for each file. */
export async function loadExports(folders) {
  const env = { HF_HUB_OFFLINE: '1', HF_DATASETS_OFFLINE: '1', HF_HOME: join(process.env.TEST_HOME, 'huggingface') };
  const { stdout } = await execa(await installLoaders(), [SCRIPT, ...folders.map(({ root }) => root)], { env });
  return JSON.parse(stdout);
}
