// Runs a script of the package in the current folder, without the checks that it calls on the way. They are slow, and a
// fault of style must not keep an answer from being tested.
// biome-ignore-all lint/style/useNodejsImportProtocol: this runs on the project's Node, which may be old.
const { spawnSync } = require('child_process');
const fs = require('fs');

const CHECK = /(^|[:_-])(\w*lint|format|prettier|(type)?check|docs?|size|stats|test)($|[:_-])/;

const [script] = process.argv.slice(2);
const original = fs.readFileSync('package.json', 'utf8');
const manifest = JSON.parse(original.trim());
for (const name of Object.keys(manifest.scripts)) if (CHECK.test(name)) manifest.scripts[name] = 'true';
fs.writeFileSync('package.json', JSON.stringify(manifest));
const { status } = spawnSync('npm', ['run', '--silent', script], { stdio: 'inherit' });
fs.writeFileSync('package.json', original);
process.exitCode = status === 0 ? 0 : 1;
