import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { execaSync } from 'execa';
import { Folder } from './folder.ts';

const sha256 = (text, encoding) => createHash('sha256').update(text).digest(encoding);
const ZIP = 'import sys, zipfile\nwith zipfile.ZipFile("m.zip", "w") as z: [z.write(name) for name in sys.argv[1:]]';

/** The hash that go.sum has for some files. */
function hashOf(files) {
  const names = Object.keys(files).sort();
  return `h1:${sha256(names.map((name) => `${sha256(files[name], 'hex')}  ${name}\n`).join(''), 'base64')}`;
}

/** A module proxy on a loopback port. Its address has a token. */
export class GoProxy {
  requests = [];
  #files = new Map();
  #server = createServer(({ url }, response) => {
    this.requests.push(url);
    const body = this.#files.get(url.replace('/TOKEN/', ''));
    response.writeHead(body ? 200 : 404).end(body);
  });

  async start() {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    return `http://127.0.0.1:${this.#server.address().port}/TOKEN`;
  }

  close() {
    this.#server.close();
  }

  /** Publishes a module of one file, and returns its lines of a go.sum. */
  add(path, version, code) {
    const manifest = `module ${path}\n`;
    const files = { [`${path}@${version}/go.mod`]: manifest, [`${path}@${version}/a.go`]: code };
    const folder = new Folder(files);
    execaSync('python3', ['-c', ZIP, ...Object.keys(files)], { cwd: folder.root });
    const served = { mod: manifest, info: JSON.stringify({ Version: version }), zip: folder.bytes('m.zip') };
    for (const [ending, body] of Object.entries(served)) this.#files.set(`${path}/@v/${version}.${ending}`, body);
    return `${path} ${version} ${hashOf(files)}\n${path} ${version}/go.mod ${hashOf({ 'go.mod': manifest })}\n`;
  }
}
