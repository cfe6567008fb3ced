// Keeps the compiled modules of a project between runs and commands, since a large one takes seconds to compile.
//
// No run can write to this cache or read it. A run only says which files it imported. A separate Python, which runs none
// of the project's code, then compiles them, and each run gets copies of the entries for its own sources.

import { createHash, randomUUID } from 'node:crypto';
import {
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  renameSync,
  writeFileSync,
} from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { parseStored } from '../../../dataset/storage/formats/json.ts';
import type { Reference, TreeCheckout } from '../../run/environment.ts';
import type { RunnerContext } from '../../run/settings.ts';
import { readResult } from '../../sandbox/files.ts';
import type { Interpreter } from './interpreters.ts';
import { readableFor } from './script.ts';
import { pythonCache, pythonScript } from './tools.ts';

/** Less source than this compiles faster than another sandbox starts. */
const MIN_SOURCE_BYTES = 100_000;
const importedSchema = z.object({ event: z.literal('imported'), paths: z.array(z.string()) });

interface Source {
  path: string;
  size: number;
  /** The name of its entry, as `runner/python/cached_bytecode.py` computes it. */
  entry: string;
}

/** The files that this command's runs have imported, for each project. Its next fix is likely to import them too. */
const importedByProject = new WeakMap<Reference['history'], Set<string>>();

/** The cache as one fix's runs on one version of Python use it. */
export class BytecodeCache {
  readonly #context: RunnerContext;
  readonly #interpreter: Interpreter;
  readonly #folder: string;
  readonly #importedByProject: Set<string>;
  /** The files that this fix's runs have imported, in any command. Only they are worth compiling. */
  readonly #imported: Set<string>;
  /** The name under which that list is kept. */
  readonly #listName: string;

  constructor(context: RunnerContext, { history, tree }: Reference, interpreter: Interpreter) {
    this.#context = context;
    this.#interpreter = interpreter;
    this.#folder = pythonCache('projects', `bytecode-${interpreter.version}`);
    this.#importedByProject = importedByProject.get(history) ?? new Set();
    importedByProject.set(history, this.#importedByProject);
    this.#listName = `${tree}.json`;
    this.#imported = new Set(pathsIn(readResult(join(this.#folder, this.#listName))));
  }

  /** Notes which of the project's files a run says that it imported. */
  note(events: string, files: ReadonlySet<string>): void {
    for (const path of pathsIn(events.trimEnd().split('\n').at(-1) ?? '').filter((each) => files.has(each)))
      for (const imported of [this.#imported, this.#importedByProject]) imported.add(path);
  }

  /** Puts the entries for a checkout, in which nothing has run yet, in a new folder beside its files. Returns that folder. */
  async provide(checkout: TreeCheckout): Promise<string> {
    const paths = new Set([...this.#imported, ...this.#importedByProject]);
    const sources = [...paths].flatMap((path) => readSource(checkout.root, path) ?? []);
    const folder = mkdtempSync(join(checkout.folder, 'bytecode-'));
    const isKept = ({ entry }: Source): boolean => existsSync(join(this.#folder, entry));
    const own = sources.filter(({ path }) => this.#imported.has(path));
    const missing = own.filter((source) => !isKept(source));
    const compiled = bytesOf(missing) >= MIN_SOURCE_BYTES ? await this.#compile(missing, checkout) : undefined;
    try {
      if (compiled) for (const { entry } of missing) this.#keep(entry, readFileSync(join(compiled, entry)));
      if (bytesOf(own) >= MIN_SOURCE_BYTES)
        this.#keep(this.#listName, JSON.stringify({ event: 'imported', paths: [...this.#imported] }));
      for (const { entry } of sources.filter(isKept)) await copyFile(join(this.#folder, entry), join(folder, entry));
    } catch {
      // The cache may be read-only, or be deleted meanwhile. The run then compiles the files itself.
    }
    return folder;
  }

  /** Another command may be reading the cache, so a file appears there whole. */
  #keep(name: string, content: Buffer | string): void {
    const draft = join(this.#folder, randomUUID());
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    writeFileSync(draft, content);
    renameSync(draft, join(this.#folder, name));
  }

  /** Returns the folder that has the new entries, or undefined after a failure. */
  async #compile(sources: Source[], { folder, root }: TreeCheckout): Promise<string | undefined> {
    const interpreter = this.#interpreter;
    const [output, script] = [mkdtempSync(join(folder, 'compiled-')), pythonScript('cached_bytecode.py')];
    writeFileSync(join(output, 'paths'), JSON.stringify(sources.map(({ path }) => path)));
    const { exitCode } = await this.#context.sandbox.run({
      // `-I -S` runs no package's code.
      args: [interpreter.executable, '-I', '-S', script, output],
      folder,
      cwd: root,
      readable: [script, ...readableFor(interpreter)],
      limits: { seconds: this.#context.settings.timeout },
    });
    return exitCode === 0 ? output : undefined;
  }
}

function pathsIn(event: string): string[] {
  return importedSchema.safeParse(parseStored(event)).data?.paths ?? [];
}

function bytesOf(sources: Source[]): number {
  return sources.reduce((sum, { size }) => sum + size, 0);
}

/** Returns undefined unless the path is an ordinary file that is reached through no link. */
function readSource(root: string, path: string): Source | undefined {
  const file = join(root, path);
  try {
    if (!lstatSync(file).isFile() || realpathSync.native(file) !== file) return undefined;
  } catch {
    return undefined;
  }
  const source = readFileSync(file);
  return { path, size: source.length, entry: createHash('sha256').update(`${path}\0`).update(source).digest('hex') };
}
