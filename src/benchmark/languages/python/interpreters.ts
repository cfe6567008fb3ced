import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import * as z from 'zod';
import { memoized } from '../../../dataset/storage/cache/memoized.ts';
import { parseStored } from '../../../dataset/storage/formats/json.ts';
import type { RunnerSettings } from '../../run/settings.ts';
import { pythonScript } from './tools.ts';

const interpreterSchema = z.object({
  executable: z.string(),
  /** Such as `3.8.18`. */
  version: z.string(),
  /** The files and folders that it needs to start, and its packages' commands. */
  paths: z.array(z.string()),
  /** The folders of its installed packages. */
  libraries: z.array(z.string()),
  /** The version of each installed package. */
  packages: z.record(z.string(), z.string()),
  hasPytest: z.boolean(),
});

export type Interpreter = z.output<typeof interpreterSchema>;

const VERSIONED_COMMANDS = Array.from({ length: 12 }, (_, index) => `python3.${15 - index}`);

/** Finds the machine's Pythons. Each command is tried once, when it is first needed. */
export class Interpreters {
  readonly #named: string[];
  readonly #env: RunnerSettings['env'];
  readonly probe = memoized(probe, (command) => command);

  /** If any commands are named, only those are used. */
  constructor(named: string[], env: RunnerSettings['env'] = {}) {
    this.#env = env;
    this.#named = named;
  }

  /** Yields the named Pythons, or else the default one and then the newest. */
  async *all(): AsyncIterable<Interpreter> {
    const defaults = (): string[] => [
      'python3',
      'python',
      ...managedCommands(this.#env),
      ...VERSIONED_COMMANDS,
      'python2',
    ];
    const yielded = new Set<string>();
    for (const command of this.#named.length > 0 ? this.#named : defaults()) {
      const found = await this.probe(command);
      const key = String([found?.version, found?.libraries]);
      if (!found || yielded.has(key)) continue;
      yielded.add(key);
      yield found;
    }
  }
}

/** Returns the first two parts of a Python's version, such as `3.8`. */
export function minorVersion({ version }: Interpreter): string {
  return version.split('.').slice(0, 2).join('.');
}

async function probe(command: string): Promise<Interpreter | undefined> {
  // Run in `/` and ignore PYTHONPATH (`-E`), so that Python imports nothing from the dataset.
  const { stdout } = await execa(command, ['-E', '-B', pythonScript('describe_interpreter.py')], {
    cwd: '/',
    reject: false,
    timeout: 30_000,
    stdin: 'ignore',
  });
  return interpreterSchema.safeParse(parseStored(stdout?.split('\n').at(-1) ?? '')).data;
}

/** The Pythons that pyenv and uv have installed. */
function managedCommands({ UV_PYTHON_INSTALL_DIR, XDG_DATA_HOME }: RunnerSettings['env']): string[] {
  const ofUv = UV_PYTHON_INSTALL_DIR || join(XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'uv', 'python');
  return [join(homedir(), '.pyenv', 'versions'), ofUv].filter(existsSync).flatMap((folder) =>
    readdirSync(folder)
      .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
      .map((version) => join(folder, version, 'bin', 'python')),
  );
}
