import { join } from 'node:path';
import type { Path } from '../../dataset/config/edit-yaml.ts';
import { ConfigText, UneditableConfig } from './config-text.ts';
import type { HookManager } from './manager.ts';
import { blockMarkers, checkName, HOOK_NAMES, managerScript, withoutBlock } from './script.ts';

/** A `-local` config is one person's, so it is used only if the repository has no other. */
const CONFIGS = ['', '-local'].flatMap((local) =>
  ['yml', 'yaml', 'json', 'jsonc', 'toml'].flatMap((ending) =>
    ['lefthook', '.lefthook', '.config/lefthook'].map((stem) => `${stem}${local}.${ending}`),
  ),
);

export const lefthook: HookManager = {
  name: 'lefthook',
  signature: /call_lefthook/,
  backupSuffix: '.old',
  configPaths: (top) => CONFIGS.map((name) => join(top, name)),

  add(text, file, prefix) {
    if (file.endsWith('.toml')) return withTomlTables(text, prefix);
    const config = open(text, file);
    // A command that the user wrote or changed is left as it is.
    for (const path of commandPaths(prefix))
      if (config.get(path) === undefined) config.insert(path, { run: managerScript(prefix) });
    return config.text;
  },

  remove(text, file, prefix) {
    if (file.endsWith('.toml')) return withoutBlock(text, blockMarkers(prefix));
    const config = open(text, file);
    for (const path of commandPaths(prefix).reverse())
      if (config.get(path) !== undefined) removeWithEmptyParents(config, path);
    return config.text;
  },
};

function open(text: string, file: string): ConfigText {
  return new ConfigText(/\.ya?ml$/.test(file) ? 'yaml' : 'json', text);
}

function commandPaths(prefix: string): Path[] {
  return HOOK_NAMES.map((hook) => [hook, 'commands', checkName(prefix)]);
}

function removeWithEmptyParents(config: ConfigText, path: Path): void {
  const parent = path.slice(0, -1);
  if (parent.length > 0 && Object.keys(config.get(parent) as object).length === 1)
    removeWithEmptyParents(config, parent);
  else config.remove(path);
}

/** TOML lets a table come anywhere in the file, so the commands are appended, between two comments that mark them. */
function withTomlTables(text: string, prefix: string): string {
  const [open, close] = blockMarkers(prefix);
  // A string as JSON writes it is also a TOML string.
  const [name, run] = [checkName(prefix), managerScript(prefix)].map((string) => JSON.stringify(string));
  const block = open + HOOK_NAMES.map((hook) => `[${hook}.commands.${name}]\nrun = ${run}\n`).join('') + close;
  if (text.includes(block)) return text;
  const rest = withoutBlock(text, blockMarkers(prefix));
  const clash = tomlKeys(rest).find((key) =>
    commandPaths(prefix).some(
      (path) => `${path.join('.')}.`.startsWith(`${key}.`) || key.startsWith(`${path.join('.')}.`),
    ),
  );
  // TOML forbids adding to an inline table, and defining a table twice.
  if (clash) throw new UneditableConfig(`it sets \`${clash}\`, and TOML does not let a later table add to that`);
  return rest.replace(/[^\n]$/, '$&\n') + block;
}

/** Lists the full dotted name of each key that a line of TOML assigns. */
function tomlKeys(text: string): string[] {
  let table: string[] = [];
  const parts = (key: string): string[] => key.split('.').map((part) => part.trim().replace(/^["']|["']$/g, ''));
  return Array.from(text.matchAll(/^[ \t]*(?:\[+([^\]\n]+)\]|([^#=\n]+)=)/gm)).flatMap(([, header, key = '']) => {
    if (header === undefined) return [[...table, ...parts(key)].join('.')];
    table = parts(header);
    return [];
  });
}
