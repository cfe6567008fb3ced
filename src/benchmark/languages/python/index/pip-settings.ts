import { existsSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import {
  type Env,
  homeFolder,
  isOn,
  readOptionalFile,
  type Setting,
  systemConfigFolders,
  userConfigFolder,
  variable,
  words,
} from '../../download/setting.ts';
import { parseIni } from '../ini.ts';
import type { ToolSettings } from './tool-settings.ts';

interface PipSettings extends ToolSettings {
  certificates?: Setting;
  proxy?: Setting;
}

/** Reads the settings that `pip install` would use. */
export function pipSettings(env: Env): PipSettings {
  const configured = configuredOptions(env);
  const option = (...names: string[]): Setting | undefined =>
    variable(env, ...names.map((name) => `PIP_${name.toUpperCase().replaceAll('-', '_')}`)) ??
    names.map((name) => configured.get(name)).find(Boolean);
  const noIndex = option('no-index');
  return {
    defaultIndex: option('index-url'),
    extraIndexes: words(option('extra-index-url')),
    noIndexSource: isOn(noIndex) ? noIndex?.source : undefined,
    insecureHosts: words(option('trusted-host')).map(({ value }) => value),
    clientCertificate: option('client-cert'),
    timeout: option('timeout', 'default-timeout'),
    certificates: option('cert'),
    proxy: option('proxy'),
  };
}

/** A later file overrides an earlier one, and `[install]` in any file overrides `[global]`. */
function configuredOptions(env: Env): Map<string, Setting> {
  const files = configFiles(env).map((path) => ({ path, sections: parseIni(readOptionalFile(path) ?? '') }));
  const options = new Map<string, Setting>();
  for (const section of ['global', 'install']) {
    const inSection = new Map<string, Setting>();
    for (const { path, sections } of files) {
      for (const [key, value] of Object.entries(sections[section] ?? {})) {
        const name = key.toLowerCase().replaceAll('_', '-').replace(/^--/, '');
        inSection.set(name, { value: value.trim(), source: `${name} in ${path}` });
      }
    }
    for (const [name, setting] of inSection) if (setting.value) options.set(name, setting);
  }
  return options;
}

function configFiles(env: Env): string[] {
  const named = env.PIP_CONFIG_FILE;
  if (named === devNull) return [];
  const home = homeFolder(env);
  const isMac = process.platform === 'darwin';
  const macFolder = 'Library/Application Support/pip';
  const system = isMac
    ? [join('/', macFolder)]
    : [...systemConfigFolders(env).map((folder) => join(folder, 'pip')), '/etc'];
  const current =
    isMac && existsSync(join(home, macFolder)) ? join(home, macFolder) : join(userConfigFolder(env), 'pip');
  const user = named && existsSync(named) ? [] : [join(home, '.pip'), current];
  const folders = [...system, ...user, ...(env.VIRTUAL_ENV ? [env.VIRTUAL_ENV] : [])];
  return [...folders.map((folder) => join(folder, 'pip.conf')), ...(named ? [named] : [])];
}
