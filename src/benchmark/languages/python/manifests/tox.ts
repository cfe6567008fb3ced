import { parseIni } from '../ini.ts';
import type { Declared } from './declared.ts';
import { dependencyGroup } from './pyproject.ts';
import { logicalLines } from './requirements-files.ts';
import { string, strings, table } from './toml.ts';

type Ini = Record<string, Record<string, string>>;

// The factors that hold for a plain run of the tests on Python 3.
const plainFactors = /^(py|py3|tests?)$/;
// Each pair of braces multiplies the names, so a manifest could otherwise ask for any number of them.
const maxNames = 1000;

/** Reads what tox installs in its default environment, from the first place in which tox would find settings. */
export function fromTox(toxIni: string, setupCfg: Ini, pyproject: Record<string, unknown>, toxToml: unknown): Declared {
  const inPyproject = table(pyproject, 'tool', 'tox');
  const ini = [parseIni(toxIni), setupCfg, parseIni(string(inPyproject.legacy_tox_ini) ?? '')].find(
    (config) => config.testenv ?? config.tox ?? config['tox:tox'],
  );
  const toml = { ...table(toxToml), ...inPyproject };
  const core = ini?.tox ?? ini?.['tox:tox'];
  const setting = (key: string): string[] =>
    (ini ? iniLines(ini, 'testenv', key) : strings(table(toml.env_run_base)[key])).map((line) =>
      line.replace(/\{(toxinidir|tox_root)\}/g, '.').replaceAll('{/}', '/'),
    );
  const names = (key: string): string[] => setting(key).flatMap((line) => line.match(/[^\s,]+/g) ?? []);
  const environments = strings(core?.envlist ?? core?.env_list ?? toml.env_list ?? toml.envlist).join('\n');
  return {
    listedPythons: factorLists(logicalLines(environments).join(','))
      .flat()
      .flatMap((factor) => /^(?:py|(?=\d\.))([23])\.?(\d+)t?$/.exec(factor)?.slice(1).join('.') ?? []),
    testExtras: names('extras').filter((name) => /^[\w.-]+$/.test(name)),
    testRequirements: [
      ...setting('deps'),
      ...names('dependency_groups').flatMap((name) => dependencyGroup(pyproject, name)),
    ],
  };
}

/** Returns the lines of a setting that apply to a plain run, with each `{[section]key}` replaced. */
function iniLines(ini: Ini, section: string, key: string, seen = new Set<string>()): string[] {
  if (seen.has(`${section}]${key}`)) return [];
  seen.add(`${section}]${key}`);
  return logicalLines(ini[section]?.[key] ?? '').flatMap((line) => {
    const [, condition, value = line] = /^([\w{}.!, -]+):\s+(.*)/.exec(line) ?? [];
    if (condition && !factorLists(condition).some((factors) => factors.every(holds))) return [];
    const [, otherSection, otherKey] = /^\{\[([^\]]+)\](\w+)\}$/.exec(value) ?? [];
    return otherSection && otherKey ? iniLines(ini, otherSection, otherKey, seen) : value;
  });
}

function holds(factor: string): boolean {
  return factor.startsWith('!') ? !plainFactors.test(factor.slice(1)) : plainFactors.test(factor);
}

/** Expands `py{38,39}-a, b` to the factors of each name: py38 and a, py39 and a, b. */
function factorLists(list: string): string[][] {
  const names = list.replace(/\s/g, '').match(/(?:[^,{}]|\{[^{}]*\})+/g) ?? [];
  return names.flatMap((name) => expandBraces(name)).map((name) => name.split('-'));
}

function expandBraces(name: string): string[] {
  let names = [''];
  for (const part of name.split(/[{}]/)) {
    const choices = part.split(',').flatMap(expandRange);
    names = names.flatMap((start) => choices.map((choice) => start + choice)).slice(0, maxNames);
  }
  return names;
}

/** Expands the `10-12` of `py3{10-12}`. */
function expandRange(choice: string): string[] {
  const [, first, last] = /^(\d{1,3})-(\d{1,3})$/.exec(choice) ?? [];
  if (!first) return [choice];
  return Array.from({ length: Number(last) - Number(first) + 1 }, (_, index) => String(Number(first) + index));
}
