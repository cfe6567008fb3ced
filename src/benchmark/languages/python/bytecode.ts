// Keeps the compiled modules of a project between runs, since a large one takes seconds to compile.
//
// No run can write to this cache or read it. A run only says which files it had to compile. A separate Python, which
// runs none of the project's code, then compiles them, and each run gets copies of the entries for its own sources.

import { createHash } from 'node:crypto';
import { copyFileSync, lstatSync, mkdtempSync, readFileSync, realpathSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { parseStored } from '../../../dataset/storage/formats/json.ts';
import type { Reference, TreeCheckout } from '../../run/environment.ts';
import type { RunnerContext } from '../../run/settings.ts';
import type { Interpreter } from './interpreters.ts';
import { readableFor } from './script.ts';
import { pythonScript } from './tools.ts';

/** Less source than this compiles faster than another sandbox starts. */
const MIN_SOURCE_BYTES = 100_000;
const compiledSchema = z.object({ event: z.literal('compiled'), paths: z.array(z.string()) });

interface Source {
  path: string;
  size: number;
  /** The name of its entry, as `runner/python/cached_bytecode.py` computes it. */
  entry: string;
}

const caches = new WeakMap<Reference['history'], Map<string, BytecodeCache>>();

/** Returns the cache that a project's runs on one version of Python share. */
export function bytecodeCache(context: RunnerContext, { history }: Reference, { version }: Interpreter): BytecodeCache {
  const byVersion = caches.get(history) ?? new Map<string, BytecodeCache>();
  const cache = byVersion.get(version) ?? new BytecodeCache(context);
  caches.set(history, byVersion.set(version, cache));
  return cache;
}

export class BytecodeCache {
  readonly #context: RunnerContext;
  readonly #folder: string;
  readonly #imported = new Set<string>();
  readonly #entries = new Set<string>();

  constructor(context: RunnerContext) {
    this.#context = context;
    this.#folder = mkdtempSync(join(context.scratch, 'bytecode-'));
  }

  /** Notes which of the project's files a run says that it compiled. */
  note(events: string, files: ReadonlySet<string>): void {
    const { paths = [] } = compiledSchema.safeParse(parseStored(events.trimEnd().split('\n').at(-1) ?? '')).data ?? {};
    for (const path of paths) if (files.has(path)) this.#imported.add(path);
  }

  /** Puts the entries for a checkout, in which nothing has run yet, in a new folder beside its files. Returns that folder. */
  async provide(checkout: TreeCheckout, interpreter: Interpreter): Promise<string> {
    const sources = [...this.#imported].flatMap((path) => readSource(checkout.root, path) ?? []);
    const missing = sources.filter(({ entry }) => !this.#entries.has(entry));
    if (missing.reduce((sum, { size }) => sum + size, 0) >= MIN_SOURCE_BYTES)
      await this.#compile(missing, checkout, interpreter);
    const folder = mkdtempSync(join(checkout.folder, 'bytecode-'));
    for (const { entry } of sources)
      if (this.#entries.has(entry)) copyFileSync(join(this.#folder, entry), join(folder, entry));
    return folder;
  }

  async #compile(sources: Source[], { folder, root }: TreeCheckout, interpreter: Interpreter): Promise<void> {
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
    // After a failure, the runs compile these files themselves.
    if (exitCode !== 0) return;
    for (const { entry } of sources) {
      renameSync(join(output, entry), join(this.#folder, entry));
      this.#entries.add(entry);
    }
  }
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
