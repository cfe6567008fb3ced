// Finds or installs a Go.

import { join } from 'node:path';
import * as z from 'zod';
import { languageCache } from '../../../dataset/storage/cache/folders.ts';
import type { RunnerSettings } from '../../run/settings.ts';
import { condaToolchain } from '../toolchain/conda-forge.ts';
import { MachineError } from '../toolchain/errors.ts';
import { runTool, type ToolOptions, type ToolResult } from '../toolchain/run-tool.ts';
import { printedObjects } from './json-stream.ts';

const settingsSchema = z.object({ GOROOT: z.string(), GOPROXY: z.string(), GONOPROXY: z.string() });

/** A Go, with the user's settings for fetching modules. */
export interface Toolchain extends Omit<z.output<typeof settingsSchema>, 'GOROOT'> {
  /** Such as `1.22.5`. */
  version: string;
  root: string;
  executable: string;
}

/** Go 1.15 came out in August 2020, and is the first that has GOMODCACHE. A new one comes every six months. */
export const OLDEST = { minor: 15, firstFullMonth: 2020 * 12 + 9 };

/** Returns a path in the cache of everything that is installed or compiled for Go. */
export function goCache(...parts: string[]): string {
  return join(languageCache('go'), ...parts);
}

/** Runs `go` outside the sandbox, where it must not compile. It never switches to another toolchain. */
export function runGo(command: string, args: string[], { env, cwd }: ToolOptions): Promise<ToolResult> {
  const tool = { name: 'go', command: [command] as [string], howToGet: 'See https://go.dev/dl/' };
  return runTool(tool, args, { cwd, env: { ...env, GOTOOLCHAIN: 'local' } });
}

/** Undefined if the command is not a Go that starts. */
export async function probe(command: string, userEnv: RunnerSettings['env']): Promise<Toolchain | undefined> {
  // The user's GOROOT and GOFLAGS are for one Go, and an older one refuses a flag that it does not know. An empty
  // GOFLAGS would be taken from the user's file of settings.
  const env = { ...userEnv, GOROOT: undefined, GOFLAGS: '-v=false' };
  const printed = async (...args: string[]): Promise<string> =>
    (await runGo(command, args, { env }).catch(() => undefined))?.stdout ?? '';
  const [, version] = /\bgo(1\.\d\w*(?:\.\d+)?)/.exec(await printed('version')) ?? [];
  const [settings] = printedObjects(
    await printed('env', '-json', ...Object.keys(settingsSchema.shape)),
    settingsSchema,
  );
  if (!version || !settings) return undefined;
  const { GOROOT: root, ...proxy } = settings;
  return { version, root, executable: join(root, 'bin', 'go'), ...proxy };
}

/** Returns a Go 1.`minor` from conda-forge, which is installed once. */
export async function installedGo(minor: number, settings: RunnerSettings): Promise<Toolchain> {
  const wanted = { title: `Go 1.${minor}`, spec: `go-nocgo=1.${minor}`, path: goCache('toolchains', `1.${minor}`) };
  const found = await probe(join(await condaToolchain(wanted, settings), 'bin', 'go'), settings.env);
  if (found) return found;
  throw new MachineError(`the cached ${wanted.title} does not start. Delete it from the cache`);
}

export function minorOf(version: string): number {
  return Number.parseInt(version.split('.')[1] ?? '0', 10);
}

/** Whether a toolchain is at least each of these versions, which are written as in a go.mod. */
export function isAccepted({ version }: Pick<Toolchain, 'version'>, goVersions: string[]): boolean {
  const rank = (text: string): number => minorOf(text) * 1000 + Number(text.split('.')[2] ?? 0);
  return [`1.${OLDEST.minor}`, ...goVersions].every((least) => rank(version) >= rank(least));
}

/** Returns the minor version to use for a commit: the newest of its day, or the oldest that its module accepts. */
export function minorOfDay(day: string, goVersions: string[]): number {
  const [year = 0, month = 0] = day.split('-').map(Number);
  const newest = OLDEST.minor + Math.floor((year * 12 + month - OLDEST.firstFullMonth) / 6);
  return Math.max(OLDEST.minor, newest, ...goVersions.map(minorOf));
}
