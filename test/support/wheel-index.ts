import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { execa, execaSync } from 'execa';
import { Folder } from './folder.ts';

const TOOLS = ['pytest==8.3.5', 'setuptools==75.3.2', 'wheel==0.45.1'];

/** Downloads the wheels of pytest and the build tools from PyPI, unless an earlier run did. Returns their folder. */
async function downloadTools(minor) {
  const folder = join(tmpdir(), `datasheet-wheels-${userInfo().username}-${minor}-${TOOLS.join('-')}`);
  if (existsSync(join(folder, 'downloaded'))) return folder;
  // The real home has the settings that say which registry to use.
  const run = execa({ env: { HOME: process.env.REAL_HOME } });
  const venv = new Folder();
  await run('python3', ['-m', 'venv', venv.root]);
  mkdirSync(folder, { recursive: true });
  await run(venv.path('bin/pip'), ['download', '--quiet', '--only-binary', ':all:', '--dest', folder, ...TOOLS]);
  writeFileSync(join(folder, 'downloaded'), '');
  return folder;
}

/**
 * A package index on loopback. `/dated/` gives each file's upload time, `/undated/` gives none, and any other index
 * refuses every request.
 */
export class WheelIndex {
  requests = [];
  #files = [];
  #server = createServer((request, response) => this.#answer(request.url, response));

  /** Starts an index that has pytest and the build tools for `python3`, all uploaded long ago. */
  static async start(minor) {
    const index = new WheelIndex();
    const tools = await downloadTools(minor);
    for (const filename of readdirSync(tools).filter((name) => name.endsWith('.whl')))
      index.#files.push({ filename, day: '2015-01-01', content: readFileSync(join(tools, filename)) });
    await once(index.#server.listen(0, '127.0.0.1'), 'listening');
    return index;
  }

  get port() {
    return this.#server.address().port;
  }

  url(kind) {
    return `http://127.0.0.1:${this.port}/${kind}/`;
  }

  close() {
    this.#server.close().closeAllConnections();
  }

  addWheel(name, version, day, files) {
    const info = `${name}-${version}.dist-info`;
    const content = zipped({
      ...files,
      [`${info}/METADATA`]: `Metadata-Version: 2.1\nName: ${name}\nVersion: ${version}\n`,
      [`${info}/WHEEL`]: 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
      [`${info}/RECORD`]: Object.keys(files)
        .map((path) => `${path},,\n`)
        .join(''),
    });
    this.#files.push({ filename: `${name}-${version}-py3-none-any.whl`, day, content });
  }

  addSource(name, version, day, setup) {
    const content = zipped({ [`${name}-${version}/setup.py`]: setup });
    this.#files.push({ filename: `${name}-${version}.zip`, day, content });
  }

  #answer(path, response) {
    this.requests.push(path);
    const [, kind, name, filename] = path.split('/');
    if (kind !== 'dated' && kind !== 'undated') return response.writeHead(400).end();
    const files = this.#files.filter((file) => file.filename.split('-')[0].replaceAll('_', '-').toLowerCase() === name);
    if (files.length === 0) return response.writeHead(404).end();
    if (filename) return response.end(files.find((file) => file.filename === filename).content);
    const uploaded = (day) => (kind === 'dated' ? `data-upload-time="${day}T12:00:00Z"` : '');
    response.end(files.map((file) => `<a href="${file.filename}" ${uploaded(file.day)}>file</a>`).join('\n'));
  }
}

function zipped(files) {
  const folder = new Folder(files);
  execaSync('python3', ['-m', 'zipfile', '-c', 'archive.zip', ...readdirSync(folder.root)], { cwd: folder.root });
  return folder.bytes('archive.zip');
}
