import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { run } from '../../src/cli/run.ts';
import { installsNothing } from './installs-nothing.ts';

export const BIN = resolve('dist/cli.js');

export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

/** A real folder, with the command run inside it. A list of records is written as JSON Lines. */
export class Folder {
  root: string;
  env = installsNothing();
  /** Options for tallying the corpus, if a test sets them. */
  countOptions;

  constructor(files = {}, root = mkdtempSync(join(process.env.TEST_HOME, 'folder-'))) {
    this.root = root;
    this.write(files);
  }

  path(name) {
    return join(this.root, name);
  }

  sub(name, files = {}) {
    return new Folder(files, this.path(name));
  }

  copy() {
    const copy = new Folder();
    cpSync(this.root, copy.root, { recursive: true });
    return copy;
  }

  write(files) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), Array.isArray(content) ? jsonLines(content) : content);
    }
    return this;
  }

  append(...records) {
    return this.write({ 'oracles.jsonl': this.read('oracles.jsonl') + jsonLines(records) });
  }

  replace(name, from, to) {
    const text = this.read(name);
    if (text.replace(from, to) === text) throw new Error(`${name} has no ${from}`);
    return this.write({ [name]: text.replace(from, to) });
  }

  read(name) {
    return readFileSync(this.path(name), 'utf8');
  }

  bytes(name) {
    return readFileSync(this.path(name));
  }

  has(name) {
    return existsSync(this.path(name));
  }

  delete(name) {
    rmSync(this.path(name), { recursive: true });
    return this;
  }

  /** Lists every file below a folder, except git's own. */
  list(name = '.') {
    return readdirSync(this.path(name), { recursive: true, withFileTypes: true })
      .filter((entry) => !entry.isDirectory())
      .map((entry) => relative(this.root, join(entry.parentPath, entry.name)).replaceAll('\\', '/'))
      .filter((path) => !path.startsWith('.git/'))
      .sort();
  }

  contents() {
    return Object.fromEntries(this.list().map((path) => [path, this.read(path)]));
  }

  /** Lists the licence texts, without the licence folder's index and git settings. */
  texts() {
    return this.list('licenses').filter((path) => path.split('/').length > 2);
  }

  async run(...args) {
    const output = { stdout: '', stderr: '' };
    const stream = (name) => ({
      write(text) {
        output[name] += text;
      },
    });
    const exit = await run(args, {
      cwd: this.root,
      env: this.env,
      countOptions: this.countOptions,
      retryDelayMs: 1,
      stdout: stream('stdout'),
      stderr: stream('stderr'),
    });
    return { exit, ...output, all: output.stdout + output.stderr };
  }

  async json(...args) {
    const { exit, stdout } = await this.run(...args, '--json');
    const value = JSON.parse(stdout);
    return { ...value, exit, codes: value.findings?.map(({ code }) => code) };
  }

  /** Runs a command that must succeed. */
  async ok(...args) {
    const result = await this.run(...args);
    if (result.exit !== 0) throw new Error(`datasheet ${args.join(' ')} exited ${result.exit}:\n${result.all}`);
    return result;
  }

  /** Runs a command that must exit 2, and gives the one failure. */
  async failure(...args) {
    const { exit, findings } = await this.json(...args);
    if (exit !== 2) throw new Error(`datasheet ${args.join(' ')} exited ${exit}: ${JSON.stringify(findings)}`);
    return findings[0];
  }

  git(...args) {
    const { exit, stdout, all } = this.#runGit(args);
    if (exit !== 0) throw new Error(`git ${args.join(' ')} exited ${exit}:\n${all}`);
    return stdout;
  }

  tryGit(...args) {
    const { exit, all } = this.#runGit(args);
    return { exit, all };
  }

  #runGit(args) {
    const options = { cwd: this.root, env: { ...process.env, ...this.env }, maxBuffer: Infinity };
    const { error, status, stdout, stderr } = spawnSync('git', args, options);
    if (error) throw error;
    const chomped = (text) => text.replace(/\r?\n$/, '');
    return { exit: status, stdout: chomped(`${stdout}`), all: chomped(`${stdout}${stderr}`) };
  }

  commit() {
    if (!this.has('.git')) this.git('init', '-q');
    this.git('add', '-A');
    this.git('commit', '-qm', 'A change', '--no-verify', '--allow-empty');
    return this;
  }
}

export const NO_TEXTS = 'licenses:\n  texts: false\n';

export function record(id, more = {}) {
  return { id: `r${id}`, repo: 'acme/widget', license: 'MIT', committed_at: '2024-03-14T10:00:00Z', ...more };
}

/** Creates a dataset that ships no licence texts, and so needs no upstream repository. */
export function dataset(records, config = '', files = {}) {
  return new Folder({ 'oracles.jsonl': records, 'datasheet.yaml': NO_TEXTS + config, ...files });
}

/** Wraps a function that makes a folder. It runs once for each list of arguments, and each caller gets a copy. */
export function madeOnce(make) {
  const made = new Map();
  return async (...args) => {
    const key = JSON.stringify(args);
    if (!made.has(key)) made.set(key, make(...args));
    return (await made.get(key)).copy();
  };
}
