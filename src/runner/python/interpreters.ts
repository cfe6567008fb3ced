import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import * as z from 'zod';
import { memoized } from '../../cache/memoized.ts';
import { parseStored } from '../../stored/json.ts';

const interpreterSchema = z.object({
  executable: z.string(),
  /** Such as `3.8.18`. */
  version: z.string(),
  /** The folders that it needs to read. */
  folders: z.array(z.string()),
  /** The version of each installed package. */
  packages: z.record(z.string(), z.string()),
  hasPytest: z.boolean(),
});

export type Interpreter = z.output<typeof interpreterSchema>;

const PROBE = `
import json, os, platform, re, sys
del sys.path[0]
folders = [sys.prefix, getattr(sys, "base_prefix", sys.prefix), os.path.dirname(os.path.realpath(sys.executable))] + sys.path
names = [name for folder in reversed(sys.path) if os.path.isdir(folder) for name in sorted(os.listdir(folder))]
found = [re.match(r"([^-]+)-([^-]+).*[.](dist|egg)-info$", name) for name in names]
print(json.dumps({
    "executable": sys.executable, "version": platform.python_version(), "folders": folders,
    "packages": dict((re.sub("[_.]+", "-", each.group(1).lower()), each.group(2)) for each in found if each),
    "hasPytest": "_pytest" in names or any(each and each.group(1) == "pytest" for each in found)}))`;
const VERSIONED_COMMANDS = Array.from({ length: 12 }, (_, index) => `python3.${15 - index}`);

/** Finds the machine's Pythons. Each command is tried once, when it is first needed. */
export class Interpreters {
  readonly #named: string[];
  readonly probe = memoized(probe, (command) => command);

  /** If any commands are named, only those are used. */
  constructor(named: string[]) {
    this.#named = named;
  }

  /** Yields the named Pythons, or else the default one and then the newest. */
  async *all(): AsyncIterable<Interpreter> {
    const defaults = (): string[] => ['python3', 'python', ...pyenvCommands(), ...VERSIONED_COMMANDS, 'python2'];
    const yielded = new Set<string>();
    for (const command of this.#named.length > 0 ? this.#named : defaults()) {
      const found = await this.probe(command);
      if (!found || yielded.has(found.folders.join())) continue;
      yielded.add(found.folders.join());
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
  const { stdout } = await execa(command, ['-E', '-c', PROBE], {
    cwd: '/',
    reject: false,
    timeout: 30_000,
    stdin: 'ignore',
  });
  return interpreterSchema.safeParse(parseStored(stdout ?? '')).data;
}

function pyenvCommands(): string[] {
  const folder = join(homedir(), '.pyenv', 'versions');
  const versions = existsSync(folder) ? readdirSync(folder) : [];
  return versions
    .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
    .map((version) => join(folder, version, 'bin', 'python'));
}
