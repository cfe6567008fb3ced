// Plain JavaScript, because it may run before the toolchain is there: a global install from a git URL
// asks for the build without installing the development dependencies.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const run = (command) => execSync(command, { stdio: ['ignore', 2, 2] });

if (!existsSync('node_modules/esbuild')) run('npm ci --global=false --ignore-scripts --include=dev --prefix .');
run('npm run --silent --global=false build:if-stale');
