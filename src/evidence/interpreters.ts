import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import * as z from 'zod';
import { parseStored } from '../stored/json.ts';

const interpreterSchema = z.object({ executable: z.string(), version: z.string(), folders: z.array(z.string()) });

/** A Python that has pytest, and the folders that it needs to read. */
export type Interpreter = z.output<typeof interpreterSchema>;

const PROBE = `
import json, os, platform, sys, pytest
folders = [sys.prefix, getattr(sys, "base_prefix", sys.prefix), os.path.dirname(os.path.realpath(sys.executable))] + sys.path[1:]
print(json.dumps({"executable": sys.executable, "version": "Python " + platform.python_version(), "folders": folders}))`;
const VERSIONED_COMMANDS = Array.from({ length: 12 }, (_, index) => `python3.${15 - index}`);

/**
 * Returns a function that yields the Pythons that have pytest: the named ones, or else the default and then the newest.
 * Each command is probed once, when it is first needed.
 */
export function interpreters(named: string[] = []): () => AsyncIterable<Interpreter> {
  const commands =
    named.length > 0 ? named : ['python3', 'python', ...pyenvVersions(), ...VERSIONED_COMMANDS, 'python2'];
  const probes = new Map<string, Promise<Interpreter | undefined>>();
  return async function* () {
    const yielded = new Set<string>();
    for (const command of commands) {
      if (!probes.has(command)) probes.set(command, probe(command));
      const found = await probes.get(command);
      if (!found || yielded.has(found.folders.join())) continue;
      yielded.add(found.folders.join());
      yield found;
    }
  };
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

function pyenvVersions(): string[] {
  const folder = join(homedir(), '.pyenv', 'versions');
  const versions = existsSync(folder) ? readdirSync(folder) : [];
  return versions
    .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
    .map((version) => join(folder, version, 'bin', 'python'));
}
