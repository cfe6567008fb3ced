import { existsSync, readdirSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { execa } from 'execa';
import * as z from 'zod';
import { memoized } from '../../../../dataset/storage/cache/memoized.ts';
import { parseStored } from '../../../../dataset/storage/formats/json.ts';
import type { RunnerSettings } from '../../../run/settings.ts';
import { homeFolder } from '../../download/setting.ts';
import { condaToolchain } from '../../toolchain/conda-forge.ts';
import { MachineError } from '../../toolchain/errors.ts';
import { javascriptCache } from './paths.ts';
import type { NodeInterpreter } from './types.ts';

const DESCRIBE = `JSON.stringify([
  process.execPath, process.versions.node, process.report ? process.report.getReport().sharedObjects : []])`;
const descriptionSchema = z.tuple([z.string(), z.string(), z.array(z.string())]);
/** What belongs to a Node in the folder where it is installed. That folder may hold other files of the user's. */
const PARTS = ['bin/npm', 'bin/npx', 'lib/node_modules/npm', 'include/node'];

/** Finds the machine's Nodes, and installs others. Each is started once, when it is first needed. */
export class Nodes {
  /** The commands that the user named. If there are any, no other Node is used. */
  readonly named: string[];
  readonly probe = memoized((command: string) => probe(command, this.#settings.env), String);
  /** Returns conda-forge's newest Node of a major version. Throws an `EnvironmentError` if it cannot be had. */
  readonly installed = memoized((major: number) => this.#install(major), String);
  readonly #settings: RunnerSettings;

  constructor(settings: RunnerSettings) {
    this.#settings = settings;
    this.named = settings.interpreters.node ?? [];
  }

  /** Yields the named Nodes, or else the one in PATH, the one that runs this program, and nvm's from the newest. */
  async *all(): AsyncIterable<NodeInterpreter> {
    const { env } = this.#settings;
    const nvm = join(env.NVM_DIR || join(homeFolder(env), '.nvm'), 'versions', 'node');
    const versions = existsSync(nvm)
      ? readdirSync(nvm).sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
      : [];
    const defaults = ['node', process.execPath, ...versions.map((version) => join(nvm, version, 'bin', 'node'))];
    for (const command of this.named.length > 0 ? this.named : defaults) {
      const node = await this.probe(command);
      if (node) yield node;
    }
  }

  async #install(major: number): Promise<NodeInterpreter> {
    const path = javascriptCache('nodes', `${major}`);
    const prefix = await condaToolchain(
      { title: `Node ${major}`, spec: `nodejs=${major}`, path, flag: 'node' },
      this.#settings,
    );
    const node = await this.probe(join(prefix, 'bin', 'node'));
    if (!node) throw new MachineError(`the cached Node ${major} does not start. Delete it from the cache`);
    return { ...node, paths: [prefix] };
  }
}

/** The Node that runs this program, and with it the package managers. */
export const ownNode = memoized(async (): Promise<NodeInterpreter> => {
  const node = await probe(process.execPath, {});
  if (!node) throw new MachineError('the Node that runs this program cannot be started again');
  return node;
}, String);

async function probe(command: string, env: RunnerSettings['env']): Promise<NodeInterpreter | undefined> {
  // In `/`, a version manager finds no project's settings.
  const { stdout } = await execa(command, ['-p', DESCRIBE], {
    cwd: '/',
    env: { ...env, NODE_OPTIONS: '' },
    extendEnv: false,
    reject: false,
    timeout: 30_000,
    stdin: 'ignore',
  });
  const { data } = descriptionSchema.safeParse(parseStored(stdout ?? ''));
  if (!data) return undefined;
  const [executable, version, libraries] = data;
  const parts = PARTS.map((part) => join(dirname(dirname(executable)), part));
  const paths = [executable, ...parts, ...libraries.filter(isAbsolute).map((path) => resolve(path))];
  return { executable, version, paths: paths.filter(existsSync) };
}
