import { chmodSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { execaSync } from 'execa';
import { sha256 } from '../../src/dataset/text/digest.ts';
import { Folder } from './folder.ts';

/**
 * Makes a folder that stands in for conda-forge, and returns the settings with which micromamba reads only that. Its Python
 * claims to be of this minor version, and starts `python`.
 */
export function condaSettings(minor, python) {
  const channels = new Folder();
  const packages = {};
  const add = (name, version, command, script) => {
    const about = { name, version, build: '0', build_number: 0, depends: [], subdir: 'noarch' };
    const content = new Folder({ 'info/index.json': JSON.stringify(about), 'info/files': command, [command]: script });
    chmodSync(content.path(command), 0o755);
    const file = `${name}-${version}-0.tar.bz2`;
    execaSync(python, ['-m', 'tarfile', '--create', file, 'info', 'bin'], { cwd: content.root });
    const archive = content.bytes(file);
    channels.write({ [`conda-forge/noarch/${file}`]: archive });
    packages[file] = { ...about, size: archive.length, sha256: sha256(archive) };
  };
  add('python', `${minor}.0`, `bin/python${minor}`, `#!/bin/sh\nexec ${python} "$@"\n`);
  // micromamba installs pip with every Python.
  add('pip', '1.0', 'bin/pip', '#!/bin/sh\n');
  channels.write({ 'conda-forge/noarch/repodata.json': JSON.stringify({ info: { subdir: 'noarch' }, packages }) });
  const url = pathToFileURL(channels.root).href;
  return JSON.stringify({
    channel_alias: url,
    mirrored_channels: { 'conda-forge': [`${url}/conda-forge`] },
  });
}
