import { normalizedPackageName } from '../package-name.ts';
import { classifiedPythons, type Declared } from './declared.ts';
import { fromPoetry } from './poetry.ts';
import { byPurpose } from './purpose.ts';
import { namedLists, string, strings, table } from './toml.ts';

/** Reads pyproject.toml: the standard tables first, then those of single tools. */
export function fromPyproject(pyproject: Record<string, unknown>): Declared[] {
  const project = table(pyproject.project);
  const tool = table(pyproject.tool);
  const flit = table(tool, 'flit', 'metadata');
  const dynamic = table(tool, 'setuptools', 'dynamic');
  const includes = (value: unknown): string[] => strings(table(value).file).map((path) => `-r ${path}`);
  const hatchLines = (environment: unknown): string[] => {
    const { dependencies, features, 'extra-dependencies': more } = table(environment);
    return [...strings(dependencies), ...strings(more), ...strings(features).map((extra) => `.[${extra}]`)];
  };
  const { 'hatch-test': hatchTest, ...hatchEnvironments } = table(tool, 'hatch', 'envs');
  return [
    {
      name: string(project.name),
      requiresPython: string(project['requires-python']),
      listedPythons: classifiedPythons(strings(project.classifiers).join('\n')),
      dependencies: strings(project.dependencies),
      extras: namedLists(project['optional-dependencies']),
    },
    { dependencies: includes(dynamic.dependencies), extras: namedLists(dynamic['optional-dependencies'], includes) },
    fromPoetry(table(tool.poetry)),
    {
      name: string(flit['dist-name']) ?? string(flit.module),
      requiresPython: string(flit['requires-python']),
      listedPythons: classifiedPythons(strings(flit.classifiers).join('\n')),
      dependencies: strings(flit.requires),
      extras: namedLists(flit['requires-extra']),
    },
    byPurpose([
      ...Object.keys(table(pyproject['dependency-groups'])).map((name): [string, string[]] => [
        name,
        dependencyGroup(pyproject, name),
      ]),
      ...namedLists(table(tool.pdm)['dev-dependencies']),
      ...namedLists(hatchEnvironments, hatchLines),
      ['test', hatchLines(hatchTest)],
      ['dev', strings(table(tool.uv)['dev-dependencies'])],
    ]),
  ];
}

/** Returns the requirements of a PEP 735 dependency group and of the groups that it includes. */
export function dependencyGroup(pyproject: Record<string, unknown>, name: string): string[] {
  const groups = new Map(
    Object.entries(table(pyproject['dependency-groups'])).map(([key, items]) => [
      normalizedPackageName(key),
      [items].flat(),
    ]),
  );
  const names = new Set([normalizedPackageName(name)]);
  for (const current of names) {
    const included = groups.get(current)?.flatMap((item) => strings(table(item)['include-group'])) ?? [];
    for (const other of included) names.add(normalizedPackageName(other));
  }
  return [...names].flatMap((current) => strings(groups.get(current)));
}
