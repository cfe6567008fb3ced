import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { printable, quoted } from '../dataset/text/phrases.ts';

const NETWORK_AND_WARNINGS = ['--mirror', '--offline', '--strict'];

/** The global flags that each command ignores. A key may include one of the command's own flags. */
const IGNORED: Record<string, readonly string[]> = {
  init: [...NETWORK_AND_WARNINGS, '--no-cache'],
  'init --adopt': NETWORK_AND_WARNINGS,
  figures: NETWORK_AND_WARNINGS,
  explain: NETWORK_AND_WARNINGS,
  score: ['--mirror', '--offline'],
  diff: NETWORK_AND_WARNINGS,
  'hook install': [...NETWORK_AND_WARNINGS, '--no-cache'],
  'hook uninstall': [...NETWORK_AND_WARNINGS, '--no-cache'],
  check: ['--offline'],
  'build --check': ['--offline'],
  remove: ['--offline'],
  'withhold --dry-run': ['--strict'],
};

/**
 * Returns a note for each global flag that was passed and has no effect. It is no error, so that scripts keep working.
 */
export function ignoredFlagNotes(command: Command): string[] {
  const { mirror, offline, strict, cache } = command.optsWithGlobals();
  const isPassed: Record<string, boolean> = {
    '--mirror': mirror !== undefined,
    '--offline': offline,
    '--strict': strict,
    '--no-cache': !cache,
  };
  const name = invokedAs(command);
  return (IGNORED[name] ?? [])
    .filter((flag) => isPassed[flag])
    .map((flag) => `note: ${flag} has no effect on \`datasheet ${name}\`.`);
}

/** Returns a note if `--mirror` is not a folder. This is for commands that never read it; the others fail instead. */
export function missingMirrorNotes(command: Command, cwd: string): string[] {
  const { mirror } = command.optsWithGlobals();
  if (mirror === undefined || isFolder(resolve(cwd, mirror))) return [];
  return [printable(`note: The mirror ${quoted(mirror)} is not a folder.`)];
}

/** Returns the command's name, with the flag that changes what it does, such as `withhold --dry-run`. */
export function invokedAs(command: Command): string {
  const { adopt, check, dryRun, record } = command.opts();
  const name = command.parent?.parent ? `${command.parent.name()} ${command.name()}` : command.name();
  if (adopt) return `${name} --adopt`;
  if (check) return `${name} --check`;
  if (dryRun) return `${name} --dry-run`;
  return record ? `${name} --record` : name;
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
