import { classifiedPythons, type Declared } from './declared.ts';
import { cleanRequirement } from './requirement.ts';
import { logicalLines } from './requirements-files.ts';

/** Reads setup.cfg's declarative metadata. */
export function fromSetupCfg(config: Record<string, Record<string, string>>): Declared {
  const { metadata = {}, options = {}, 'options.extras_require': extras = {} } = config;
  const interpolated = (value: string): string =>
    value.replace(/%\(([\w.-]+)\)s/g, (_, key: string) => extras[key.toLowerCase()] ?? '');
  return {
    name: metadata.name,
    requiresPython: options.python_requires ?? metadata.python_requires,
    listedPythons: classifiedPythons(metadata.classifiers ?? metadata.classifier ?? ''),
    dependencies: setupCfgList(options.install_requires),
    extras: Object.entries(extras).map(([name, value]) => [name, setupCfgList(interpolated(value))]),
    testRequirements: setupCfgList(options.tests_require),
  };
}

/** Splits a list of requirements in setup.cfg: one a line, several on one line with `;`, or `file:` and paths. */
export function setupCfgList(value = ''): string[] {
  if (value.startsWith('file:')) {
    const paths = value.slice('file:'.length).split(',');
    return paths.map((path) => `-r ${path.trim()}`);
  }
  return logicalLines(value.includes('\n') || cleanRequirement(value) ? value : value.replaceAll(';', '\n'));
}

/** Takes from setup.py what is written as a plain string. The rest is known only by building the project. */
export function fromSetupPy(source: string): Declared {
  const code = source.replace(/^[ \t]*#.*/gm, '');
  // A `name=` before the last call of setup() may be that of an extension module.
  const call = code.slice([...code.matchAll(/\bsetup\((?!\))/g)].at(-1)?.index ?? code.length);
  return {
    name: /\bname ?= ?['"]([\w.-]+)['"]\s*[,)]/.exec(call)?.[1],
    requiresPython: /\bpython_requires ?= ?['"]([^'"\n]+)['"]/.exec(code)?.[1],
    listedPythons: classifiedPythons(code),
  };
}
